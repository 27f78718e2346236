"""Sums over each position's neighbourhood in an image. Speed lives here, and no rule does."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arrays import Mask
from .inputs import Image, Reals

Values: TypeAlias = NDArray[Any]
NearTest: TypeAlias = Callable[[Values, Values, Values, Values], Mask]

BLOCK = 16_000  # pairs of a position and a pixel at a time, so that the work stays in the cache


@dataclass(frozen=True)
class Neighborhoods:
    """`is_near(column, row, x, y)` and `is_alike(squared colour distance)` choose the pixels.

    Neither may choose one that is more than `reach` columns or rows from the position's nearest.
    """

    planes: Values  # one flattened channel a row, in the type to compute in
    shape: tuple[int, ...]
    reach: int
    is_near: NearTest
    is_alike: Callable[[Values], Mask]

    @staticmethod
    def planes_of(image: Image, dtype: type[np.floating[Any]]) -> Values:
        return np.ascontiguousarray(image.reshape(-1, image.shape[2]).T, dtype)

    def sums(self, states: Reals) -> tuple[Reals, Reals]:
        """For each column of x, y and colour, the sum of its pixels' own, and their number."""
        across = 2 * min(self.reach, self.shape[1] - 1) + 1
        size = max(BLOCK // across, 1)
        blocks = [self._block(states[:, at : at + size]) for at in range(0, states.shape[1], size)]
        totals = np.concatenate(blocks, axis=1)
        return totals[:-1], totals[-1]

    def _block(self, states: Reals) -> Reals:
        # Arrays run along the positions, and the loop is over the rows of the neighbourhood.
        dtype = self.planes.dtype
        x, y, *colors = states.astype(dtype)
        columns, rows = self._around(states[0], 1), self._around(states[1], 0)
        far_columns, far_rows = self._far_if_outside(columns, 1), self._far_if_outside(rows, 0)
        totals = np.zeros((len(states) + 1, len(x)))
        by_column = np.zeros(columns.shape, dtype)
        values = np.empty((len(colors), *columns.shape), dtype)
        gaps, weights = np.empty_like(values), np.empty_like(by_column)
        color = np.stack(colors)[:, None]
        for row, far_row in zip(rows, far_rows, strict=True):
            places = columns + row * self.shape[1]
            for plane, into in zip(self.planes, values, strict=True):
                plane.take(places, out=into, mode="clip")
            np.subtract(values, color, out=gaps)
            alike = self.is_alike(np.einsum("ckn,ckn->kn", gaps, gaps))
            np.copyto(weights, alike & self.is_near(far_columns, far_row, x, y))
            by_column += weights
            totals[1] += weights.sum(axis=0) * row
            totals[2:-1] += np.einsum("ckn,kn->cn", values, weights)
        totals[0], totals[-1] = (
            (by_column * columns).sum(axis=0),
            by_column.sum(axis=0, dtype=float),
        )
        return totals

    def _around(self, positions: Reals, axis: int) -> NDArray[np.intp]:
        reach = min(self.reach, self.shape[axis] - 1)
        return np.rint(positions).astype(np.intp) + np.arange(-reach, reach + 1)[:, None]

    def _far_if_outside(self, indices: NDArray[np.intp], axis: int) -> Values:
        inside = (indices >= 0) & (indices < self.shape[axis])
        return np.where(inside, indices, np.inf).astype(self.planes.dtype)
