"""The bandwidth rules, alone and in a fit."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case, Json
from meanshift_conformance.formats.messages import Rows

from ...samples import Stream, column
from .data import LINE, PLANE, SPACE, STRETCHED, blobs
from .shorthand import KERNELS, STANDARD, fit, select

QUICK_RULES = ("silverman", "scott", "gradient", "plug-in", "cross-validation")
SMALL_TRIANGLE: Rows = [[0, 5], [5, 5], [2.5, 5.18]]
LARGE_TRIANGLE: Rows = [[84.5, 9], [100, 9], [92, 8.46]]


def cases() -> Iterator[Case]:
    yield from _each_rule()
    yield from _awkward_data()
    yield from _searches()
    yield from _in_a_fit()


def _each_rule() -> Iterator[Case]:
    tables = {
        "line": LINE,
        "plane": STRETCHED,
        "space": SPACE,
        "constant-column": [[x, 0.1, y] for x, y in PLANE[:7]],
    }
    for turn, rule in enumerate(QUICK_RULES):
        clause = f"BR-{rule.upper()}"
        for name, rows in tables.items():
            clauses = f"BR-COLUMNS {clause}" if name == "constant-column" else clause
            yield select(
                f"rule/{rule}-{name}",
                clauses,
                "A constant, an exponent or a scale is wrong in these columns.",
                rows,
                rule=rule,
            )
        for step, kernel in enumerate(KERNELS[1:]):
            rows = list(tables.values())[(turn + step) % len(tables)]
            yield select(
                f"rule/{rule}-{kernel}",
                f"BR-CONVERT {clause}",
                "The sigma is not converted, or not for this many columns.",
                rows,
                rule=rule,
                kernel=kernel,
            )
    yield select("rule/default", "BR-GRADIENT", "The default is another rule.", SPACE)
    yield select(
        "rule/two-rows", "BR-COLUMNS", "Two rows are refused.", [[0, 3], [1, 7]], rule="plug-in"
    )
    for rule in ("silverman", "plug-in"):
        yield select(
            f"rule/{rule}-outlier",
            f"BR-COLUMNS BR-{rule.upper()}",
            "The scale is a robust one.",
            column(0, 1, 2, 3, 4, 5, 6, 90),
            rule=rule,
        )
    wide = Stream(31).scatter(6, 40, 9)
    yield select(
        "rule/forty-columns",
        "BR-CONVERT",
        "The ratio comes from a table of few columns.",
        wide,
        kernel="biweight",
    )
    yield select(
        "rule/plug-in-six-columns",
        "BR-PLUG-IN",
        "The polynomials are for few columns.",
        Stream(32).scatter(9, 6, 9),
        rule="plug-in",
    )
    many = Stream(33).blobs([[0], [40]], (700, 400), 6)
    yield select(
        "rule/plug-in-1100-rows",
        "BR-PLUG-IN",
        "Many rows are sampled or binned.",
        many,
        rule="plug-in",
    )


def _awkward_data() -> Iterator[Case]:
    tables: dict[str, tuple[str, Rows]] = {
        "mostly-equal": ("A scale from the quartiles is 0.", column(*[4] * 9, 5, 9)),
        "equal-columns": ("A singular covariance is inverted.", [[x, x] for (x,) in LINE]),
        "few-rows": ("More columns than rows are refused.", Stream(36).scatter(3, 5, 9)),
        "257-rows": ("Rows past a block are lost.", [*Stream(37).scatter(256, 1, 9), [90]]),
    }
    for name, (exposes, rows) in tables.items():
        for rule in ("scott", "plug-in"):
            yield select(
                f"rule/{rule}-{name}", f"BR-COLUMNS BR-{rule.upper()}", exposes, rows, rule=rule
            )


def _searches() -> Iterator[Case]:
    dips = {
        "repeated-rows": (
            "The fall towards 0 is taken for the minimum.",
            column(0, 0, 0, 1, 1, 2, 3, 3, 4, 6, 6, 9),
        ),
        "wide-dip-lowest": (
            "The first dip is taken.",
            column(0, 0.2, 3, 3.25, 5, 5.15, 8, 8.3, 10, 12),
        ),
        "narrow-dip-lowest": (
            "The widest dip is taken.",
            column(0, 0.1, 3, 3.12, 5, 5.08, 8, 8.15, 10, 12),
        ),
        "tight-clusters": (
            "The search does not go low enough.",
            blobs(34, [[0], [30]], (7, 6), 0.5),
        ),
        "no-dip": ("An end of the range is returned.", column(*[0] * 6, *[1] * 6)),
    }
    for name, (exposes, rows) in dips.items():
        yield select(
            f"rule/cross-validation-{name}",
            "BR-CROSS-VALIDATION",
            exposes,
            rows,
            rule="cross-validation",
        )
    covers: dict[str, tuple[str, Rows, Json]] = {
        "plane-biweight": (
            "A third of the rows is enough, or columns are not scaled by their ranges.",
            [*SMALL_TRIANGLE, *LARGE_TRIANGLE, [45, 7], [3, 9], [97, 5.3]],
            {"kernel": "biweight"},
        ),
        "pairs": (
            "Clusters of two rows count, or the first candidate is taken.",
            column(0, 3, 6.3, 83, 83.5, 99.5, 100),
            {},
        ),
        "no-candidate": ("A bandwidth is returned with no candidate.", column(0, 1), {}),
    }
    for name, (exposes, rows, options) in covers.items():
        yield select(
            f"rule/self-coverage-{name}",
            "BR-SELF-COVERAGE",
            exposes,
            rows,
            rule="self-coverage",
            **options,
        )


def _in_a_fit() -> Iterator[Case]:
    rows = blobs(35, [[0, 0], [9, 7]], (6, 4), 0.7)
    for kernel in KERNELS:
        yield fit(
            f"auto/default-{kernel}",
            "KS-BANDWIDTH BR-CONVERT BR-GRADIENT",
            "The default is not the gradient rule for this kernel.",
            rows,
            kernel=kernel,
        )
    for rule in ("silverman", "scott", "plug-in"):
        yield fit(
            f"auto/{rule}",
            f"KS-BANDWIDTH BR-{rule.upper()}",
            "The fit uses another rule.",
            SPACE,
            rule=rule,
        )
    yield fit(
        "auto/cross-validation",
        "KS-BANDWIDTH BR-CROSS-VALIDATION",
        "The fit uses another rule.",
        rows,
        rule="cross-validation",
        profiles=STANDARD,
    )
    # A library may offer its rules only through a fit.
    exposes = "A rule is wrong in one column, or when a fit calls it."
    for rule in (*QUICK_RULES, "self-coverage"):
        clauses, line = f"BR-{rule.upper()} KS-BANDWIDTH", column(0, 1, 2, 3.4, 20, 21, 22, 23)
        yield fit(f"auto/{rule}-line", clauses, exposes, line, rule=rule, profiles=STANDARD)
    yield fit(
        "auto/standardized",
        "KS-STANDARDIZE KS-BANDWIDTH",
        "The deviation is applied twice.",
        STRETCHED,
        rule="plug-in",
        standardize=True,
    )
    yield fit(
        "auto/constant-column",
        "KS-BANDWIDTH BR-COLUMNS",
        "A constant column's bandwidth is 0.",
        [[x, 0.1] for (x,) in LINE],
        standardize=True,
    )
    yield fit(
        "auto/adaptive",
        "KS-BANDWIDTH KS-ADAPTIVE",
        "The pilot has another bandwidth.",
        rows,
        adaptive=True,
    )
