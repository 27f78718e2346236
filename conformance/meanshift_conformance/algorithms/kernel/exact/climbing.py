"""A seed's climb, and the summit that it leads to."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....exact.admitting import Undecided
from .density import Density, Move, Position
from .numbers import Real, Vector, along, decide, distance, mp

MAY_STOP = 1e-6  # KS-SUMMIT
SETTLED = 1e-14
PROBE = 2.0**-10
RISE = 2.0**-40
FLAT_TOP = 0.99
LOOSEST = 0.05
MOST_MOVES = 3000


class Climb(NamedTuple):
    end: Position
    moves: int
    largest_error: float
    clear_stop: bool


class Summit(NamedTuple):
    """`at.error` is the bound on a centre."""

    at: Position
    height: Real
    gain: float
    catchment: float  # every seed this near comes here


def stop_bound(density: Density, start: Position, move: Move) -> float:
    if move.to.exact:
        return 0
    return start.error + move.to.error + density.rho * (1 + float(move.length))


def climb(density: Density, at: Position, tol: float, max_iter: int) -> Climb:
    """KS-STOP and KS-LIMIT."""
    moves, largest, clear = 0, at.error, True
    while moves < max_iter:
        move = density.move(at)
        if move.J is None:
            break
        try:
            decide("a stop", move.length - tol, stop_bound(density, at, move))
        except Undecided:
            clear = False
        at, moves, largest = move.to, moves + 1, max(largest, move.to.error)
        if move.length < tol:
            break
    return Climb(at, moves, largest, clear)


class Summits:
    """KS-SUMMIT and KS-SADDLE. On a flat top, a move shorter than `level` counts as none."""

    def __init__(self, density: Density, level: float = SETTLED) -> None:
        self.density, self.level = density, level
        self.found: list[Summit] = []

    def of(self, at: Position) -> Summit:
        for _ in range(50):
            limit = self._limit(at)
            if isinstance(limit, Summit):
                return limit
            summit = self._summit(limit)
            higher = self._higher_probe(limit, summit)
            if higher is None:
                if not summit.at.exact:
                    decide("a summit at the edge of a window", limit.slack, summit.at.error)
                self.found.append(summit)
                return summit
            at = Position(higher, limit.to.error + self.density.rho)
        raise Undecided("the probes go on rising")

    def _limit(self, at: Position) -> Move | Summit:
        """The last move, or a summit that is already known."""
        density, slow = self.density, None
        for _ in range(MOST_MOVES):
            for summit in self.found:
                if distance(at.y, summit.at.y) + at.error <= summit.catchment:
                    return self._past(slow, summit)
            move = density.move(at)
            if move.length < SETTLED:
                self._past(slow, self._summit(move))
                return move
            if density.smooth and density.d == 1 and abs(1 - move.gain) < 0.05 > move.length:
                return density.move(Position(self._first_rest(at.y), at.error))
            if slow is None and move.length < 4 * MAY_STOP and move.gain > 1:
                slow = at.y
            at = move.to
        raise Undecided("the moves do not settle")

    @staticmethod
    def _past(slow: Vector | None, summit: Summit) -> Summit:
        if slow is not None and distance(slow, summit.at.y) > PROBE:
            raise Undecided("a seed passes so near a saddle that it may stop there")
        return summit

    def _first_rest(self, y: Vector) -> Vector:
        """In one column, moves keep their direction and pass no point of rest. So bisect for it."""

        def pull(y: Vector) -> Real:
            return self.density.move(Position(y, 0)).to.y[0] - y[0]

        heading, stride = (mp.sign(pull(y)),), mp.one / 32
        while stride > 1e-12:
            ahead = along(y, heading, stride)
            if pull(ahead) * heading[0] > self.level:
                y = ahead
            else:
                stride /= 2
        return y

    def _summit(self, last: Move) -> Summit:
        density, gain = self.density, last.gain
        error = 2 * (MAY_STOP + 2 * (density.d + 1) * density.rho) / max(1 - gain, 1e-9)
        error = min(max(error, 2 * last.to.error), LOOSEST)
        catchment = min(max(1 - gain, 1e-6) / 32, last.slack / 2)
        at = Position(last.to.y, error, last.to.exact)
        return Summit(at, density.height(at.y), gain, catchment)

    def _higher_probe(self, last: Move, summit: Summit) -> Vector | None:
        density = self.density
        # An early stop leaves a slope, which tilts the comparison.
        tilt = PROBE * 2 * (MAY_STOP + 2 * (density.d + 1) * density.rho)

        def rows_at(y: Vector) -> set[Vector]:
            return set() if density.smooth else {row.z for row in density.window(y)[0]}

        for direction, is_unique in self._directions(last):
            for sign in (1, -1):
                probe = along(summit.at.y, direction, sign * PROBE)
                height = density.height(probe)
                if height == -mp.inf:
                    continue
                rise = height - summit.height - RISE
                if abs(1 - summit.gain) > 1 - FLAT_TOP + 0.01:
                    creased = not summit.at.exact and rows_at(probe) != rows_at(summit.at.y)
                    decide("a probe", rise, tilt + 8 * summit.at.error * creased)
                if rise > 0:
                    if not is_unique or last.to.error > MAY_STOP / 4:
                        raise Undecided("rounding can choose the way off a saddle")
                    return probe
        return None

    def _directions(self, last: Move) -> Iterator[tuple[Vector, bool]]:
        d = self.density.d
        if last.J is not None and np.linalg.eigvalsh(last.J)[-1] > 0.5:
            values, vectors = np.linalg.eigh(last.J)
            top = vectors[:, -1]
            top = top * np.sign(top[np.abs(top) > PROBE][0])
            doubtful = (np.abs(np.abs(top) - PROBE) < PROBE / 2).any()
            yield tuple(top.tolist()), not doubtful and (d == 1 or values[-1] > values[-2] + 0.01)
        if not self.density.smooth:
            for axis in np.eye(d).tolist():
                yield tuple(axis), True
