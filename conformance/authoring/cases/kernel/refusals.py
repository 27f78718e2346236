"""Every refusal, and the nearest input that must not be refused."""

import math
from collections.abc import Iterator
from typing import Any

from meanshift_conformance.algorithms.kernel.clauses import PROFILES
from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from .shorthand import ACCORD, density, fit, hierarchy, select

ROWS: Rows = [[0.5, 1], [1, 0.5], [9, 8.5]]
NON_FINITE = {"nan": math.nan, "infinity": math.inf}
NO_LENGTHS = {"zero": 0, "negative": -1, **NON_FINITE}


def cases() -> Iterator[Case]:
    yield from _parameters()
    yield from _data()
    yield from _rules()
    yield from _hierarchies()


def _parameter(name: str, exposes: str, bandwidth: Any = 1, **options: Any) -> Case:
    return fit(f"params/{name}", "KS-PARAMS", exposes, ROWS, bandwidth, **options)


def _parameters() -> Iterator[Case]:
    for name, value in NO_LENGTHS.items():
        exposes = f"A value of {value} is used or replaced."
        yield _parameter(f"bandwidth-{name}", exposes, value)
        yield _parameter(f"one-bandwidth-{name}", exposes, [1, value])
        yield _parameter(f"tol-{name}", exposes, tol=value)
        yield _parameter(f"cutoff-{name}", exposes, cutoff=value, profiles=PROFILES)
    yield _parameter("max-iter-zero", "A limit of 0 is taken for none.", max_iter=0)
    yield _parameter("max-iter-negative", "A limit of -1 is taken for none.", max_iter=-1)
    yield _parameter("max-neighbors-negative", "A cap of -1 is taken for none.", max_neighbors=-1)
    yield _parameter("kernel-unknown", "An unknown kernel becomes the default.", kernel="cosine")
    yield _parameter(
        "labeling-unknown", "An unknown labelling becomes the default.", labeling="vote"
    )
    yield _parameter("rule-unknown", "An unknown rule becomes the default.", None, rule="guess")
    yield _parameter(
        "huge-counts",
        "A large count is refused or overflows.",
        max_iter=2**31 - 2,
        max_neighbors=2**31 - 2,
    )
    yield _parameter(
        "defaults-spelt-out",
        "A default value is refused when given.",
        kernel="gaussian",
        max_iter=300,
        tol=1e-3,
        adaptive=False,
        standardize=False,
        labeling="basin",
        profiles=PROFILES,
    )
    beyond: dict[str, Any] = {"kernel": "biweight", "adaptive": True, "cutoff": 3}
    for name, choice in beyond.items():
        yield _parameter(
            f"accord-{name}", "What `accord` lacks is accepted.", profiles=ACCORD, **{name: choice}
        )
    for length in (0, 1, 3):
        yield fit(
            f"params/{length}-bandwidths",
            "KS-BANDWIDTH",
            "A list of the wrong length is recycled or cut.",
            ROWS,
            [1] * length,
        )
    yield density(
        "params/density-bandwidth",
        "KS-PARAMS",
        "A negative bandwidth is squared.",
        ROWS,
        -1,
        [[0, 0]],
    )


def _data() -> Iterator[Case]:
    bad: dict[str, Rows] = {"no-rows": [], "no-columns": [[], []]}
    bad |= {name: [*ROWS, [1, value]] for name, value in NON_FINITE.items()}
    bad["minus-infinity"] = [[-math.inf, 1], *ROWS]
    for name, rows in bad.items():
        exposes = "Bad data is accepted, or dropped in silence."
        yield fit(f"input/{name}", "KS-INPUT", exposes, rows, 1)
        if name not in ("no-columns", "minus-infinity"):
            yield fit(
                f"input/predict-{name}", "KS-INPUT KS-PREDICT", exposes, ROWS, 1, predict=rows
            )
            yield density(f"input/density-{name}", "KS-INPUT", exposes, ROWS, 1, rows)
            yield select(f"input/rule-{name}", "KS-INPUT", exposes, rows)
            yield hierarchy(f"input/hierarchy-{name}", "KS-INPUT", exposes, rows, [1, 2])
    for name, new in {"fewer": [[1.0]], "more": [[1.0, 1, 1]]}.items():
        exposes = "New rows are broadcast or cut to the fitted columns."
        yield fit(f"input/predict-{name}-columns", "KS-PREDICT", exposes, ROWS, 1, predict=new)
        yield density(f"input/density-{name}-columns", "KS-PREDICT", exposes, ROWS, 1, new)
    yield fit(
        "input/not-fitted",
        "KS-PREDICT",
        "A model that was never fitted predicts.",
        ROWS,
        1,
        predict=ROWS,
        skip_fit=True,
    )


def _rules() -> Iterator[Case]:
    yield select(
        "rule/unknown", "BR-COLUMNS", "An unknown rule becomes the default.", ROWS, rule="guess"
    )
    yield select(
        "rule/unknown-kernel",
        "BR-COLUMNS",
        "An unknown kernel is not converted.",
        ROWS,
        kernel="cosine",
    )
    yield select("rule/one-row", "BR-COLUMNS", "One row gives 0, 1 or NaN.", ROWS[:1])
    for rule in ("scott", "plug-in", "cross-validation", "self-coverage"):
        yield select(
            f"rule/{rule}-equal-rows",
            "BR-COLUMNS",
            "Rounding noise is taken for a spread.",
            [[0.1, 7]] * 3,
            rule=rule,
        )
    yield fit(
        "auto/equal-rows", "KS-BANDWIDTH", "A fit goes on when its rule refuses.", [[0.1, 7]] * 3
    )
    yield fit(
        "auto/no-dip",
        "KS-BANDWIDTH",
        "A fit falls back on another rule.",
        [[0], [1]] * 6,
        rule="cross-validation",
    )


def _hierarchies() -> Iterator[Case]:
    lists: dict[str, list[float]] = {
        "empty": [],
        "equal": [1, 1],
        "falling": [1, 3, 2],
        "zero": [0, 1],
        "nan": [1, math.nan],
        "infinity": [1, math.inf],
    }
    for name, bandwidths in lists.items():
        yield hierarchy(
            f"hierarchy/bandwidths-{name}",
            "KS-HIERARCHY",
            "Bad bandwidths are sorted, skipped or used.",
            ROWS,
            bandwidths,
        )
