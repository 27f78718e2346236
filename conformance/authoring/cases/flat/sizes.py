"""Many rows, seeds, centres, columns and moves: past the usual caps and block sizes."""

import math
from collections.abc import Iterator

from meanshift_conformance.algorithms.flat.clauses import PROFILES
from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import Stream, column, trail
from .ranking import crossed
from .shorthand import NOT_SKLEARN, SKLEARN, estimate, fit


def _affordable(seed_count: int) -> tuple[str, ...]:
    """scikit-learn takes milliseconds a seed, so its profile leaves out the largest cases."""
    return PROFILES if seed_count <= 1500 else NOT_SKLEARN


def cases() -> Iterator[Case]:
    yield from _many_rows()
    yield from _many_centers()
    yield from _many_columns()
    yield from _long_climbs()
    yield from _large_from_rows()
    yield _predict_among_many()


def _crowds(count: int) -> Rows:
    """Two nearly equal crowds, the larger at the lower place, and a few rows that each matter.

    Those are lone rows, one of them last, and groups with a mode that only one of its rows reaches.
    """
    stream = Stream(count)
    lone = column(*range(100, 600, 25))
    groups = column(*(start + x for start in range(700, 1300, 53) for x in (0, 1, 11, *[20] * 5)))
    rest = count - len(lone) - len(groups)
    half = (rest - 1) // 2
    crowds = stream.blobs([[-70], [-20]], (rest - half, half), 1)
    return [*stream.shuffled(crowds + groups + lone[1:]), lone[0]]


def _many_rows() -> Iterator[Case]:
    for count in (301, 1103, 2203, 5203):
        yield fit(
            f"size/{count}-rows",
            "MS-SEEDS MS-WINDOW",
            "Past some size, rows are left out of the seeds, the windows or the labels.",
            _crowds(count),
            10.31,
            profiles=_affordable(count),
        )
    for count in (601, 10303):
        yield fit(
            f"size/{count}-rows-bins",
            "MS-WINDOW MS-BINS",
            "Past some size, a window is cut short or its count saturates.",
            _crowds(count),
            10.31,
            bin_seeding=True,
        )
    yield fit(
        "size/4201-rows-noise",
        "MS-NOISE MS-SEEDS",
        "Past some size, given seeds or the noise rule are forgotten.",
        _crowds(4201),
        2.3,
        seeds=column(-73, -17),
        cluster_all=False,
    )
    for count in (521, 1301, 3001):
        rows = Stream(count).blobs(
            [[30], [120], [230]], (count // 2, count // 3, count - count // 2 - count // 3), 9
        )
        yield fit(
            f"size/{count}-rows-estimated",
            "MS-AUTO",
            "Past some size, the fit estimates h from a sample.",
            sorted(rows),
            bin_seeding=True,
        )
    sums = [[1000 + x / 1000] for (x,) in Stream(1).scatter(1201, 1, 400)]
    yield fit(
        "size/long-sum",
        "MS-MOVE",
        "A long sum is kept in low precision.",
        sums,
        2,
        bin_seeding=True,
    )
    blobs = Stream(2).blobs([[0, 0], [900, 300], [300, 1000]], (400, 390, 250), 130)
    yield fit(
        "size/1040-rows-in-a-plane",
        "MS-WINDOW",
        "A tree or a grid misses neighbours.",
        blobs,
        250.3,
        bin_seeding=True,
        cluster_all=False,
    )
    yield fit(
        "size/boundary-among-1280-rows",
        "MS-WINDOW",
        "A path for large data has a strict window.",
        column(*[0] * 1278, 638, 642),
        4,
        seeds=column(0, 638),
    )
    yield fit(
        "size/1040-rows-one-move",
        "MS-LIMIT",
        "A path for large data ignores the limit.",
        blobs,
        250.3,
        bin_seeding=True,
        max_iter=1,
    )
    for count in (512, 4096):
        ties: Rows = [*crossed((64, 1), (72, 1), (80, 1)), [200, 0, 0], [208, 0, 0]]
        crowd: Rows = [[0, 0, 0]] * (count - len(ties))
        yield fit(
            f"size/ties-among-{count}-rows",
            "MS-WINDOW MS-SUPPRESS MS-LABEL",
            "A path for large data has its own rule for a boundary or a tie.",
            crowd + ties,
            8,
            profiles=_affordable(count),
        )
    yield fit(
        "size/cells-of-300-rows",
        "MS-BIN-FREQ",
        "A cell's count wraps or saturates.",
        column(*[1] * 300, *[52] * 299, *[93] * 556),
        10,
        bin_seeding=True,
        min_bin_freq=300,
    )
    yield fit(
        "size/65701-rows-bins",
        "MS-WINDOW MS-INTENSITY MS-COUNTS",
        "A row number, a count or a sum is held in 16 bits.",
        column(*[1] * 65540, *[2] * 60, *[6] * 100, 9),
        1.3,
        bin_seeding=True,
    )
    yield fit(
        "range/offset-among-2203-rows",
        "MS-RANGE",
        "A path for large data loses digits far from the origin.",
        [[x + 400_000_000] for (x,) in _crowds(2203)],
        10.31,
        bin_seeding=True,
    )
    batch = Stream(3).scatter(4203, 1, 60)
    yield fit(
        "size/predict-4203-rows",
        "MS-PREDICT MS-NOISE",
        "Prediction mislabels a later block, or the remainder.",
        column(-31, 0, 0, 41),
        17.5,
        cluster_all=False,
        predict=[*batch[:-1], [-30]],
    )


def _many_centers() -> Iterator[Case]:
    for count in (131, 1031):
        rows = Stream(count).shuffled(column(*range(0, 3 * count, 3)))
        yield fit(
            f"size/{count}-centres",
            "MS-LABEL MS-RANK",
            "Centres are capped, labels overflow, or a long sort is unstable.",
            [*rows, *rows[:9]],
            1,
        )
    yield fit(
        "size/2051-centres",
        "MS-LABEL MS-RANK",
        "At most 2,000 or 2,048 centres are kept.",
        column(*range(0, 3 * 2051, 3)),
        1,
        profiles=_affordable(2051),
    )
    rows = Stream(4).shuffled(column(*range(0, 3 * 261, 3)))
    yield fit(
        "size/predict-261-centres",
        "MS-PREDICT",
        "Predicted labels overflow.",
        rows,
        1.25,
        cluster_all=False,
        predict=[[x + 1] for (x,) in rows],
    )
    seeds = [*column(*[0, 1, 2] * 345), [50]]
    yield fit(
        "size/1036-given-seeds",
        "MS-SEEDS",
        "Only the first seeds are used.",
        column(0, 1, 50),
        3,
        seeds=seeds,
    )
    cells = column(*range(0, 5 * 1040, 5), 0)
    yield fit(
        "size/1040-bin-seeds",
        "MS-BINS",
        "Only the first or the fullest cells give seeds.",
        cells,
        1.0007,
        bin_seeding=True,
        profiles=NOT_SKLEARN,
    )
    yield fit(
        "size/a-cell-for-each-of-301-rows",
        "MS-BINS",
        "Past some size, grid points are used though there are as many of them as rows.",
        column(1.5, 5.75, *range(21, 21 + 8 * 299, 8)),
        4,
        bin_seeding=True,
        profiles=SKLEARN,
    )
    for count, h in ((150, 1900.5), (700, 560.5)):
        scattered = Stream(count).scatter(count, 2, 9999)
        yield fit(
            f"size/{count}-scattered-rows",
            "MS-SUPPRESS MS-RANK",
            "Among many modes, a suppression is missed.",
            scattered,
            h,
        )


def _many_columns() -> Iterator[Case]:
    for width in (4, 9, 17, 33, 67, 131):
        stream = Stream(width)
        blobs = stream.blobs(stream.scatter(3, width, 9), (7, 5, 3), 2)
        h = round(3.4 * math.sqrt(width), 2)
        yield fit(
            f"size/{width}-columns",
            "MS-WINDOW",
            "A distance or a mean leaves out some columns.",
            blobs,
            h,
        )
        yield estimate(
            f"size/{width}-columns-estimate",
            "BW-ESTIMATE",
            "A distance leaves out some columns.",
            blobs,
        )
    for width in (5, 19, 70):

        def last(*values: float, width: int = width) -> Rows:
            return [[0] * (width - 1) + [x] for x in values]

        exposes = "Some step ignores the last column."
        rows = last(1, 10, 15, 16, 17, 18, 19, 53, 91)
        yield fit(
            f"size/only-column-{width - 1}-varies",
            "MS-WINDOW",
            exposes,
            rows,
            10.3,
            cluster_all=False,
            predict=last(54, 70, 12),
        )
        yield fit(
            f"size/only-column-{width - 1}-varies-bins",
            "MS-BINS",
            exposes,
            rows,
            10.3,
            bin_seeding=True,
        )
    wide: Rows = [[x * (at == 260) for at in range(261)] for x in (0, 1, 9)]
    yield fit(
        "size/261-columns",
        "MS-WINDOW MS-PREDICT",
        "A column's number is held in 8 bits.",
        wide,
        2.3,
        predict=wide[1:],
    )
    yield fit(
        "size/2053-columns",
        "MS-WINDOW",
        "A distance stops after a block of columns.",
        [[0] * 2052 + row for row in column(0, 1, 9)],
        2.3,
    )
    axes: Rows = [[3 * (row == at) for at in range(37)] for row in range(38)]
    yield fit(
        "size/each-of-37-columns",
        "MS-WINDOW",
        "One column is skipped, as at the end of an unrolled loop.",
        axes,
        2,
    )


def _long_climbs() -> Iterator[Case]:
    h = 10000.37
    capped = "The default limit on moves is too low."
    for moves in (14, 40):
        yield fit(
            f"limit/climb-of-{moves}-rows", "MS-LIMIT MS-ITERATIONS", capped, trail(moves, h), h
        )
    yield fit(
        "limit/climb-of-120-rows", "MS-LIMIT MS-ITERATIONS", capped, trail(120, h), h, seeds=[[0]]
    )
    endless = trail(310, h)
    default = "The default limit is not 300 moves."
    yield fit("limit/default-reached", "MS-LIMIT MS-ITERATIONS", default, endless, h, seeds=[[0]])
    yield fit(
        "limit/default-reached-from-rows",
        "MS-LIMIT MS-ITERATIONS",
        default,
        endless,
        h,
        profiles=NOT_SKLEARN,
    )
    yield fit(
        "limit/above-the-default",
        "MS-LIMIT",
        "A limit above 300 is clamped.",
        endless,
        h,
        seeds=[[0]],
        max_iter=1000,
    )
    shifted = [[x + 7] for (x,) in endless]  # so that no row is on a grid point
    bins = "MS-LIMIT MS-ITERATIONS", "A limit of 300 moves is missing, or cannot be raised."
    yield fit("limit/default-reached-from-bins", *bins, shifted, h, bin_seeding=True)
    yield fit("limit/raised-from-bins", *bins, shifted, h, bin_seeding=True, max_iter=1000)
    yield fit(
        "limit/climb-of-520-rows",
        "MS-LIMIT",
        "A limit above 500 or 512 is clamped.",
        [[x + 7] for (x,) in trail(520, h)],
        h,
        bin_seeding=True,
        max_iter=1000,
    )
    yield fit(
        "limit/37-moves",
        "MS-LIMIT",
        "The limit is checked only every few moves.",
        trail(45, h),
        h,
        seeds=[[0]],
        max_iter=37,
    )


def _large_from_rows() -> Iterator[Case]:
    """These need only a bandwidth. Repeated rows keep them quick."""
    ties: Rows = [*crossed((64, 1), (72, 1), (80, 1)), [200, 0, 0], [208, 0, 0]]
    clauses = "MS-WINDOW MS-SUPPRESS MS-LABEL"
    exposes = "A path for wide data has its own rule for a boundary or a tie."
    yield fit("size/ties-in-70-columns", clauses, exposes, [[0] * 67 + row for row in ties], 8)
    better: Rows = [[247 + 16 * at, 0, 0] for at in range(258)]  # 247 keeps the mean short
    yield fit(
        "size/ties-after-258-centres",
        "MS-SUPPRESS MS-WINDOW MS-LABEL",
        "Only the first centres suppress, or a path for many has its own rule for a boundary.",
        better * 2 + ties + crossed((120, 1), (127.5, 1)),
        8,
    )
    yield fit(
        "size/crowds-of-4101-and-70",
        "MS-WINDOW MS-INTENSITY",
        "A window is cut short, or its size wraps around and ranks it below a smaller one.",
        column(*[0] * 4100, 1, *[30] * 70),
        10.31,
        profiles=NOT_SKLEARN,
    )
    yield fit(
        "range/offset-among-1103-rows",
        "MS-RANGE",
        "A path for large data loses digits far from the origin.",
        [[x + 4_000_000_000] for x in (*[0] * 1030, *[30] * 70, 60, 67, 79)],
        10.31,
    )
    # The four far rows alone make the estimate, 1,000. It joins one pair and parts the other.
    far = 250 * (1103 - 2)
    yield fit(
        "auto/four-of-1103-rows-decide",
        "MS-AUTO",
        "Past some size, the fit estimates h from a sample.",
        column(-far - 999, -far, *[0] * 1099, far, far + 1001),
    )


def _predict_among_many() -> Case:
    """It needs no option. Profiles rank equal modes from either end, so both ends are asked for."""
    exposes = "Predicted labels overflow, or prediction looks among the first centres only."
    rows, new = column(*range(0, 258 * 5, 5)), column(1286, 1, 1279, 641, 6)
    return fit("size/predict-258-centres", "MS-PREDICT", exposes, rows, 2, predict=new)
