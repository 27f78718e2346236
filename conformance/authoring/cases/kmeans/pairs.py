"""Each pair of options in a case that needs no third, so that a simple library gets it too."""

from collections.abc import Iterator
from itertools import combinations

from meanshift_conformance.formats.cases import Json

from ...samples import column
from .shorthand import Cases, any_run, fit, portable

# Few enough rows for the judge to follow every start, and many runs take several passes.
ROWS = column(0, 11, 27, 41, 64, 89, 123, 152, 217)
OPTIONS: Json = {
    "max_iter": 1,
    "tol": 0.2,
    "n_init": 3,
    "init": column(3, 20),
    "random_state": 5,
    "global_seed": 6,
    "stream": "splitmix64",
    "sample_weight": [3, 1, 0.5, 1, 2, 0, 1, 4, 1],
    "dtype": "uint8",
    "predict": column(0, 30, 55, 70, 95, 110, 140, 255),
    "fit_first": column(900, 2000, 7000),
    "fit_predict": True,
    "reload": True,
}
# The portable stream fixes a fit only with these.
WITH_STREAM: Json = {"n_init": 3, "random_state": 5}
CLAUSES = {
    "sample_weight": "KM-WEIGHTS",
    "reload": "KM-SAVE",
    "predict": "KM-PREDICT",
    "dtype": "KM-TYPES",
    "stream": "KM-STREAMS",
    "init": "KM-INIT",
    "n_init": "KM-RESTARTS",
    "tol": "KM-TOL",
    "max_iter": "KM-LIMIT",
}


def cases() -> Iterator[Cases]:
    for pair in combinations(OPTIONS, 2):
        id = "pair/" + "-with-".join(pair).replace("_", "-")
        exposes = "`{}` and `{}` work alone, but not together.".format(*pair)
        clauses = " ".join(CLAUSES[name] for name in CLAUSES if name in pair) or "KM-DETERMINISM"
        about = id, clauses if "sample_weight" in pair else f"KM-UPDATE {clauses}", exposes, ROWS
        given = {name: OPTIONS[name] for name in pair}
        if "init" in given:
            yield fit(*about, **given)
        elif "stream" in given:
            yield portable(*about, 2, **WITH_STREAM | given)
        else:
            yield any_run(*about, n_clusters=2, **given)
