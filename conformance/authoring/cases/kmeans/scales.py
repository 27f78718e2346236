"""Units, offsets and number types."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Json
from meanshift_conformance.formats.messages import DataType, Rows

from ...samples import column
from .shorthand import NOT_SKLEARN, Cases, any_run, fit, grouped, portable

ROWS: Rows = [[0, 1], [2, 0], [3, 5], [11, 2], [13, 7], [17, 4], [6, 19], [9, 23], [4, 26]]
INIT: Rows = [[0, 0], [4, 3], [1, 9]]
NEW: Rows = [[7, 3], [9, 3], [2, 11], [4, 14], [15, 15]]
WITH_EMPTY: Rows = [[1, 1], [60, 60], [7, 20]]
TIGHT: Rows = [[x + a, y + b] for x, y in ((0, 0), (900, 0), (400, 900)) for a, b in ROWS[:3]]


def cases() -> Iterator[Cases]:
    yield from _units()
    yield from _offsets()
    yield from _unlike_scales()
    yield from _past_the_limits()
    yield from _integers()
    yield from _float32()
    yield from _in_practice()


def _moved(rows: Rows, unit: float, offset: tuple[float, float] = (0, 0)) -> Rows:
    return [[x * unit + o for x, o in zip(row, offset, strict=True)] for row in rows]


def _every_step(name: str, exposes: str, unit: float, at: tuple[float, float]) -> Iterator[Cases]:
    rows, init, new, spare, tight = (
        _moved(table, unit, at) for table in (ROWS, INIT, NEW, WITH_EMPTY, TIGHT)
    )
    about, far = ("KM-RANGE", exposes), max(map(abs, at)) > 1e5 * unit
    yield fit(f"range/{name}", *about, rows, init, robust=far)
    yield fit(f"range/{name}-empty", *about, rows, spare, robust=far)
    yield fit(f"range/{name}-predict", *about, rows, rows[::3], predict=new, robust=far)
    yield portable(f"range/{name}-portable", *about, rows, 4, n_init=2, random_state=3, robust=far)
    yield any_run(f"range/{name}-any-run", *about, rows, n_clusters=2, random_state=1, robust=far)
    groups = [row // 3 for row in range(9)]
    options: Json = {"n_init": 4, "tol": 1e-9, "robust": far}
    yield grouped(f"range/{name}-groups", *about, tight, groups, **options)


def _units() -> Iterator[Cases]:
    exposes = "A fixed epsilon, a fixed large number or float32 shows in this unit."
    for unit in ("1e-130", "1e-25", "1e-6", "1e5", "1e20", "1e130"):
        yield from _every_step(f"unit-{unit}", exposes, float(unit), (0, 0))


def _offsets() -> Iterator[Cases]:
    exposes = "Small distances, or the variance, are lost far from the origin."
    yield from _every_step("offset-1000", exposes, 1, (1000, -3000))
    yield from _every_step("map-degrees", exposes, 1e-7, (48.8584, -122.2945))
    yield from _every_step("timestamps", exposes, 1, (1_700_000_000, 0))
    yield from _every_step("offset-1e12", exposes, 1, (-1e12, 1e12))
    exposes = "A path for large or for wide data uses the norm identity."
    tables = {
        "among-1107-rows": [[x + 4e9] for x, _ in ROWS] * 123,
        "in-70-columns": [[0] * 68 + row for row in _moved(ROWS, 1, (4e9, 4e9))],
    }
    for name, rows in tables.items():
        options: Json = {"n_clusters": 2, "n_init": 1, "random_state": 1, "robust": True}
        yield any_run(f"range/offset-{name}", "KM-RANGE", exposes, rows, **options)
    rows = tables["in-70-columns"]
    yield fit("range/offset-wide-from-given", "KM-RANGE", exposes, rows, rows[::3], robust=True)


def _unlike_scales() -> Iterator[Cases]:
    exposes = "Centring the data does not save the norm identity when groups lie far apart."
    rows = column(*(side + x for side in (-1e10, 1e10) for x in (0, 1, 3, 10, 11, 15)))
    yield fit("range/two-far-groups", "KM-RANGE", exposes, rows, rows[::3], tol=1e-24)
    exposes = "A column of small values is lost beside one of large values."
    rows = [[x * 1e6, y * 1e-9] for x, y in ROWS]
    yield fit("range/unlike-columns", "KM-RANGE", exposes, rows, rows[1:4])
    rows = [[1e11, y] for _, y in ROWS]
    yield fit("range/large-constant-column", "KM-RANGE", exposes, rows, rows[::3])
    exposes = "The inertia is the total sum of squares less that between the clusters."
    rows = column(0, 0.001, 0.003, 1e6, 1e6 + 0.002)
    yield fit("range/tight-inertia", "KM-RANGE KM-INERTIA", exposes, rows, rows[::3], robust=True)


def _past_the_limits() -> Iterator[Cases]:
    exposes = "A square overflows or underflows, and the answer is wrong, not refused."
    for unit in ("1e-300", "1e-170", "1e150"):
        rows, init, new = (_moved(table, float(unit)) for table in (ROWS, INIT, NEW))
        yield fit(f"range/unit-{unit}", "KM-RANGE", exposes, rows, init, predict=new)
    rows = column(*(x * 1e160 for x in (-3, 1, 1 + 1e-8, 4)))
    init = column(-2e160, 0, 5e160)
    yield fit("range/unit-1e160", "KM-RANGE", exposes, rows, init, predict=column(3e160, 2e160))


def _integers() -> Iterator[Cases]:
    spans: dict[DataType, tuple[int, int]] = {
        "int8": (-128, 9),
        "uint8": (0, 9),
        "int16": (-32768, 2500),
        "uint16": (0, 2500),
        "int32": (-(2**31), 160_000_000),
        "int64": (-(2**52), 2**48),
    }
    for dtype, (least, unit) in spans.items():
        about = "KM-TYPES", f"Differences, squares, sums or means are taken in {dtype}."
        rows, init, new = (_moved(table, unit, (least, least)) for table in (ROWS, INIT, NEW))
        yield fit(f"types/{dtype}", *about, rows, init, dtype=dtype, predict=new)
        yield any_run(
            f"types/{dtype}-any-run", *about, rows, dtype=dtype, n_clusters=2, random_state=0
        )
        yield portable(f"types/{dtype}-portable", *about, rows, 3, dtype=dtype, random_state=2)
    exposes, rows = "Integers are converted to float32.", column(2**24 + 1, 2**24 + 5)
    yield grouped("types/int32-past-24-bits", "KM-TYPES", exposes, rows, [0, 0], dtype="int32")
    exposes = "Given centres are converted to the data's integer type."
    rows, init = column(0, 1, 2, 3), column(0.9, 1.4)
    yield fit(
        "types/fractional-centres",
        "KM-TYPES",
        exposes,
        rows,
        init,
        dtype="int32",
        max_iter=1,
        labels=False,
    )


def _float32() -> Iterator[Cases]:
    exposes = "Float32 data is computed in float32."
    about, rows = ("KM-TYPES", exposes), _moved(ROWS, 0.125)
    yield fit("types/float32", *about, rows, _moved(INIT, 0.125), dtype="float32")
    yield grouped("types/float32-mean", *about, column(2**24, 1, 2), [0, 0, 0], dtype="float32")
    wide: Json = {"dtype": "float32", "profiles": NOT_SKLEARN}
    rows = _moved(ROWS, 2.0**70)
    yield fit("types/float32-squares-overflow", *about, rows, rows[::3], **wide)
    exposes = "Given centres are rounded to the data's float32."
    rows, init = column(0, 1, 2), column(-1e-9, 2 - 1e-9)
    yield fit("types/float32-centres-stay-wide", "KM-TYPES", exposes, rows, init, **wide)


def _in_practice() -> Iterator[Cases]:
    rows: Rows = [[0, 255], [3, 250], [250, 1], [255, 6]]
    yield fit(
        "reported/km-uint8-input",
        "KM-TYPES",
        "Integers are summed, subtracted or averaged in their own type.",
        rows,
        [rows[0], rows[-1]],
        dtype="uint8",
        predict=rows,
    )
    rows = column(*(4_000_000_000 + x for x in (0, 1, 2, 6, 7, 8)))
    yield fit(
        "reported/km-far-from-origin",
        "KM-RANGE KM-PREDICT",
        "A large common offset sends rows to the wrong centre.",
        rows,
        [rows[0], rows[-1]],
        predict=rows,
    )
    rows = column(-(2**28) - 0.5, -(2**28) + 0.5, 2**28 - 0.5, 2**28 + 0.5)
    yield fit(
        "reported/km-inertia-tight-clusters",
        "KM-RANGE KM-INERTIA",
        "The inertia of tight clusters far from the origin cancels to 0.",
        rows,
        [rows[0], rows[2]],
        predict=rows,
        robust=True,
    )
