"""Measure how well `cluster` finds known groups with no options, beside two other defaults.

    python -m conformance.authoring.grouping [--public FOLDER] [--time]

FOLDER is a checkout of the labelled sets in gagolews/clustering-data-v1.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score, pairwise_distances_argmin

from meanshift_conformance.algorithms.flat.exploring import Flat
from meanshift_conformance.tools.exploring.preparing import Preparation, outweighing
from meanshift_conformance.tools.exploring.search import search
from meanshift_reference import MeanShift
from meanshift_reference.arrays import Indices, Points

from .grouping_sets import KINDS, Labelled, cloud

SETS, CLOUDS = 40, 200  # of each kind
# The first line leaves out the sets of 100,000 rows, whose names start with birch or worms.
PUBLIC = {
    "Public sets, used to set the rules": r"(fcps|graves|other|sipu|uci|wut)/(?!birch|worms)",
    "Public pairs of groups, not so used": r"[gh]2mg/[gh]2mg_[1248]_",
}
SOLVED = 0.8  # the index that some bandwidth must reach
TIMED_ROWS = 30_000


def by_search(points: Points) -> Indices:
    best = search(Flat(), points, Preparation(), lambda _: None).best
    return Flat().run(points, best.value, None).labels_


def by_hdbscan(points: Points) -> Indices:
    """Noise takes the label of the nearest row that has one, since the true groups have none."""
    labels: Indices = HDBSCAN(copy=True).fit(points).labels_
    if (kept := labels >= 0).any():
        return np.asarray(labels[kept][pairwise_distances_argmin(points, points[kept])])
    return labels


METHODS: dict[str, Callable[[Points], Indices]] = {
    "`cluster`": by_search,
    "`--quantile 0.3`": lambda points: MeanShift().fit(points).labels_,
    "HDBSCAN": by_hdbscan,
}


def prepared(rows: Points) -> Points:
    """Every method gets the columns in the units that `cluster` chooses."""
    return Preparation.fit(rows, bool(outweighing(rows))).forward(rows)


def index(truth: Indices, labels: Indices) -> float:
    """The adjusted Rand index, on the rows that have a true group. For one cloud it is 1 or 0."""
    return float(adjusted_rand_score(truth[truth >= 0], labels[truth >= 0]))


def line(name: str, sets: Iterable[Labelled]) -> str:
    scores = [[index(y, fit(prepared(rows))) for fit in METHODS.values()] for rows, y in sets]
    means = " | ".join(f"{mean:.2f}" for mean in np.mean(scores, axis=0))
    return f"| {name} | {len(scores)} | {means} |"


def solvable(paths: list[Path]) -> Iterator[Labelled]:
    """The sets on which the best bandwidth in hindsight finds the groups."""
    for path in paths:
        rows = np.loadtxt(path, ndmin=2)
        truth = np.loadtxt(str(path).replace(".data.", ".labels0."), dtype=np.intp) - 1
        points = prepared(rows)
        trials = search(Flat(), points, Preparation(), lambda _: None).trials
        if max(index(truth, trial.fit.estimator.predict(points)) for trial in trials) >= SOLVED:
            yield rows, truth


def time_ratio(groups: int) -> float:
    """The command's CPU time with a search, over its time with the estimate."""
    random, side = np.random.default_rng(0), round(groups**0.5)
    rows = 7 * random.integers(side, size=(TIMED_ROWS, 2)) + random.normal(size=(TIMED_ROWS, 2))
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder, "rows.csv"), rows, delimiter=",")
        for options in [], ["--quantile", "0.3"]:
            command = [sys.executable, "-m", "meanshift_conformance", "cluster", str(path)]
            before = os.times().children_user
            subprocess.run([*command, *options], check=True, capture_output=True)
            seconds.append(os.times().children_user - before)
    return seconds[0] / seconds[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--public", type=Path, metavar="FOLDER")
    parser.add_argument("--time", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if options.time:
        for groups in 1, 9:
            print(f"{TIMED_ROWS:,} rows in {groups} group(s): {time_ratio(groups):.1f} times")
        return
    print(f"| Tables | Count | {' | '.join(METHODS)} |\n|---|---|---|---|---|")
    if options.public:
        paths = sorted(options.public.glob("*/*.data.gz"))
        for name, pattern in PUBLIC.items():
            own = [path for path in paths if re.match(pattern, f"{path.parent.name}/{path.name}")]
            print(line(name, solvable(own)), flush=True)
        return
    for number, (name, make) in enumerate(KINDS.items()):
        seeds = range(CLOUDS if make is cloud else SETS)
        print(line(name, (make(np.random.default_rng([number, seed])) for seed in seeds)))


if __name__ == "__main__":
    main()
