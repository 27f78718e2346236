"""A seed's climb: KS-STOP and KS-LIMIT."""

from collections.abc import Iterator
from typing import NamedTuple

from ....exact_shared.admitting import Undecided
from .density import Density, Move, Position
from .numbers import LOOSEST, UNIT_ROUNDOFF, norm

FLAT_TOP = 0.99  # a gain above this is that of a flat top or a saddle
MOST_MOVES = 20_000
TOO_SLOW = "a seed climbs too slowly to follow"


class Climb(NamedTuple):
    """`spread`: how far from `end` another may stop, as a move was as long as the tolerance."""

    end: Position
    moves: int = 0
    largest_error: float = 0
    spread: float = 0
    stopped: bool = False  # by the tolerance
    last: Move | None = None


class Stopping(NamedTuple):
    """The `tol` and `max_iter` that were given."""

    density: Density
    tol: float | None = None
    max_iter: int | None = None

    def path(self, at: Position) -> Iterator[Climb]:
        """The climb as it stands after each move."""
        density, choices = self.density, self.density.choices
        tol = self.tol or choices.accuracy or choices.tolerance
        in_data = choices.tolerance_unit == "data" and not choices.accuracy
        stretch = float(max(density.units)) if in_data else 1
        climb = Climb(at, largest_error=at.error)
        while climb.moves < (self.max_iter or choices.max_iter) and not climb.stopped:
            at, move = climb.end, density.move(climb.end)
            if move.J is None:
                return
            if climb.moves == MOST_MOVES:
                raise Undecided(TOO_SLOW)
            length = norm(density.units * (move.to.y - at.y)) if in_data else move.length
            bound = at.error + move.to.error + density.rho * (1 + float(move.length))
            spread, stopped = climb.spread, length < tol
            if not (move.to.exact or density.numbers.is_clear(length - tol, bound * stretch)):
                rest = 2 * (float(move.length) + bound) / max(1 - move.gain, 1 - FLAT_TOP)
                spread = max(spread, rest if move.gain <= FLAT_TOP else LOOSEST)
                stopped = stopped or move.length < settled(at)
            largest = max(climb.largest_error, move.to.error)
            climb = Climb(move.to, climb.moves + 1, largest, spread, stopped, move)
            yield climb

    def climb(self, at: Position) -> Climb:
        return [Climb(at, largest_error=at.error, stopped=True), *self.path(at)][-1]


def settled(at: Position) -> float:
    """A move that is shorter than this is no more than the rounding of float64."""
    return 1e-14 + 4 * UNIT_ROUNDOFF * float(norm(at.y))
