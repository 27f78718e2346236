"""Small inputs that are hard on the arithmetic, or on which a climb takes many moves."""

import math
from collections.abc import Iterator

import numpy as np
from msgspec import structs

from meanshift_conformance.formats.cases import Case, Json

from . import kmeans, mean_shift
from .writing import Rows, Writer, column, shuffled

ONE_FLOAT = "A tree that cannot split two values with none between them."
HALF = "Sums or squares that are kept in the data's own type."
CENTRED = "Rows that are centred or scaled in place, and moved back."
# None of these comes back to the bit after its column's mean is taken away and added again.
FRAGILE: Rows = [[0.1, 1e-9], [0.2, 3e-9], [12.3, 0.07], [12.31, 1e-7], [24.7, 0.003], [24.71, 0.0]]


def cases() -> Iterator[Case]:
    yield from _kmeans()
    for operation in "mean_shift", "kernel_mean_shift":
        yield from _arithmetic(Writer(operation))
        yield from _shapes(Writer(operation))
        yield from _long_climbs(Writer(operation))


def _neighbours(value: float) -> dict[str, list[float]]:
    """The midpoint rounds to the lower value in one pair, and to the higher in another."""
    above = math.nextafter(value, math.inf)
    single = float(np.nextafter(np.float32(value), np.float32(math.inf)))
    return {
        "": [value, above],
        "-odd": [above, math.nextafter(above, math.inf)],
        "32": [value, single],
    }


def _to_the_bit(case: Writer, name: str, given: Json) -> Case:
    """The writer would round away the last digits."""
    return structs.replace(case("ANSWER", name, ONE_FLOAT, given), input=given)


def _kmeans() -> Iterator[Case]:
    case, fit = kmeans.case, kmeans.fit
    for name, pair in _neighbours(1e7).items():
        yield _to_the_bit(case, f"one-float{name}-apart", fit(column(0, *pair), 2))
        rows = column(*[0] * 20, *pair * 40)
        yield _to_the_bit(case, f"piles-one-float{name}-apart", fit(rows, 2))
    yield case("OPTIONS", "float16", HALF, fit(column(40000, 40000), 1, dtype="float16"))
    rows = column(0, 8, 1000, 1008)
    yield case("OPTIONS", "float16-squares", HALF, fit(rows, 2, dtype="float16"), runs=3)
    yield case("UNCHANGED", "centred", CENTRED, fit(FRAGILE, 3))


def _arithmetic(case: Writer) -> Iterator[Case]:
    fit = mean_shift.fit
    for name, pair in _neighbours(12.0).items():
        rows = column(0, 0, *pair * 40)
        yield _to_the_bit(case, f"piles-one-float{name}-apart", fit(rows))
    given = fit(column(*[0] * 2, *[20] * 4), dtype="float16")
    yield case("OPTIONS", "float16", HALF, given, unit=1024)
    yield case("UNCHANGED", "centred", CENTRED, fit(FRAGILE))


def _shapes(case: Writer) -> Iterator[Case]:
    fit = mean_shift.fit
    rows = column(-12.125, -12, -11.875, -0.125, 0, 0.125, 11.875, 12, 12.125)
    yield case("GROUPS", "mirrored", "A division by the distance from the data's mean.", fit(rows))
    rows = [[x, y + by] for x in (-12, 12) for y in (-12, 12) for by in (0, 0.125)]
    yield case("GROUPS", "mirrored-2d", "Equally strong modes that are taken for one.", fit(rows))
    exposes = "A merge radius that grows with the spread of the data."
    yield case("GROUPS", "near-pair-and-far", exposes, fit(column(0, 0, 12, 12, 24000, 24000)))
    if case.operation == "mean_shift":
        exposes = "A median, or weights that fall with distance, in a flat window."
        yield case("MODE", "broad", exposes, fit(column(0, 0.02, 0.04, 0.06, 0.08, 0.8, 0.85)))
        rows = [[0, 0], [0.02, 0.04], [0.04, 0], [0, 0.05], [0.6, 0.5], [0.55, 0.6]]
        yield case("MODE", "broad-2d", exposes, fit(rows))


def _long_climbs(case: Writer) -> Iterator[Case]:
    hill = column(*(12 + along for along in mean_shift.wide_hill()))
    given = mean_shift.fit(mean_shift.gauged(case, hill))
    exposes = "A stop test that is relative to the size of a position."
    for origin in 1200, -12_000, 1_000_000:
        yield case("ORIGIN", f"wide-hill-plus-{origin}", exposes, given, origin=origin, hills=True)
    # Its knots are too far apart for a merge to join climbs that stopped on the way.
    steep = [0.7 * n + m / 1000 for n, size in enumerate((64, 16, 4, 1)) for m in range(size)]
    for name, sign in ("left", -1), ("right", 1):
        rows = mean_shift.gauged(case, column(*(12 + sign * along for along in steep)))
        exposes = "A stop test that ignores the sign of a move."
        yield case("HILL", f"foot-on-the-{name}", exposes, mean_shift.fit(rows), hills=True)
    hills = [[at + along] for at in (-24, -8, 12) for along in mean_shift.wide_hill()]
    for name, rows in ("three", hills), ("three-shuffled", shuffled(hills)):
        exposes = "A climb that is credited to another hill's top."
        rows = mean_shift.gauged(case, rows)
        yield case("HILL", name, exposes, mean_shift.fit(rows), hills=True)
    for unit in 8, 65536:
        exposes = "A stop test or a step that has a length of its own."
        yield case("UNIT", f"wide-hill-times-{unit}", exposes, given, unit=unit, hills=True)
