"""Follow a target from frame to frame, with either of the oracle's trackers."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meanshift_reference import vision

from ...errors import CannotJudgeError

Pixels = NDArray[np.uint8]


class Turned(NamedTuple):
    """CamShift's rotated box. The angle is in degrees, and is 0 when its length is upright."""

    center_x: float
    center_y: float
    breadth: float
    length: float
    angle: float

    def corners(self) -> list[tuple[float, float]]:
        turn = complex(math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle)))
        signs = (-1, -1), (1, -1), (1, 1), (-1, 1)
        arms = (turn * complex(x * self.breadth, y * self.length) / 2 for x, y in signs)
        return [(self.center_x + arm.real, self.center_y + arm.imag) for arm in arms]


class Seen(NamedTuple):
    box: Sequence[float]
    similarity: float
    lost: bool
    turned: Turned | None = None


class KernelFollower:
    def __init__(
        self, first: Pixels, box: Sequence[float], bins: int, least: float, fixed_size: bool
    ) -> None:
        self.tracker = vision.TargetTracker(
            first, box, bins, adapt_scale=not fixed_size, min_similarity=least
        )
        self.start = Seen(self.tracker.ellipse.box, 1, False)

    def follow(self, pixels: Pixels) -> Seen:
        sighting = self.tracker.update(pixels)
        return Seen(sighting.box, sighting.similarity, sighting.lost)


class CamShiftFollower:
    """A colour counts by the share of its pixels that are in the box, of those in and around it."""

    def __init__(self, first: Pixels, box: Sequence[float], bins: int, least: float) -> None:
        vision.TargetTracker(first, box, bins, min_similarity=least)  # which checks all three
        x, y, width, height = (math.ceil(number) for number in box)
        self.bins, self.least, self.window = bins, least, (x, y, width, height)
        inside = self.counts(first, self.window)
        around = self.counts(first, (x - width, y - height, 3 * width, 3 * height))
        share = inside / np.maximum(around, 1)
        # Colours that are mostly outside the box would let the window grow without end.
        self.weights = np.where(share > 0.5, share, 0)
        self.model = inside * self.weights
        if not self.model.any():
            raise CannotJudgeError("--camshift needs colours in the box that are rare around it")
        self.last = Seen(self.window, 1, False)
        self.start = self.follow(first)._replace(box=box)

    def counts(self, pixels: Pixels, window: Sequence[int]) -> NDArray[np.intp]:
        x, y, width, height = window
        inside = pixels[max(y, 0) : y + height, max(x, 0) : x + width].reshape(-1, 3)
        cells = np.ravel_multi_index(
            tuple(inside.T.astype(int) * self.bins // 256), [self.bins] * 3
        )
        return np.bincount(cells, minlength=self.bins**3).reshape([self.bins] * 3)

    def follow(self, pixels: Pixels) -> Seen:
        probability = vision.back_project(pixels, self.weights, [(0, 256)] * 3, scale=255)
        found = vision.camshift(probability, self.window)
        here = self.counts(pixels, found.window) * self.weights
        overlap = np.sqrt(here * self.model).sum()
        similarity = float(overlap and overlap / math.sqrt(here.sum() * self.model.sum()))
        if not similarity or similarity < self.least:
            return self.last._replace(similarity=similarity, lost=True)
        self.window = found.window
        turned = Turned(*found.center, *found.size, found.angle)
        self.last = Seen(found.window, similarity, False, turned)
        return self.last
