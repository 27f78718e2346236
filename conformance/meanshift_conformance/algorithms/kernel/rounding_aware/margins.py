"""Follow the oracle's moves with a bound on their error, and note each decision it could turn.

Every length here is in bandwidths. docs/spec/kernels.md, "How far an answer may stray", derives
the bounds.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from meanshift_reference.arrays import Distances, Mask, Points
from meanshift_reference.kernel.kernels import Gaussian
from meanshift_reference.kernel.merging import LEVEL, PLATEAU_REACH, TIE
from meanshift_reference.kernel.rules import Rules
from meanshift_reference.kernel.summits import PROBE, places

from ....formats.cases import Precision
from ....judging.rounding import Arithmetic

SETTLED = 1e-6  # KS-SUMMIT: an implementation may stop after a move this short
LOOSEST = 0.05  # agreement within a wider bound than this would prove nothing
LEAST_PULL = 0.01
MOST_MOVES = 3000


def rounding(values: Points, unit: Distances, rows: int, precision: Precision) -> float:
    """What one move can lose. `values` holds the data and the seeds, in the data's own units."""
    largest = float(np.linalg.norm(np.abs(values).max(axis=0) / unit))
    return Arithmetic(precision).u * (2 * (rows + 3) * largest + 8 * (len(unit) + 4))


def distances(positions: Points, others: Points) -> Distances:
    return np.asarray(np.linalg.norm(positions[:, None] - others, axis=2))


class Moved(NamedTuple):
    positions: Points
    errors: Distances
    shifts: Distances
    rates: Distances  # by how much the move multiplies an error


@dataclass
class Margins:
    """`doubts` collects the decisions that a conforming implementation might take otherwise."""

    rules: Rules
    points: Points
    rounding: float
    doubts: list[str] = field(default_factory=list)

    def doubt(self, when: bool | np.bool_ | Mask, reason: str) -> None:
        if np.any(when) and reason not in self.doubts:
            self.doubts.append(reason)

    @property
    def factors(self) -> Distances:
        return np.ones(len(self.points)) if self.rules.factors is None else self.rules.factors

    def radii(self, positions: Points, errors: Distances) -> tuple[Distances, Distances]:
        """The least and the greatest that each distance may be, in the row's own bandwidth."""
        radii = distances(positions, self.points) / self.factors
        slack = (errors[:, None] + self.rounding) / self.factors + self.rounding * radii
        return np.maximum(radii - slack, 0), radii + slack

    def check_windows(self, positions: Points, errors: Distances) -> None:
        """KS-WINDOW, KS-CAP."""
        if self.rules.is_smooth():
            return
        (n, d), rules = self.points.shape, self.rules
        low, high = self.radii(positions, errors)
        self.doubt(
            (low <= rules.radius()) & (high >= rules.radius()), "a row is at a window's edge"
        )
        if rules.max_neighbors is None or rules.max_neighbors >= n:
            return
        least, most = (rules.cost(r * r, np.arange(n), d) for r in (low, high))
        kept = rules.capped(((low + high) / 2) ** 2, np.arange(n), d)
        dropped = ~kept & (low <= rules.radius())
        for line in range(len(positions)):
            rivals = most[line, kept[line], None] >= least[line, dropped[line]]
            ours, theirs = self.points[kept[line]], self.points[dropped[line]]
            if rivals.any():
                self.doubt(rivals & (distances(ours, theirs) > 0), "two rows tie for the cap")

    def move(self, positions: Points, errors: Distances) -> Moved:
        """KS-MOVE: the error grows by the norm of the move's derivative, and by rounding."""
        self.check_windows(positions, errors)
        shifts, matrices = self.rules.response(self.points, positions)
        lengths = np.linalg.norm(shifts, axis=1)
        spread = np.trace(matrices, axis1=1, axis2=2)
        if isinstance(self.rules.kernel, Gaussian) and self.rules.factors is None:
            rates = np.linalg.eigvalsh(matrices - shifts[:, None] * shifts[:, :, None])[:, -1]
        else:
            rates = np.linalg.eigvalsh(matrices)[:, -1]
            rates = rates + lengths * self._mean_bend(positions)
        grown = rates * errors + self.rounding * (1 + spread + lengths)
        return Moved(positions + shifts, np.minimum(grown, 1), lengths, np.asarray(rates))

    def climb(self, seeds: Points, errors: Distances) -> tuple[list[Moved], bool]:
        """KS-STOP: every seed after each move, and whether each stop is clear."""
        now = Moved(seeds, errors, np.zeros(len(seeds)), np.zeros(len(seeds)))
        path, going, clear = [], np.arange(len(seeds)), True
        for _ in range(min(self.rules.moves_allowed(), MOST_MOVES)):
            step = self.move(now.positions[going], now.errors[going])
            margins = np.abs(step.shifts - self.rules.tolerance())
            clear &= bool((margins > step.errors + now.errors[going]).all())
            now = Moved(*(values.copy() for values in now))
            for values, new in zip(now, step, strict=True):
                values[going] = new
            path.append(now)
            going = going[~self.rules.has_converged(step.shifts)]
            if len(going) == 0:
                return path, clear
        return path, clear and self.rules.moves_allowed() <= MOST_MOVES

    def summit_bound(self, seeds: Points, errors: Distances, summits: Points) -> float:
        """KS-SUMMIT, KS-SADDLE: plain moves must lead firmly to the oracle's summits."""
        positions, errors = seeds.copy(), errors.copy()
        going, pulls = np.arange(len(seeds)), np.ones(len(seeds))
        for _ in range(MOST_MOVES):
            step = self.move(positions[going], errors[going])
            positions[going], errors[going] = step.positions, step.errors
            pulls[going] = np.maximum(1 - step.rates, LEAST_PULL / 10)
            slow = step.shifts < 4 * (SETTLED + step.errors)
            self.doubt(slow & (pulls[going] < LEAST_PULL), "a seed is at a saddle or on a flat top")
            self.doubt(step.errors > LOOSEST / 4, "rounding can move a seed far")
            going = going[step.shifts > SETTLED / 100 + self.rounding / 100]
            if len(going) == 0 or self.doubts:
                break
        else:
            self.doubt(True, "a seed climbs too slowly to follow")
        pull = 1 - np.linalg.eigvalsh(self.rules.response(self.points, summits)[1])[:, -1]
        slack = SETTLED + 2 * self.rounding * (1 + self.points.shape[1])
        bound = float((2 * slack / np.maximum(pull, 1e-9)).max())
        if not self.doubts:
            bound = max(bound, 2 * float(errors.max()))
            self.doubt(np.linalg.norm(positions - summits, axis=1) > bound, "a probe is higher")
            self.check_windows(summits, np.full(len(summits), PROBE + bound))
        self.doubt(bound > LOOSEST, "rounding can move a seed far")
        return min(bound, LOOSEST)

    def height_bound(self, bound: float) -> float:
        """For the difference of two summits' log heights. A top is level to first order."""
        narrowest = float(self.factors.min())
        d = len(self.points.T)
        return 8 * self._steepness() * ((bound / narrowest) ** 2 + d * self.rounding / narrowest)

    def check_modes(self, summits: Points, bound: float) -> bool:
        """KS-RANK, KS-MERGE, KS-PLATEAU. Returns whether the ranking is clear."""
        rules, tops = self.rules, summits[places(summits)[0]]
        heights, slack = rules.log_heights(self.points, tops), self.height_bound(bound)
        gaps, apart = np.abs(heights[:, None] - heights), distances(tops, tops)
        others = apart > bound
        unranked = others & (np.abs(gaps - TIE) <= slack)
        radius = rules.merge_radius()
        self.doubt(np.abs(apart - radius) <= 2 * bound, "two summits are a merge radius apart")
        reaches = (apart <= radius).astype(float)
        rivals = reaches @ reaches > 0  # for each other, or for a third summit between them
        self.doubt(unranked & rivals, "two summits that compete are equally high")
        if isinstance(rules.kernel, Gaussian):
            near = (apart > radius) & (apart <= PLATEAU_REACH + 2 * bound)
            for top, level in zip(tops, near & (gaps <= LEVEL + slack), strict=True):
                if level.any():
                    uneven = rules.unevenness(self.points, top, tops[level])
                    self.doubt(uneven <= LEVEL + slack + 4 * bound, "two summits share a plateau")
        return not unranked.any()

    def _steepness(self) -> float:
        """A profile that is lowered to a near edge is steep for its height."""
        return max(1.0, self.rules.radius() ** -2)

    def _mean_bend(self, positions: Points) -> Distances:
        """The rest of the derivative: how fast the total weight changes, for its size."""
        result, d = np.zeros(len(positions)), positions.shape[1]
        for window in self.rules.windows(self.points, positions):
            bends = self.rules.per_row(self.rules.kernel.bend(window.u), window, d + 4)
            apart = distances(positions[window.positions], self.points[window.rows])
            total = self.rules.weights(window, d).sum(axis=1)
            result[window.positions] = (bends * apart).sum(axis=1) / np.where(total, total, 1)
        return result
