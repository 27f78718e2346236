"""The image filter of the `opencv` profile, quickly.

Its positions and colours are small whole numbers, so every product and sum here is exact in
float32, in any order. Matrix products therefore give the bits of the plain sums.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Indices, Mask
from ..vision.inputs import Image, Reals
from ..vision.neighborhoods import Neighborhoods, Values
from ..vision.profiles import OpenCVFilterRules, Rulebook

MOST_REACH = 100  # the sums over a wider square could round
OUTSIDE = 2.0**23  # the squared norm of the border's colour, which no other is alike to
BLOCK = 32_000  # pairs of a position and a pixel at a time, so that the work stays in the cache


@dataclass(frozen=True)
class Squares(Neighborhoods):
    """`is_within(index, position)` chooses the columns of a square, and also its rows."""

    is_within: Callable[[Values, Values], Mask]

    @cached_property
    def offsets(self) -> Indices:
        return np.arange(-self.reach, self.reach + 1)

    @cached_property
    def squares(self) -> Values:
        """By row and column, the square around that pixel: each channel, and the squared norm."""
        planes = self.planes.astype(np.float32).reshape(3, *self.shape[:2])
        norms = np.pad(np.square(planes).sum(axis=0), self.reach, constant_values=OUTSIDE)
        padded = np.stack([*(np.pad(plane, self.reach) for plane in planes), norms])
        side = len(self.offsets)
        return np.moveaxis(sliding_window_view(padded, (side, side), (1, 2)), 0, 2)

    @cached_property
    def places(self) -> Values:
        """For each pixel of a square: its offset in x, its offset in y, and a 1 that counts it."""
        x, y = np.meshgrid(self.offsets, self.offsets)
        return np.column_stack([x.ravel(), y.ravel(), np.ones(x.size)]).astype(np.float32)

    @cached_property
    def within(self) -> Mask | None:
        """For each coordinate, the offsets that are chosen. `None` if all of them always are."""
        positions = np.arange(max(self.shape[:2]))[:, None]
        within = self.is_within(positions + self.offsets, positions)
        return None if within.all() else within

    def sums(self, states: Reals) -> tuple[Reals, Reals]:
        """Pixels that have reached the same state move as one."""
        x, y, red, green, blue = states.astype(np.int64)
        keys = (y * self.shape[1] + x) << 24 | red << 16 | green << 8 | blue
        _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
        x, y, colors = x[firsts], y[firsts], states[2:, firsts].T
        factors = np.column_stack([-2 * colors, np.ones(len(x))]).astype(np.float32)[:, None]
        norms = np.square(colors).sum(axis=1, dtype=np.float32)[:, None, None]
        places, channels = np.empty((2, len(x), 3), np.float32)
        size = 1 + BLOCK // len(self.places)
        for at in range(0, len(x), size):
            run = slice(at, at + size)
            squares = self.squares[y[run], x[run]].reshape(-1, 4, len(self.places))
            squared = factors[run] @ squares
            chosen = self.is_alike(np.add(squared, norms[run], out=squared))[:, 0]
            if self.within is not None:
                near = self.within[y[run], :, None] & self.within[x[run], None]
                chosen &= near.reshape(chosen.shape)
            weights = chosen.astype(np.float32)
            np.matmul(weights, self.places, out=places[run])
            np.matmul(squares[:, :3], weights[:, :, None], out=channels[run, :, None])
        x_offsets, y_offsets, counts = places.T.astype(np.float64)
        sums = np.vstack([x * counts + x_offsets, y * counts + y_offsets, channels.T])
        return sums.take(groups, axis=1), counts[groups]


class FastOpenCVFilterRules(OpenCVFilterRules):
    def neighborhoods(self, image: Image) -> Neighborhoods:
        plain = super().neighborhoods(image)
        if plain.reach > min(MOST_REACH, *image.shape[:2]):
            return plain
        return Squares(**vars(plain), is_within=self.is_within)


def quickened(rules: Rulebook) -> Rulebook:
    if rules.filtering is OpenCVFilterRules:
        return replace(rules, filtering=FastOpenCVFilterRules)
    return rules
