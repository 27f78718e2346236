"""The top that a climb leads to: its summit, or its end point if the choices go no further."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from ....exact_shared.admitting import Undecided
from .climbing import FLAT_TOP, TOO_SLOW, Climb, settled
from .density import ON_EDGE, TOO_WIDE, Density, Move, Position
from .numbers import LOOSEST, Array, Real, distances, norm

MAY_STOP = 1e-6  # KS-SUMMIT
PROBE = 2.0**-10
RISE = 2.0**-40
MOST_MOVES = 3000
SLOW = "a seed is on a flat top, or passes close by a saddle"


@dataclass(frozen=True, eq=False)
class Top:
    """`at.error` is the bound on a centre."""

    at: Position
    height: Real
    height_bound: float
    gain: float = 0
    catchment: float = 0  # every seed this near comes here

    @property
    def is_flat(self) -> bool:
        return abs(1 - self.gain) < 1 - FLAT_TOP


class Tops:
    """KS-SUMMIT and KS-SADDLE. On a flat top, a move shorter than `level` counts as none.

    The end point of a stop test that is known only by its accuracy is held to be near the summit.
    """

    def __init__(self, density: Density, level: float = 1e-14) -> None:
        self.density, self.level, self.numbers = density, level, density.numbers
        choices = density.choices
        self.loose = choices.centers == "end_point" and bool(choices.accuracy)
        self.are_ends = choices.centers == "end_point" and not self.loose
        self.probed = choices.centers == "summit" and choices.leaves_saddles
        self.may_stop = choices.accuracy if self.loose else MAY_STOP
        self.slope = self.may_stop + 2 * (density.d + 1) * density.rho
        self.height_rounding = 4 * (density.d + 2) * density.rho / min(density.sigma, 1) ** 2
        self.found: list[Top] = []
        self._places, self._catchments = np.empty((0, density.d)), np.empty(0)

    def of(self, climb: Climb) -> Top:
        if self.are_ends:
            return self._end_point(climb)
        if self.loose and not climb.stopped:
            self.numbers.doubt("the limit ends a climb before it has the declared accuracy")
        at = climb.end
        for _ in range(50):
            limit = self._limit(at)
            if isinstance(limit, Top):
                return limit
            top = self._summit(limit)
            if self.probed and self.numbers.judging and self._edge_may_make_a_saddle(limit):
                self.numbers.doubt(ON_EDGE)
            higher = self._higher_probe(limit, top) if self.probed else None
            if higher is None:
                return self._admitted(top, limit)
            at = Position(higher, limit.to.error + self.density.rho)
        raise Undecided("the probes go on rising")

    def catching(self, ys: Array) -> Array:
        """For each position, the number in `found` of a summit that it must come to, or -1."""
        if not self.found:
            return np.full(len(ys), -1)
        gaps, nearest = KDTree(self._places).query(ys)
        return np.where(gaps <= self._catchments[nearest] - self.density.rho, nearest, -1)

    def _end_point(self, climb: Climb) -> Top:
        """Unlike a summit it lies on a slope, which is at most as steep as its last move."""
        if climb.spread >= LOOSEST / 4:
            self.numbers.doubt("a move is as long as the tolerance")
        error = 2 * climb.largest_error + (climb.spread if climb.spread < LOOSEST / 4 else 0)
        at = Position(climb.end.y, error, climb.end.exact)
        slope = (error + float(climb.last.length if climb.last else 0)) / self.density.sigma**2
        bound = 4 * self.density.n * self.numbers.u
        bound = bound if at.exact else 2 * slope * error * self._steepness + self.height_rounding
        return Top(at, self.density.height(at.y), bound)

    @property
    def _steepness(self) -> float:
        """A profile that is lowered to a near edge is steep for its height."""
        return max(1.0, (self.density.sigma / self.density.R) ** 2)

    def _admitted(self, top: Top, last: Move) -> Top:
        if not top.at.exact:
            self.numbers.decide(ON_EDGE, last.slack, top.at.error)
        rounding = 2 * (self.slope - self.may_stop) / max(abs(1 - top.gain), 1 - FLAT_TOP)
        if rounding > LOOSEST:  # the centre's own bound is never wider than that
            self.numbers.doubt(TOO_WIDE)
        if self.loose and top.at.error >= LOOSEST:
            raise Undecided("the declared accuracy leaves a centre too loose to judge")
        if top.is_flat and (self.numbers.judging or self.numbers.precision == "float32"):
            self.numbers.doubt(SLOW)
        self.found.append(top)
        self._places = np.vstack([self._places, top.at.y.astype(float)])
        self._catchments = np.append(self._catchments, top.catchment)
        return top

    def _known(self, at: Position, reach: Array | float) -> Top | None:
        near = np.flatnonzero(distances(self._places, at.y.astype(float)) <= reach)
        return self.found[near[0]] if len(near) else None

    def _limit(self, at: Position) -> Move | Top:
        """The last move, or a summit that is already known."""
        density, slow = self.density, None
        for _ in range(MOST_MOVES):
            if known := self._known(at, self._catchments - at.error):
                self._check_passed(slow, known.at)
                return known
            move = density.move(at)
            if move.length < settled(at):
                self._check_passed(slow, move.to)
                return self._known(at, 1000 * settled(at)) or move
            if density.smooth and density.d == 1 and abs(1 - move.gain) < 0.05 > move.length:
                if self.loose:
                    self.numbers.doubt(SLOW)
                return density.move(Position(self._first_rest(at.y), at.error))
            if slow is None and move.length < 4 * (self.may_stop + at.error) and move.gain > 1:
                slow = at.y
            at = move.to
        raise Undecided(TOO_SLOW)

    def _check_passed(self, slow: Array | None, end: Position) -> None:
        if slow is not None and norm(slow - end.y) > PROBE:
            self.numbers.doubt(SLOW)

    def _first_rest(self, y: Array) -> Array:
        """In one column, moves keep their direction and pass no point of rest. So bisect for it."""

        def pull(y: Array) -> Real:
            window = self.density.window(y)
            weights = self.density.weights(window)
            return weights @ window.offsets[:, 0] / weights.sum()

        heading, stride = 1 if pull(y) > 0 else -1, self.density.sigma / 32
        while stride > max(1e-12, settled(Position(y, 0))):
            ahead = y + heading * stride
            if pull(ahead) * heading > self.level:
                y = ahead
            else:
                stride /= 2
        return y

    def _summit(self, last: Move) -> Top:
        """A top is level, so an error in its place counts in its height only to second order."""
        density, pull = self.density, abs(1 - last.gain)
        error = min(max(2 * self.slope / max(pull, 1e-9), 2 * last.to.error), LOOSEST)
        misplaced = (error / density.sigma) ** 2 * pull / 8 if pull >= 1 - FLAT_TOP else 0
        bound = 4 * density.n * self.numbers.u
        bound = bound if last.to.exact else misplaced + self.height_rounding
        catchment = min(max(1 - last.gain, 1e-6) * density.sigma / 32, last.slack / 2)
        at = Position(last.to.y, error, last.to.exact)
        return Top(at, density.height(at.y), bound, last.gain, catchment)

    def _edge_may_make_a_saddle(self, last: Move) -> bool:
        """A row on the biweight's edge has no weight, but counts in J if rounding takes it in."""
        density, at = self.density, last.to
        if not density.fades or at.exact:
            return False
        beyond = distances(density.rows, at.y) - density.a
        on_edge = np.abs(beyond) <= at.error + 2 * density.rho
        bends = 8 * density.copies[on_edge] / density.a[on_edge] ** (density.d + 2)
        total = density.weights(density.window(at.y)).sum()
        return bool(on_edge.any() and bends.sum() >= (FLAT_TOP - last.gain) * total)

    def _higher_probe(self, last: Move, top: Top) -> Array | None:
        density = self.density
        tilt = PROBE * 2 * self.slope / density.sigma**2  # an early stop leaves a slope

        def rows_at(y: Array) -> set[int]:
            rows = [] if density.smooth else density.window(y).rows.tolist()
            return {density.groups[row] if density.cap else row for row in rows}

        for direction, is_unique in self._directions(last):
            for sign in (1, -1):
                probe = top.at.y + direction * (sign * PROBE)
                rise = density.height(probe) - top.height - RISE
                creased = rows_at(probe) != rows_at(top.at.y)
                # From a probe on its own hill a seed only climbs back, whatever rounding says.
                if abs(1 - top.gain) > 0.02 and (creased or top.gain > 1):
                    misplaced = 8 * top.at.error if creased and not top.at.exact else 0
                    self.numbers.decide("a probe is as high as its summit", rise, tilt + misplaced)
                if rise > 0:
                    if not is_unique or last.to.error > MAY_STOP / 4:
                        self.numbers.doubt("rounding can choose the way off a saddle")
                    return np.asarray(probe)
        return None

    def _directions(self, last: Move) -> Iterator[tuple[Array, bool]]:
        d = self.density.d
        if last.J is not None and np.linalg.eigvalsh(last.J)[-1] > 0.5:
            values, vectors = np.linalg.eigh(last.J)
            top = vectors[:, -1]
            top = top * np.sign(top[np.abs(top) > PROBE][0])
            doubtful = (np.abs(np.abs(top) - PROBE) < PROBE / 2).any()
            yield top, not doubtful and (d == 1 or values[-1] > values[-2] + 0.01)
        if not self.density.smooth:
            for axis in np.eye(d):
                yield axis, True
