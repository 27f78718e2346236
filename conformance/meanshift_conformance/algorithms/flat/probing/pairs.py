"""Questions with two modes at any small gap, which every kind of seed reaches."""

import math

from ....formats.cases import Json
from ....formats.messages import Rows
from .subject import FlatSubject, power_of_two

NARROWEST_CROSS = 0.88
COARSE = 2.0**-21  # at a finer gap, rounding would hide which mode sees the arms of single rows
HEAVY_PILE = 1024


def weight(gap: float, copies: int = 1) -> int:
    """How many rows each mode needs, beside arms of so many copies."""
    return 1 if gap >= COARSE else HEAVY_PILE * copies


def arms(x: float, own: float, gap: float, copies: int = 1) -> Rows:
    """Rows on both sides of column 0 at `x`, seen from `own` away on it and not `gap` farther.

    They climb away to heavier piles. The tilt keeps the corners of their cells from seeing them.
    """
    reach, grain = own + gap * own / (2 * own + gap), power_of_two(gap * gap / 64)
    arm = round(math.sqrt(1 - reach * reach) / grain) * grain  # short, so that sums are exact
    rows = []
    for side in 1, -1:
        rows += [[x, side * arm, side * 2.0**-40]] * copies
        rows += [[x, side * (arm + 0.875)]] * 6 * copies
    return rows


def ghost(*seed: float) -> list[float]:
    """A row that makes this grid point a seed. In so many columns, no seed sees the row."""
    return [*seed, *[0] * (7 - len(seed)), *[7 / 16] * 6]


def question(rows: Rows, h: float, **more: Rows) -> Json:
    """From rows in bandwidths, whose missing columns are 0."""
    width = max(map(len, rows))
    return {"bandwidth": h} | {
        name: [[value * h for value in row] + [0] * (width - len(row)) for row in table]
        for name, table in ({"X": rows} | more).items()
    }


def two_modes(
    subject: FlatSubject, gap: float, h: float = 1, stronger: bool = False, swapped: bool = False
) -> tuple[Json, Rows]:
    """A question with two modes `gap` times h apart, and those modes. Any others lie far off.

    The second has the higher coordinate. It can be made `stronger`, and with `swapped` comes first.
    """
    if gap >= NARROWEST_CROSS:
        # Two pairs of rows that cross, each just out of the other's sight. The last column keeps
        # the modes off the grid, so that a bin seed must move to reach one.
        low, arm = max(0, 1 - gap), 31 / 64
        modes = [[low, 0, 0, 1 / 16], [low + gap, 0, 0, 1 / 16]]
        first = [[low, side, 0, 1 / 16] for side in (arm, -arm)]
        second = [[low + gap, 0, side, 1 / 16] for side in (arm, -arm)] * (1 + stronger)
        others = [[-7.5, 0, 0, 1 / 16]] * 2  # so that a grid from the least value parts the two
    else:
        # Each mode sees both piles, and is held in its place by arms that it alone sees. On a
        # grid the seed at 0 needs no row, so that pile moves off the edge of the seed at -1.
        aside = gap / (16 if gap < 0.6 else -16) if subject.seeds_on_grid else 0.0
        pile = weight(gap, 1 + stronger)
        first, second = [[-gap]] * pile, [[aside]] * pile
        modes, others = [[-gap], [0]], [[-8.0]] * 2
        for (mode,), copies in zip(modes, (1, 1 + stronger), strict=True):
            out = pile * (2 * mode + gap - aside) / (2 * copies)
            others += arms(mode + out, abs(out), gap, copies)
        if subject.seeds_on_grid:  # the seed at -1 goes first, or it might join the other mode
            first, swapped = [ghost(-1), *first], False
    rows = [*second, *first, *others] if swapped else [*first, *second, *others]
    given = question(rows, h, modes=modes)
    return given, given.pop("modes")
