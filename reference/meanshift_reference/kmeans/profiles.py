"""The profiles: each overrides only the clauses where a peer chose differently."""

import math

import numpy as np

from ..arrays import Distances, Indices, Points
from ..splitmix import SplitMix64
from .data import Data
from .rules import Pass, Rules


class RustyMLRules(Rules):
    def farthest(self, squared: Distances, count: int) -> Indices:
        """KM-EMPTY: every empty cluster takes the same row."""
        return super().farthest(squared, 1).repeat(count)

    def final_centers(self, last: Pass, stopped: bool) -> Points:
        """KM-FINISH: an update that met the stop rule is discarded."""
        return last.before if stopped else last.after


class SklearnRules(Rules):
    allows_zero_tol = True

    def next_row(self, data: Data, weights: Distances, stream: SplitMix64) -> int:
        """KM-SEEDING: of several draws, the first that leaves the least weight."""
        rows = [self.draw(weights, stream) for _ in range(self.candidates())]
        return min(rows, key=lambda row: np.minimum(weights, data.squared_to_row(row)).sum())

    def candidates(self) -> int:
        """KM-SEEDING: the draws for each centre."""
        return 2 + math.floor(math.log(self.n_clusters))

    def reseed(
        self, data: Data, labels: Indices, means: Points, empty: Indices, squared: Distances
    ) -> Points:
        """KM-EMPTY: the rows leave their old means. A cluster left empty copies the largest."""
        members = labels.copy()
        if squared.any():
            members[self.farthest(squared, len(empty))] = empty
        means, counts = data.means(members, len(means))
        means[counts == 0] = means[counts.argmax()]
        return means

    def has_converged(self, last: Pass, previous: Pass | None, tolerance: float) -> bool:
        """KM-STOP: also after a pass that changed no label."""
        unchanged = previous is not None and np.array_equal(last.labels, previous.labels)
        return unchanged or super().has_converged(last, previous, tolerance)


PROFILES: dict[str, type[Rules]] = {
    "standard": Rules,
    "rustyml": RustyMLRules,
    "sklearn": SklearnRules,
}
