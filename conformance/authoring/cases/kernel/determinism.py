"""Cases that ask twice and expect the same bytes."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Again, Case, Json

from ...samples import column
from .data import PLANE, SPACE, STRETCHED, blobs
from .shorthand import repeat

NEW = [[-0.4, 1.5], [1.9, 1.7], [-0.1, 5.2], [40, 3]]
PATHS: dict[str, Json] = {
    "": {"bandwidth": 1.3},
    "-rule": {"standardize": True, "kernel": "epanechnikov", "labeling": "nearest"},
    "-adaptive": {"bandwidth": [2.1, 1.9], "adaptive": True, "cutoff": 1.5, "max_neighbors": 5},
}


def cases() -> Iterator[Case]:
    reload = Again(adding={"reload": True}, may_omit=["n_iter", "bandwidth", "end_points"])
    occasions = {
        "repeat": ("Two fits of one input differ.", Again()),
        "refit": ("Something from an earlier fit is kept.", Again(adding={"fit_first": STRETCHED})),
        "reload": ("A loaded model has lost a digit, a result or a parameter.", reload),
    }
    for name, (exposes, again) in occasions.items():
        for path, options in PATHS.items():
            yield repeat(
                f"determinism/{name}{path}", exposes, again, X=PLANE, predict=NEW, **options
            )
    yield repeat(
        "determinism/refit-other-columns",
        "The first fit's bandwidths are kept.",
        Again(adding={"fit_first": SPACE}),
        X=PLANE,
        bandwidth=1.1,
    )
    for name, options in {"rule": {"rule": "scott"}, "default": {}}.items():
        yield repeat(
            f"determinism/refit-{name}-in-another-unit",
            "The bandwidth that a rule gave an earlier fit is kept.",
            Again(adding={"fit_first": column(0, 1, 2)}),
            X=column(0, 40, 80, 900, 940),
            **options,
        )
    yield repeat(
        "determinism/fit-predict",
        "`fit_predict` gives other labels than `fit`.",
        Again(adding={"fit_predict": True}),
        X=PLANE,
        bandwidth=1.1,
    )
    exposes = "The answer depends on the process, as through hashing or an unseeded generator."
    yield repeat("determinism/new-process", exposes, Again("new"), X=PLANE, bandwidth=1.1)
    rows = blobs(51, [[0, 0], [6, 1]], (120, 80), 0.7)
    yield repeat(
        "determinism/threads",
        "The order of a sum depends on the number of threads.",
        Again("threads"),
        X=rows,
        bandwidth=1.5,
    )
    yield repeat(
        "determinism/saddle",
        "A seed is nudged off a saddle at random.",
        Again(),
        X=[[0, 0], *[[2, 0], [-2, 0], [0, 2], [0, -2]] * 4],
        bandwidth=1,
    )
    yield repeat(
        "determinism/rule",
        "A rule's search is random.",
        Again(),
        "select_bandwidth",
        X=PLANE,
        rule="cross-validation",
    )
    yield repeat(
        "determinism/hierarchy",
        "Two hierarchies of one input differ.",
        Again(),
        "mode_hierarchy",
        X=PLANE,
        bandwidths=[0.93, 9],
    )
