"""Witnesses that need no given seeds, and that show in the centres and labels alone.

Many implementations have no `seeds` and report no `n_iter`, `counts` or `bandwidth`.
"""

import math
from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import Stream, column
from .ranking import crossed
from .shorthand import NOT_SKLEARN, SKLEARN, fit


def cases() -> Iterator[Case]:
    yield from _last_moves()
    yield from _others()
    yield from _large()


def _fork(move: list[float], h: float) -> Rows:
    """Two rows that meet at 0 after this move. If they go on, they reach a third, and shift far."""
    third = math.sqrt(h * h - math.fsum(x * x for x in move) / 2)
    return [[*move, 0], [*(-x for x in move), 0], [0] * len(move) + [float(f"{third:.13g}")]]


def _last_moves() -> Iterator[Case]:
    def forked(name: str, exposes: str, move: list[float], h: float, **options: Any) -> Case:
        clauses = "MS-TOL MS-STOP" if name.startswith("tol") else "MS-STOP MS-TOL"
        return fit(f"{name}-moves-the-centre", clauses, exposes, _fork(move, h), h, **options)

    default = "The default tolerance is not the profile's."
    for name, share in (("short", 0.00099), ("long", 0.00101)):
        for h in (1, 100):
            yield forked(f"tol/{name}-at-{h}", default, [share * h], h)
        yield forked(f"tol/{name}-absolute", default, [share], 8)
    yield forked("tol/long-at-1e-20", "The tolerance has a floor.", [1.01e-23], 1e-20)
    scaled = "A given tolerance is ignored, scaled or squared."
    yield forked("tol/given-short", scaled, [1.9], 8, tol=2)
    yield forked("tol/given-long", scaled, [2.1], 8, tol=2)
    boundary = "A move of exactly the tolerance follows another profile."
    rows: Rows = [[1, 0], [-1, 0], [0, 3.9375]]
    yield fit("stop/equal-moves-the-centre", "MS-STOP", boundary, rows, 4, tol=1)
    metric = "A move is not measured by its Euclidean length."
    yield forked("stop/short-diagonal", metric, [0.0006, 0.0006], 1)
    yield forked("stop/long-diagonal", metric, [0.0008, 0.0008], 1)
    yield forked("stop/long-in-70-columns", metric, [0.000121] * 69, 1)
    yield fit(
        "range/short-move-far-from-the-origin",
        "MS-RANGE MS-STOP",
        "A move counts as none when it is small beside the position, as in `allclose`.",
        [[*row, 10**11] for row in _fork([0.06], 1)],
        1,
    )
    yield fit(
        "stop/each-row-on-its-own",
        "MS-STOP",
        "A stopped seed moves on while another climbs.",
        [*_fork([0.0009], 1), [5, 0], [5.5, 0]],
        1,
    )


def _others() -> Iterator[Case]:
    rival: Rows = [[20, 0]] * 4
    strong: Rows = [[0, 0]]
    weak: Rows = [[1, 0], [-1, 0], [0, 3.9375], [0, -3.9375]]
    for name, rows in (("first", strong + weak), ("last", weak + strong)):
        yield fit(
            f"equal-modes/strong-row-{name}",
            "MS-EQUAL-MODES",
            "Equal modes take the intensity of the first or the last seed.",
            rows + rival,
            4,
            max_iter=1,
            profiles=NOT_SKLEARN,
        )
    pair: Rows = [[1, 0], [-1, 0]]
    on: Rows = [*pair, [0.0, -2048], [0, 8192]]
    outside: Rows = [*pair, [0, -2047.9999], [0, -2048.00000002]]
    for name, exposes, rows in (
        ("on-the-boundary", "A row at exactly h is noise.", on),
        ("just-outside", "The noise test has slack.", outside),
    ):
        yield fit(f"noise/fitted-row-{name}", "MS-NOISE", exposes, rows, 2048, cluster_all=False)
    yield fit(
        "types/predict-between-integer-rows",
        "MS-TYPES MS-PREDICT",
        "Prediction truncates the centres to the type of the rows.",
        column(0, 1, 10, 11),
        2,
        dtype="int64",
        predict=column(5, 6),
    )
    yield fit(
        "bins/indices-joined-as-text",
        "MS-BINS",
        "The cells (1, 11) and (11, 1) have the same key.",
        [[0, 0], [0, 0], [5, 45], [45, 5]],
        4,
        bin_seeding=True,
    )
    yield fit(
        "bins/half-moves-the-centre",
        "MS-BINS",
        "A half is not rounded to the even grid point.",
        [[9, -8], [7, -1], [9, -2], [8, -6]],
        4,
        bin_seeding=True,
        profiles=SKLEARN,
    )
    yield fit(
        "bins/negative-zero-is-zero",
        "MS-BINS",
        "The index -0 is another cell than 0.",
        column(-2, 5, 6, -4, 0),
        4,
        bin_seeding=True,
        profiles=SKLEARN,
    )
    others: Rows = [[1.5, 3.375], [1.5, -3.375], [41, 0], [41, 0], [41, 0], [-41, 0]]
    two_cells: Rows = [[2.25, 0], [0.75, 0]]
    for name, clauses, exposes, rows in (
        ("bins/order-decides-equal-modes", "MS-BINS", "Bin seeds are reordered.", two_cells),
        ("equal-modes/weak-bin-last", "MS-EQUAL-MODES", "The last seed loses.", two_cells[::-1]),
    ):
        yield fit(
            name,
            clauses,
            exposes,
            rows + others,
            4,
            bin_seeding=True,
            max_iter=0,
            profiles=SKLEARN,
        )
    yield fit(
        "auto/2503-rows-moves-the-centres",
        "MS-AUTO",
        "Past some size, the fit estimates h from a sample.",
        sorted(Stream(6).scatter(2503, 1, 9999)),
        bin_seeding=True,
        max_iter=2,
    )


def _large() -> Iterator[Case]:
    """These need no bin seeds either. Repeated rows keep them quick."""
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
