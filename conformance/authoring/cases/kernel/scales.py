"""Units, offsets and number types."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import column
from .shorthand import STANDARD, density, fit, hierarchy, select

ROWS: Rows = [[1, 3], [9, 5], [2, 1], [41, 45], [47, 37], [5, 7], [75, 3]]


def _times(rows: Rows, *exponents: int) -> Rows:
    return [[float(f"{x}e{e}") for x, e in zip(row, exponents, strict=True)] for row in rows]


def cases() -> Iterator[Case]:
    yield from _units()
    yield from _offsets()
    yield from _far_groups()
    yield from _types()


def _units() -> Iterator[Case]:
    exposes = "A threshold or a guard is in the data's units."
    for name, e in {"tiny": -120, "small": -12, "large": 12, "huge": 120}.items():
        rows, h = _times(ROWS, e, e), float(f"8.3e{e}")
        yield fit(f"unit/{name}", "KS-SCALE", exposes, rows, h)
        yield select(f"unit/{name}-rule", "BR-COLUMNS", exposes, rows, rule="plug-in")
        if abs(e) < 100:
            yield fit(
                f"unit/{name}-standardized",
                "KS-STANDARDIZE KS-SCALE",
                exposes,
                rows,
                0.4,
                standardize=True,
                kernel="epanechnikov",
            )
            yield density(
                f"unit/{name}-adaptive",
                "KS-SCALE KS-ADAPTIVE",
                exposes,
                rows,
                h,
                _times([[4, 4]], e, e),
                adaptive=True,
            )
    yield fit(
        "unit/mixed",
        "KS-SCALE KS-BANDWIDTH",
        exposes,
        _times(ROWS, 9, -9),
        [1.7e10, 1.9e-8],
        kernel="biweight",
    )
    yield hierarchy(
        "unit/hierarchy", "KS-HIERARCHY KS-SCALE", exposes, _times(ROWS, -9, -9), [8e-9, 5e-8]
    )
    for name, e in {"underflow": -200, "overflow": 200}.items():
        exposes = "A square out of range gives a wrong answer, not a refusal."
        yield fit(f"unit/{name}", "KS-SCALE", exposes, _times(ROWS, e, e), float(f"8.3e{e}"))
        yield select(f"unit/{name}-rule", "BR-COLUMNS", exposes, _times(ROWS, e, e))
    wide = [[x * 1e-12] * 30 for x in (1, 2, 9)]
    yield fit(
        "unit/density-overflows",
        "KS-RANK KS-SCALE",
        "Summits are ranked by a density that overflows.",
        wide[::-1],
        4.1e-12,
        profiles=STANDARD,
    )


def _offsets() -> Iterator[Case]:
    exposes = "An offset costs digits, or moves a threshold."
    for name, offset in {"million": 10**6, "negative": -(10**8)}.items():
        rows = [[x + offset, y] for x, y in ROWS]
        yield fit(f"offset/{name}", "KS-SCALE", exposes, rows, 8.3, predict=[[offset + 30, 30]])
        yield density(
            f"offset/{name}-density", "KS-SCALE KS-DENSITY", exposes, rows, 8.3, [[offset + 4, 4]]
        )
    stamps = [[x + 1700000000, y - 1700000000] for x, y in ROWS]
    yield fit("offset/timestamps-flat", "KS-SCALE", exposes, stamps, 17, kernel="uniform")
    yield fit(
        "offset/timestamps-standardized",
        "KS-STANDARDIZE KS-SCALE",
        "The variance is a difference of large squares.",
        stamps,
        0.3,
        standardize=True,
    )
    for rule in ("scott", "plug-in", "cross-validation"):
        yield select(f"offset/{rule}", f"BR-COLUMNS BR-{rule.upper()}", exposes, stamps, rule=rule)


def _far_groups() -> Iterator[Case]:
    """Centring cannot help here, as no one origin is near both groups."""
    exposes = "Squared distances come from dot products, which lose the digits of far groups."
    for name, far in {"million": 10**6, "billion": 10**9}.items():
        rows = column(0, 1, 5, far, far + 0.5, far + 5.5, far + 5.5, far + 5.5)
        yield fit(f"offset/groups-a-{name}-apart", "KS-SCALE", exposes, rows, 1, profiles=STANDARD)
        yield fit(
            f"offset/flat-groups-a-{name}-apart",
            "KS-SCALE",
            exposes,
            rows,
            1.3,
            kernel="uniform",
            profiles=STANDARD,
        )
        at = column(0.3, far + 2.1)
        yield density(
            f"offset/density-groups-a-{name}-apart", "KS-SCALE KS-DENSITY", exposes, rows, 1, at
        )
    stamps = column(*(1700000000 + x for x in (0, 1, 3, 7, 15, 16)))
    for rule in ("silverman", "gradient"):
        yield select(
            f"offset/{rule}",
            f"BR-COLUMNS BR-{rule.upper()}",
            "The variance is a difference of large squares.",
            stamps,
            rule=rule,
        )


def _types() -> Iterator[Case]:
    exposes = "Arithmetic is done in the data's own number type."
    yield fit(
        "types/uint8",
        "KS-INPUT",
        exposes,
        column(250, 255, 3),
        8.3,
        dtype="uint8",
        predict=column(0, 200),
    )
    yield fit("types/int16", "KS-INPUT", exposes, column(-30000, 30000, 29501), 700, dtype="int16")
    yield fit("types/float32", "KS-INPUT", exposes, column(1, 2.25, 9), 1.1, dtype="float32")
    yield density(
        "types/int8-density", "KS-INPUT", exposes, column(-100, 100, 91), 70, [[3.5]], dtype="int8"
    )
    yield select(
        "types/uint8-rule",
        "KS-INPUT BR-PLUG-IN",
        exposes,
        column(250, 255, 3, 40),
        dtype="uint8",
        rule="plug-in",
    )
