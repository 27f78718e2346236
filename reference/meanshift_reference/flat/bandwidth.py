"""The bandwidth estimate in the standard profile, one method a clause."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .. import parameters
from ..arrays import SMALLEST_LENGTH, Distances, Points, as_points
from ..errors import InvalidInputError
from ..geometry import Geometry
from ..splitmix import SplitMix64


@dataclass(frozen=True)
class EstimateRules(Geometry):
    quantile: float | None = None
    n_samples: int | None = None
    random_state: int | None = None

    def __post_init__(self) -> None:
        """BW-PARAMS."""
        self.check_quantile()
        if self.n_samples is not None:
            parameters.check_integer("n_samples", self.n_samples, 1)
        parameters.check_random_state(self.random_state)

    @property
    def share(self) -> float:
        """BW-K: the given quantile, or the default."""
        return 0.3 if self.quantile is None else self.quantile

    def check_quantile(self) -> None:
        if not (parameters.is_number(self.share) and 0 < self.share < 1):
            parameters.refuse("quantile", "above 0 and below 1", self.share)

    def estimate(self, X: ArrayLike) -> float:
        """BW-ESTIMATE: the mean distance from a row to its k-th nearest row."""
        rows = self.sample(as_points(X))
        estimate = float(self.kth_distances(rows, self.k(len(rows))).mean())
        self.check_range(rows, estimate)
        return estimate

    def sample(self, points: Points) -> Points:
        """BW-SAMPLE: all rows, or a random subset that `random_state` fixes."""
        if self.n_samples is None or self.n_samples >= len(points):
            return points
        generator = SplitMix64(int(self.random_state or 0))
        return points[generator.subset(len(points), int(self.n_samples))]

    def k(self, n: int) -> int:
        """BW-K: one float64 product, rounded down, and at least 1."""
        return max(1, math.floor(n * float(self.share)))

    def kth_distances(self, rows: Points, k: int) -> Distances:
        """BW-ESTIMATE: the row itself counts as the first."""
        return np.sqrt(self.kth_squared(rows, k))

    def check_range(self, rows: Points, estimate: float) -> None:
        """MS-RANGE: refuse an estimate that underflow may have spoilt."""
        if estimate < SMALLEST_LENGTH:
            gaps = np.diff(np.sort(rows, axis=0), axis=0)
            if ((gaps > 0) & (gaps < SMALLEST_LENGTH)).any():
                raise InvalidInputError(
                    f"rows lie less than {SMALLEST_LENGTH:g} apart, so their squared distances"
                    " may underflow; rescale the data"
                )
