"""The profiles: each overrides only the clauses where a peer chose differently."""

import numpy as np

from .. import parameters
from ..arrays import Distances, Indices, Mask, Points
from ..climbing import Climbs
from ..fast import neighbors
from .bandwidth import EstimateRules
from .rules import Modes, Rules


class RustyMLRules(Rules):
    def tolerance(self) -> float:
        """MS-TOL: the default is absolute."""
        return 1e-3 if self.tol is None else self.tol


class SklearnRules(Rules):
    least_max_iter = 0

    def bin_seeds(self, points: Points) -> Points:
        """MS-BINS: the nearest grid points; the rows, if there are as many of those as rows."""
        cells = np.round(points / self.bandwidth)
        firsts = self.first_rows_of_full_cells(cells)
        return points if len(firsts) == len(points) else cells[firsts] * self.bandwidth

    def has_converged(self, shift: Distances) -> Mask:
        """MS-STOP: a move of exactly the tolerance is a last move too."""
        return shift <= self.tolerance()

    def moves_allowed(self) -> int:
        """MS-LIMIT: one move more."""
        return self.max_iter + 1

    def n_iter(self, climbs: Climbs) -> int:
        """MS-ITERATIONS: the last move is not counted."""
        return super().n_iter(climbs) - 1

    def merge_equal(self, modes: Modes) -> Modes:
        """MS-EQUAL-MODES: the last seed's intensity."""
        last_first = modes.select(np.arange(len(modes.positions))[::-1])
        firsts, _ = neighbors.distinct_rows(last_first.positions)
        return last_first.select(firsts)

    def predict(self, points: Points, centers: Points) -> Indices:
        """MS-PREDICT: never noise."""
        labels, _ = neighbors.nearest(centers, points)
        return labels


class SklearnEstimateRules(EstimateRules):
    def check_quantile(self) -> None:
        """BW-PARAMS: both ends are allowed."""
        if not (parameters.is_number(self.quantile) and 0 <= self.quantile <= 1):
            parameters.refuse("quantile", "from 0 to 1", self.quantile)


PROFILES: dict[str, type[Rules]] = {
    "standard": Rules,
    "rustyml": RustyMLRules,
    "sklearn": SklearnRules,
}
ESTIMATE_PROFILES: dict[str, type[EstimateRules]] = {
    "standard": EstimateRules,
    "rustyml": EstimateRules,
    "sklearn": SklearnEstimateRules,
}
