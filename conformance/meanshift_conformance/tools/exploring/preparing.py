"""Standardising and PCA: from the user's units to the space that is clustered, and back."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from meanshift_reference.arrays import Points, as_points
from meanshift_reference.kernel.frame import varying_columns

from ...errors import CannotJudgeError
from ...reports.wording import counted

UNEQUAL = 4  # times the spread of every other column
NEGLIGIBLE = 10  # times the spread of a third of the columns


@dataclass(frozen=True)
class Preparation:
    """Plain lists, so that it is saved as it stands. With no fields set it changes nothing."""

    offset: list[float] | None = None
    scale: list[float] | None = None
    components: list[list[float]] | None = None
    variance_share: float | None = None

    @classmethod
    def fit(cls, points: Points, standardize: bool = False, pca: float | None = None) -> Self:
        """`pca` is a count of components or, below 1, the share of the variance to keep."""
        points = as_points(points, "the data")
        if not standardize and pca is None:
            return cls()
        # Rounding noise, in a constant column or in its mean, must not be scaled up.
        varies = varying_columns(points)
        offset = np.where(varies, points.mean(axis=0), points[0]).tolist()
        spread = points.std(axis=0)
        scale = np.where(varies & (spread > 0), spread, 1).tolist() if standardize else None
        if pca is None:
            return cls(offset, scale)
        return cls(offset, scale, *_components(cls(offset, scale).forward(points), pca))

    def forward(self, points: Points) -> Points:
        if self.offset is None:
            return points
        scaled = (points - np.array(self.offset)) / np.array(self.scale or 1.0)
        return scaled if self.components is None else _product(scaled, np.array(self.components).T)

    def forward_errors(self, errors: Points) -> Points:
        """How far `forward` can move, if each value is off by at most its error."""
        scaled = np.asarray(errors / np.array(self.scale or 1.0))
        return scaled if self.components is None else scaled @ np.abs(self.components).T

    def backward(self, points: Points) -> Points:
        if self.offset is None:
            return points
        scaled = points if self.components is None else _product(points, np.array(self.components))
        return np.asarray(scaled * np.array(self.scale or 1.0) + np.array(self.offset))

    def describe(self) -> str:
        steps = ["standardised, so distances are in standard deviations"] if self.scale else []
        if self.components:
            count = counted(len(self.components), "component")
            steps.append(f"reduced to {count} with {self.variance_share:.1%} of the variance")
        return "; ".join(steps)


def outweighing(points: Points) -> tuple[int, int, float] | None:
    """A column whose unit would decide the clusters, the narrowest, and their spreads' ratio."""
    # The middle 95% of each column, so that a few stray rows do not count.
    middle = np.quantile(points, np.linspace(0.025, 0.975, 200), axis=0, method="nearest")
    spreads = np.where(varying_columns(middle), middle.std(axis=0), 0)
    order = [int(at) for at in np.argsort(-spreads, kind="stable") if spreads[at] > 0]
    if len(order) < 2:
        return None
    widest, second, narrow = spreads[[order[0], order[1], order[-math.ceil(len(order) / 3)]]]
    if widest < UNEQUAL * second and widest < NEGLIGIBLE * narrow:
        return None
    # Groups in a row make a column wide too, but within them it is as narrow as the others.
    column = middle[:, order[0]]
    groups = np.split(column, np.flatnonzero(np.diff(column) > widest / 4) + 1)
    within = [group.std() for group in groups if 10 * len(group) >= len(column)]
    if within and second / 2 <= min(within) and max(within) <= 2 * narrow:
        return None
    return order[0], order[-1], float(widest / spreads[order[-1]])


def _components(centered: Points, pca: float) -> tuple[list[list[float]], float]:
    from sklearn.decomposition import PCA

    if pca > min(centered.shape):
        rows, columns = centered.shape
        raise CannotJudgeError(f"--pca {pca} is too many for {rows} row(s) of {columns} column(s)")
    if not centered.any():
        raise CannotJudgeError("--pca needs rows that differ")
    fitted = PCA(pca, svd_solver="full").fit(centered / np.abs(centered).max())
    return fitted.components_.tolist(), float(fitted.explained_variance_ratio_.sum())


def _product(points: Points, matrix: Points) -> Points:
    """Not BLAS, whose rounding of a row can depend on the rows around it."""
    total = np.zeros((len(points), matrix.shape[1]))
    for column, weights in zip(points.T, matrix, strict=True):
        total += column[:, None] * weights
    return total
