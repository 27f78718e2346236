"""Cases that ask twice and expect the same bytes."""

import math
from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.cases import Again, Case, Json
from meanshift_conformance.formats.messages import Rows

from ...samples import Stream, column
from .shorthand import repeat


def _long_digits(seed: int, sizes: tuple[int, ...]) -> Rows:
    """Touching blobs in decimals, so that the order of any sum shows in its last bits."""
    rows = Stream(seed).blobs([[0, 0], [4000, 1000], [1000, 5000]], sizes, 700)
    return [[x / 1000 for x in row] for row in rows]


ROWS = _long_digits(1, (18, 14, 10))
OTHERS = [[9.5, 9.5], [0.3, 0.2], [2.1, 0.6], [4.1, 0.9], [-3.3, 0.1], [0.6, 2.7]]
PATHS: dict[str, Json] = {
    "": {"bandwidth": 1.1},
    "-estimated": {},
    "-bins": {"bandwidth": 1.1, "bin_seeding": True},
    "-seeds": {"bandwidth": 1.1, "seeds": OTHERS[1:4]},
    "-noise": {"bandwidth": 1.1, "cluster_all": False},
    "-predict": {"bandwidth": 1.1, "cluster_all": False, "predict": OTHERS},
}


def cases() -> Iterator[Case]:
    yield from _repeats()
    yield from _refits()
    yield from _reloads()
    yield from _estimates()
    yield from _refit_of_bins()


def _same(name: str, exposes: str, again: Again, **given: Any) -> Case:
    return repeat(f"determinism/{name}", "MS-DETERMINISM", exposes, again, **given)


def _repeats() -> Iterator[Case]:
    for path, options in PATHS.items():
        yield _same(f"repeat{path}", "Two fits of one input differ.", Again(), X=ROWS, **options)
    for path in ("", "-bins"):
        exposes = "The answer depends on the process, as through hashing or an unseeded generator."
        yield _same(f"new-process{path}", exposes, Again("new"), X=ROWS, **PATHS[path])
    ties = [[x / 10, y / 10] for x in range(6) for y in range(6)]
    yield _same("repeat-ties", "Ties are broken at random.", Again(), X=ties, bandwidth=0.1)
    exposes = "The order of a sum depends on the number of threads."
    yield _same(
        "threads", exposes, Again("threads"), X=_long_digits(2, (220, 170, 130)), bandwidth=1.5
    )
    for path in ("", "-estimated", "-noise"):
        exposes = "`fit_predict` gives other labels than `fit`."
        yield _same(
            f"fit-predict{path}",
            exposes,
            Again(adding={"fit_predict": True}),
            X=ROWS,
            **PATHS[path],
        )


def _refits() -> Iterator[Case]:
    exposes = "Something from an earlier fit is kept."
    stream = Stream(3)
    earlier = {
        "larger-units": [[x * 1000 + 7 for x in row] for row in ROWS],
        "same-shape": _long_digits(4, (8, 14, 20)),
        "same-rows-reversed": ROWS[::-1],
        "one-row-changed": [*ROWS[:20], [7.7, -3.1], *ROWS[21:]],
        "same-rows": ROWS,
        "more-rows": _long_digits(5, (30, 30, 30)),
        "fewer-rows": ROWS[:9],
        "more-columns": stream.scatter(20, 3, 3),
        "fewer-columns": stream.scatter(20, 1, 30),
        "longer-climbs": [[round(math.sqrt(i * 1.6), 2), 0] for i in range(41)],
    }
    for name, rows in earlier.items():
        yield _same(
            f"refit-{name}", exposes, Again(adding={"fit_first": rows}), X=ROWS, bandwidth=1.1
        )
    for name, paths in (
        ("larger-units", ("-estimated", "-bins")),
        ("same-shape", ("-estimated", "-bins", "-seeds", "-noise", "-predict")),
        ("more-columns", ("-predict",)),
    ):
        for path in paths:
            yield _same(
                f"refit-{name}{path}",
                exposes,
                Again(adding={"fit_first": earlier[name]}),
                X=ROWS,
                **PATHS[path],
            )
    yield _same(
        "refit-estimated-noise",
        "Noise is still judged by the estimate of an earlier fit.",
        Again(adding={"fit_first": earlier["larger-units"]}),
        X=ROWS,
        cluster_all=False,
        predict=OTHERS,
    )
    yield _same(
        "refit-after-a-longer-climb",
        "The iteration count is the largest of any fit so far.",
        Again(adding={"fit_first": ROWS}),
        X=[[0, 0], [9, 9]],
        bandwidth=1.1,
    )
    yield _same(
        "refit-then-fit-predict",
        "`fit_predict` on a fitted model does not fit again.",
        Again(adding={"fit_first": earlier["same-shape"], "fit_predict": True}),
        X=ROWS,
        bandwidth=1.1,
    )
    yield _same(
        "refit-moved-seeds",
        "The first fit moves the given seeds, or its centres replace them.",
        Again(adding={"fit_first": [[-0.9, 0], [-1.2, 0]]}),
        X=[[0.9, 0], [1.2, 0], [-1.5, 0]],
        bandwidth=1.1,
        seeds=[[0, 0]],
    )


def _reloads() -> Iterator[Case]:
    again = Again(adding={"reload": True}, may_omit=["n_iter", "bandwidth"])
    exposes = "A loaded model has lost a digit, a result or a parameter."
    for path, options in PATHS.items():
        yield repeat(f"save/reload{path}", "MS-SAVE", exposes, again, X=ROWS, **options)
    grid = [[x / 2, y / 2] for x in range(-4, 13, 2) for y in range(-4, 15)]
    yield repeat(
        "save/reload-estimated-predict",
        "MS-SAVE",
        "A loaded model has lost the estimated bandwidth.",
        again,
        X=ROWS,
        cluster_all=False,
        predict=grid,
    )
    yield repeat(
        "save/reload-predict-far-rows",
        "MS-SAVE",
        "A loaded model calls far rows noise.",
        again,
        X=ROWS,
        bandwidth=1.1,
        predict=OTHERS,
    )
    third = 1 / 3
    yield repeat(
        "save/reload-long-bandwidth",
        "MS-SAVE",
        "The bandwidth is saved with too few digits.",
        again,
        X=[[0]],
        bandwidth=third,
        cluster_all=False,
        predict=[[third - 1e-15], [third + 1e-15]],
    )
    yield repeat(
        "save/reload-tiny-unit",
        "MS-SAVE",
        "Numbers are saved with fixed decimals.",
        again,
        X=[[x * 1e-30 for x in row] for row in ROWS],
        bandwidth=1.1e-30,
    )
    yield repeat(
        "save/reload-300-centres",
        "MS-SAVE",
        "Labels are saved in 8 bits.",
        again,
        X=[[3 * i] for i in range(300)],
        bandwidth=1,
    )


def _estimates() -> Iterator[Case]:
    sample = {"n_samples": 20, "random_state": 7}
    for name, again, X, options in (
        ("repeat", Again(), ROWS, {}),
        ("repeat-sample", Again(), ROWS, sample),
        ("repeat-sample-seed-zero", Again(), ROWS, sample | {"random_state": 0}),
        ("repeat-stream-default-seed", Again(), ROWS, {"n_samples": 20, "stream": "splitmix64"}),
        ("new-process-sample", Again("new"), ROWS, sample),
        ("threads", Again("threads"), _long_digits(2, (220, 170, 130)), {}),
    ):
        yield repeat(
            f"determinism/estimate-{name}",
            "MS-DETERMINISM BW-SAMPLE",
            "Two estimates of one input differ.",
            again,
            "estimate_bandwidth",
            X=X,
            **options,
        )


def _refit_of_bins() -> Iterator[Case]:
    yield repeat(
        "determinism/refit-moves-the-grid",
        "MS-DETERMINISM",
        "The grid still starts at the minima of an earlier fit.",
        Again(adding={"fit_first": column(0, 1)}),
        X=column(24, 21, 9, 12),
        bandwidth=10.3,
        bin_seeding=True,
    )
