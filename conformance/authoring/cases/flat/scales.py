"""Tiny and huge units, far offsets, and number types."""

from collections.abc import Iterator

import numpy as np

from meanshift_conformance.algorithms.flat.clauses import PROFILES
from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import DataType, Rows

from ...samples import column
from .shorthand import NOT_RUSTYML, NOT_SKLEARN, estimate, fit

# At h = 10.3 these take several moves, suppress a mode and leave the first row as noise.
ROWS: Rows = [
    [0, 1],
    [9, 0],
    [14, 2],
    [15, 1],
    [16, 3],
    [17, 0],
    [18, 2],
    [44, 7],
    [47, 5],
    [29, 33],
]
NEW: Rows = [[30, 4], [31, 4], [15, 11], [15, 12], [29, 25]]
H = 10.3


def cases() -> Iterator[Case]:
    yield from _units()
    yield from _past_the_range()
    yield from _offsets()
    yield from _far_cells()
    yield from _types()
    yield from _lost_digits()


def _times(rows: Rows, exponent: int) -> Rows:
    return [[float(f"{x}e{exponent}") for x in row] for row in rows]


def _in_unit(exponent: int, thorough: bool) -> Iterator[Case]:
    name, exposes = (
        f"range/unit-1e{exponent}",
        "An absolute constant, or a square, spoils this unit.",
    )
    rows, new, ((h, tol),) = (_times(table, exponent) for table in (ROWS, NEW, [[H, 0.7]]))
    profiles = NOT_RUSTYML if exponent > 8 else PROFILES
    yield fit(name, "MS-RANGE", exposes, rows, h, profiles=profiles)
    yield estimate(f"{name}-estimate", "MS-RANGE BW-ESTIMATE", exposes, rows)
    if thorough:
        yield fit(
            f"{name}-bins",
            "MS-RANGE MS-BINS",
            exposes,
            rows,
            h,
            bin_seeding=True,
            profiles=profiles,
        )
        yield fit(f"{name}-estimated", "MS-RANGE MS-AUTO", exposes, rows, profiles=profiles)
        yield fit(
            f"{name}-predict",
            "MS-RANGE MS-PREDICT MS-NOISE",
            exposes,
            rows,
            h,
            cluster_all=False,
            predict=new,
            profiles=profiles,
        )
        yield fit(f"{name}-tol", "MS-RANGE MS-STOP", exposes, rows, h, tol=tol)


def _units() -> Iterator[Case]:
    for exponent in (-135, -50, -20, -13, -9, -6, -3, 3, 6, 12, 20, 50, 135):
        yield from _in_unit(exponent, thorough=abs(exponent) in (9, 12, 135))
    uneven = [[x * 1000, y / 1000] for x, y in ROWS]
    yield fit(
        "range/columns-in-other-units",
        "MS-RANGE MS-MOVE",
        "Columns are rescaled, or a small one loses its digits.",
        uneven,
        1000 * H,
    )
    yield fit(
        "range/huge-bandwidth",
        "MS-RANGE",
        "A bandwidth far above the data's spread is clamped or overflows.",
        ROWS,
        1e100,
    )
    yield fit(
        "range/tiny-bandwidth",
        "MS-RANGE",
        "A bandwidth far below the data's spread is raised to a floor.",
        column(0, 1e-10, 3e-9, 1),
        1e-9,
    )


def _past_the_range() -> Iterator[Case]:
    for exponent in (-290, -170, -161, 153, 170, 300):
        yield from _in_unit(exponent, thorough=abs(exponent) == 170)
    exposes = "An overflow gives a wrong answer where a refusal is allowed."
    yield fit(
        "range/sum-overflows",
        "MS-RANGE",
        exposes,
        column(1.5e308, 1.6e308),
        1e308,
        profiles=NOT_RUSTYML,
    )
    yield fit(
        "range/difference-overflows",
        "MS-RANGE",
        exposes,
        column(-1.5e308, 1.5e308),
        1e308,
        profiles=NOT_RUSTYML,
    )
    yield fit(
        "range/bandwidth-squared-overflows", "MS-RANGE", exposes, ROWS, 1e200, profiles=NOT_RUSTYML
    )
    yield fit(
        "range/predict-overflows",
        "MS-RANGE MS-PREDICT",
        exposes,
        column(0, 0, 1e150),
        1e149,
        predict=column(1e160, -1e160),
        profiles=NOT_RUSTYML,
    )
    yield fit(
        "range/only-predict-overflows",
        "MS-RANGE MS-PREDICT",
        "The fitted rows are checked for overflow, but new rows are not.",
        column(0, 0, 9e139),
        1e139,
        predict=column(1.4e154, -1.4e154),
        profiles=NOT_RUSTYML,
    )


def _offsets() -> Iterator[Case]:
    exposes = "Digits are lost far from the origin."
    for name, x0, y0 in (
        ("1e4", 10**4, 10**4),
        ("1e6", 10**6, -(10**6)),
        ("map", 500000, 5400000),
        ("1e8", -(10**8), 0),
        ("1e10", 3, 10**10),
        ("1e11", 10**11, 10**11),
    ):
        rows, new = ([[x + x0, y + y0] for x, y in table] for table in (ROWS, NEW))
        name, h = f"range/offset-{name}", H
        yield fit(name, "MS-RANGE", exposes, rows, h)
        yield estimate(f"{name}-estimate", "MS-RANGE BW-ESTIMATE", exposes, rows)
        if x0 in (500000, 3):
            yield fit(f"{name}-bins", "MS-RANGE MS-BINS", exposes, rows, h, bin_seeding=True)
            yield fit(f"{name}-seeds", "MS-RANGE MS-SEEDS", exposes, rows, h, seeds=new)
            yield fit(f"{name}-estimated", "MS-RANGE MS-AUTO", exposes, rows)
            yield fit(
                f"{name}-predict",
                "MS-RANGE MS-PREDICT MS-NOISE",
                exposes,
                rows,
                h,
                cluster_all=False,
                predict=new,
            )
    apart = [[x + side * 10**10, y] for side in (-1, 0, 1) for x, y in ROWS]
    centring = "Centring the data does not save the norm identity when groups lie far apart."
    yield fit("range/groups-far-apart", "MS-RANGE", centring, apart, H)
    yield fit(
        "range/groups-far-apart-predict",
        "MS-RANGE MS-PREDICT",
        centring,
        apart,
        H,
        cluster_all=False,
        predict=[[x + 10**10, y] for x, y in NEW],
    )
    yield estimate(
        "range/groups-far-apart-estimate", "MS-RANGE BW-ESTIMATE", centring, apart, quantile=0.1
    )
    seconds = column(*(1700000000 + 7 * i + i * i % 5 for i in range(300)))
    yield fit(
        "range/300-timestamps",
        "MS-RANGE",
        "A path for larger data uses the norm identity.",
        seconds,
        2.5,
    )
    wide = [[x + 10**9] * 10 + [y] * 10 for x, y in ROWS]
    yield fit(
        "range/offset-in-20-columns",
        "MS-RANGE",
        "A path for wide data uses the norm identity.",
        wide,
        32.6,
    )
    yield fit(
        "range/predict-a-distant-row",
        "MS-PREDICT MS-RANGE",
        "The search for the nearest centre starts from a finite distance.",
        column(0, 0, 1e9),
        1e8,
        predict=column(1e20, -1e20),
    )


def _far_cells() -> Iterator[Case]:
    for bits in (8, 16, 24, 31, 32):
        starts = (0, 2**bits, 2**bits + 3, 2 ** (bits + 1))
        rows = column(*(start + step for start in starts for step in (0.125, 0.375)))
        yield fit(
            f"bins/index-past-{bits}-bits",
            "MS-BINS MS-RANGE",
            "Cell indices wrap, saturate or are rounded.",
            [[0], *rows],
            1,
            bin_seeding=True,
        )
    strides = (10, 31, 100, 256, 1000, 1024, 10000, 65536, 10**6, 2**20, 2**21, 2**32)
    rows = [[0, 0], [1.25, 0], [0, 1.25]]
    rows += [row for stride in strides for row in ([0, stride + 0.25], [stride + 0.25, 0])]
    yield fit(
        "bins/indices-packed-into-one",
        "MS-BINS",
        "A cell's indices are packed into one number, and collide.",
        rows,
        1,
        bin_seeding=True,
    )
    edge = 2**32 - 0.75
    corner = [[edge - 1.125 * (at == moved) for at in range(3)] for moved in range(4)]
    yield fit(
        "bins/more-cells-than-64-bits",
        "MS-BINS MS-RANGE",
        "A cell's number in the whole grid overflows an integer, or is rounded as a float.",
        [[0, 0, 0], *corner],
        1,
        bin_seeding=True,
    )


def _types() -> Iterator[Case]:
    exposes = "Arithmetic is done in the data's own type."
    integers: tuple[DataType, ...] = ("int8", "uint8", "int16", "uint16", "int32", "int64")
    for dtype in integers:
        low, high = max(np.iinfo(dtype).min, -(2**32)), min(np.iinfo(dtype).max, 2**32 - 1)
        rows = column(low, low + 3, high - 6, high - 1, high, (low + high + 1) // 2)
        new = column(low + 9, high - 20, high)
        yield fit(f"types/{dtype}", "MS-TYPES", exposes, rows, 7.3, dtype=dtype)
        yield fit(
            f"types/{dtype}-bins-predict",
            "MS-TYPES MS-BINS MS-PREDICT",
            exposes,
            rows,
            7.3,
            dtype=dtype,
            bin_seeding=True,
            predict=new,
        )
        yield estimate(
            f"types/{dtype}-estimate",
            "MS-TYPES BW-ESTIMATE",
            exposes,
            [[x, rows[at - 1][0]] for at, (x,) in enumerate(rows)],
            dtype=dtype,
            quantile=0.6,
        )
    yield fit(
        "types/small-integers",
        "MS-TYPES",
        "Means, or the bandwidth, are truncated to integers.",
        ROWS,
        9.9,
        dtype="int64",
    )
    tenths: Rows = (np.array(ROWS, np.float32) / np.float32(10)).tolist()
    yield fit("types/float32", "MS-TYPES", exposes, tenths, 1.03, dtype="float32")
    yield estimate(
        "types/float32-estimate", "MS-TYPES BW-ESTIMATE", exposes, tenths, dtype="float32"
    )
    yield fit(
        "types/float32-bandwidth-stays-wide",
        "MS-TYPES",
        "The bandwidth is rounded to the data's type.",
        column(0, 1),
        1 - 1e-9,
        dtype="float32",
        profiles=NOT_SKLEARN,
    )
    yield fit(
        "types/float32-seeds-stay-wide",
        "MS-TYPES MS-SEEDS",
        "Given seeds are rounded to the data's type.",
        column(0, 10),
        1,
        dtype="float32",
        seeds=column(1 + 1e-9, 10),
        profiles=NOT_SKLEARN,
    )
    yield fit(
        "types/float32-centre-between-values",
        "MS-TYPES MS-PREDICT",
        "Centres are stored in the data's type.",
        column(2**24, 2**24 + 2, 2**24 + 10),
        3.5,
        dtype="float32",
        cluster_all=False,
        predict=column(2**24 + 4, 2**24 - 3),
        profiles=NOT_SKLEARN,
    )
    yield fit(
        "types/float32-squares-overflow",
        "MS-TYPES",
        exposes,
        column(0, 2.0**80, 2.0**90),
        2.0**81,
        dtype="float32",
        profiles=["standard"],
    )


def _lost_digits() -> Iterator[Case]:
    yield fit(
        "types/predict-between-integer-rows",
        "MS-TYPES MS-PREDICT",
        "Prediction truncates the centres to the type of the rows.",
        column(0, 1, 10, 11),
        2,
        dtype="int64",
        predict=column(5, 6),
    )
    lost = "MS-RANGE", "Distances lose their digits far from the origin."
    yield fit("fuzzed/two-far-rows", *lost, column(999999999, 1000000003), 1)
    yield estimate("fuzzed/three-far-rows", *lost, column(10**9, 10**9, 10**9 + 1), quantile=0.9)
    yield fit(
        "fuzzed/seed-just-out-of-reach",
        "MS-RANGE MS-NO-MODE",
        "A tiny window far from the origin takes in a row that is outside it.",
        column(-1000),
        1e-6,
        seeds=[[-999.999998]],
    )
