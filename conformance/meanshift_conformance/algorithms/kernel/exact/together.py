"""Every row's summit, with the climbs made side by side: KS-SUMMIT for large data.

End points are not found, and the rounding of each climb is not bounded. `Tops` takes over from
each place at which a climb comes to rest, so saddles and summits are judged as on small data.
"""

import numpy as np

from ....exact_shared.admitting import Undecided
from .climbing import TOO_SLOW, Climb
from .density import Density, Position
from .numbers import UNIT_ROUNDOFF, Array
from .sums import shifts_of
from .tops import MAY_STOP, MOST_MOVES, SLOW, Top, Tops

MOST_SINGLY = 5000  # rows or summits. Each that is followed alone takes a time that grows with all
FEWEST_TOGETHER = 500
FINE = 1e-8  # bandwidths: rounding below this is far from what stops a seed near a saddle
AT_REST = 2.0**-36  # bandwidths
SCOUTS = 64
TOO_MANY = (
    f"beyond {MOST_SINGLY:,} rows, the judge follows only a fit in which every row climbs to its"
    " summit, with no snapping and no noise"
)


def climbs_together(density: Density) -> bool:
    """Whether to climb side by side. Smaller data does so only if no verdict is lost by it."""
    choices = density.choices
    is_plain = (
        not density.numbers.needs_end_points
        and (choices.seeds, choices.centers, choices.lone_row) == ("rows", "summit", "cluster")
        and choices.merging in ("strongest", "first")
        and not (density.adaptive or density.cap)
    )
    if density.n > MOST_SINGLY and not is_plain:
        raise Undecided(TOO_MANY)
    if density.n > MOST_SINGLY:
        return True
    return is_plain and density.n >= FEWEST_TOGETHER and _doubt(density) is None


def _doubt(density: Density) -> str | None:
    if density.rho > FINE:
        return "at this size, distance from the origin and precision, rounding may turn a climb"
    if not (density.smooth or density.fades):
        return "among so many rows, rounding may put one on either side of a window's edge"
    return None


class Ascent:
    def __init__(self, density: Density, tops: Tops) -> None:
        self.density, self.tops, self.shifts = density, tops, shifts_of(density)
        self.rests: dict[bytes, Top] = {}
        if doubt := _doubt(density):
            density.numbers.doubt(doubt)

    def summits(self) -> list[Top]:
        """By row. A few go first, so that the rest can stop at the summits which they found."""
        rows = self.density.rows
        self._climb(rows[:: max(1, len(rows) // SCOUTS)])
        reached = self._climb(rows)
        return [reached[group] for group in self.density.groups]

    def _climb(self, seeds: Array) -> dict[int, Top]:
        reached: dict[int, Top] = {}
        going, ys, was_slow = np.arange(len(seeds)), seeds, np.zeros(len(seeds), bool)
        for _ in range(MOST_MOVES):
            known = self.tops.catching(ys)
            for seed, number in zip(going[known >= 0].tolist(), known[known >= 0], strict=True):
                reached[seed] = self.tops.found[number]
            going, ys = going[known < 0], ys[known < 0]
            if len(going) == 0:
                return reached
            shifts = self._next_moves(ys)
            ys, lengths = ys + shifts, np.linalg.norm(shifts, axis=1)
            if (was_slow[going] & (lengths > 8 * MAY_STOP)).any():
                self.density.numbers.doubt(SLOW)
            was_slow[going] |= lengths < 4 * MAY_STOP
            rests = lengths < AT_REST + 16 * UNIT_ROUNDOFF * np.linalg.norm(ys, axis=1)
            for seed, y in zip(going[rests].tolist(), ys[rests], strict=True):
                reached[seed] = self._top_from(y)
            going, ys = going[~rests], ys[~rests]
        raise Undecided(TOO_SLOW)

    def _next_moves(self, ys: Array) -> Array:
        """Under flat weights many climbs meet, and then each move is made once."""
        if self.density.kernel.power != 1:
            return self.shifts(ys)
        _, firsts, groups = np.unique(_place(ys), return_index=True, return_inverse=True, axis=0)
        arrivals = ys[firsts] + self.shifts(ys[firsts])
        return np.asarray(arrivals[groups.ravel()] - ys)

    def _top_from(self, y: Array) -> Top:
        if (key := _place(y).tobytes()) not in self.rests:
            self.rests[key] = self.tops.of(Climb(Position(y, self.density.rho), stopped=True))
            if len(self.tops.found) > MOST_SINGLY:
                raise Undecided(f"the judge follows no more than {MOST_SINGLY:,} summits")
        return self.rests[key]


def _place(ys: Array) -> Array:
    return np.asarray(np.round(ys / AT_REST) + 0.0)
