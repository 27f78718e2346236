"""The JavaScript port was written from the specification alone, so it tests the pages too."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from meanshift_reference import KMeans

pytestmark = pytest.mark.peer

MAIN = Path(__file__).parents[2] / "adapters" / "javascript" / "main.mjs"
PROFILES = ["standard", "rustyml", "sklearn"]


def seeded_fit(seed):
    """Blobs in any unit, with parameters that reach every way of stopping."""
    rng = np.random.default_rng(seed)
    n, d = rng.integers(60, 120), rng.integers(1, 5)
    blobs = rng.normal(scale=3, size=(4, d))
    X = (blobs[rng.integers(4, size=n)] + rng.normal(size=(n, d))) * 10.0 ** rng.integers(-6, 7)
    return X, {
        "n_clusters": int(rng.integers(1, 9)),
        "n_init": int(rng.choice([1, 3, 10])),
        "max_iter": int(rng.choice([1, 2, 300])),
        "tol": float(rng.choice([1e-4, 0.1])),
        "random_state": int(rng.integers(2**53)),
    }


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.filterwarnings("ignore:.*max_iter")
def test_seeded_kmeans_runs_equal_the_oracles(program, profile):
    fits = [seeded_fit(seed) for seed in range(40)]
    requests = [{"op": "hello", "protocol": 1, "spec": "1.0", "profile": profile}]
    requests += [{"op": "kmeans", "input": {"X": X.tolist(), **given}} for X, given in fits]
    lines = "".join(json.dumps({"id": i, **request}) + "\n" for i, request in enumerate(requests))
    replies = subprocess.check_output([program("node"), MAIN], input=lines, text=True, timeout=60)

    for (X, given), reply in zip(fits, replies.splitlines()[1:], strict=True):
        port, oracle = json.loads(reply)["output"], KMeans(**given, profile=profile).fit(X)
        assert port["labels"] == oracle.labels_.tolist(), given
        assert port["n_iter"] == oracle.n_iter_, given
        assert port["inertia"] == pytest.approx(oracle.inertia_, rel=1e-12, abs=0), given
        np.testing.assert_allclose(
            port["centers"], oracle.cluster_centers_, rtol=0, atol=1e-13 * np.abs(X).max()
        )
