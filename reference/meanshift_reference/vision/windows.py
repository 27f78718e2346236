"""Moving a window over a probability image, and CamShift, one method a clause."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .. import parameters
from ..errors import InvalidInputError
from .inputs import Plane, Window, as_image, check_finite, check_real

LEAST_MASS = 2.0**-52
MARGIN = 10


class Tracked(NamedTuple):
    window: Window
    n_iter: int


class Oriented(NamedTuple):
    """The next window, and a rotated box whose `size` is its breadth and then its length."""

    window: Window
    center: tuple[float, float]
    size: tuple[float, float]
    angle: float


class Moments(NamedTuple):
    """Sums of the probability times 1, x, y and their products, from the window's first pixel."""

    mass: float
    x: float
    y: float
    xx: float
    xy: float
    yy: float


class Axes(NamedTuple):
    length: float
    breadth: float
    theta: float  # from the x axis towards the y axis, in radians


@dataclass(frozen=True)
class WindowRules:
    max_iter: int = 10
    eps: float = 1.0

    def track(self, probability: Plane, start: Window) -> Tracked:
        window, half = self.first_window(start, probability.shape)
        for passes in range(self.passes_allowed()):
            moments = self.moments(window.of(probability))
            if self.is_empty(moments):
                return Tracked(window, passes)
            moved = self.clamp(self.shift(window, moments, half), probability.shape)
            if self.has_settled(moved.x - window.x, moved.y - window.y):
                return self.settle(window, moved, passes)
            window = moved
        return Tracked(window, self.passes_allowed())

    def camshift(self, probability: Plane, start: Window) -> Oriented:
        region = self.grow(self.track(probability, start).window, probability.shape)
        moments = self.moments(region.of(probability))
        if self.is_empty(moments):
            return self.no_box(region)
        axes = self.axes(moments)
        window = self.resize(self.centroid(region, moments), self.extent(axes), probability.shape)
        return self.box(window, axes)

    def __post_init__(self) -> None:
        """TR-PARAMS."""
        parameters.check_integer("max_iter", self.max_iter, 1)
        check_real("eps", self.eps, 0)

    def read(self, data: ArrayLike) -> Plane:
        """TR-INPUT: one channel, with no negative value."""
        image = as_image(data, "probability")
        if image.shape[2] != 1:
            raise InvalidInputError(f"probability must have 1 channel, not {image.shape[2]}")
        check_finite(image, "probability")
        if image.min() < 0:
            raise InvalidInputError("probability holds a negative value")
        return image[..., 0]

    def first_window(
        self, start: Window, shape: tuple[int, ...]
    ) -> tuple[Window, tuple[float, float]]:
        """TR-CLIP: the part inside the image, and its half-sizes; else the middle pixel, and 0."""
        rows, columns = shape
        x, y = max(start.x, 0), max(start.y, 0)
        width = min(start.x + start.width, columns) - x
        height = min(start.y + start.height, rows) - y
        if width <= 0 or height <= 0:
            return Window(columns // 2, rows // 2, 1, 1), (0, 0)
        return Window(x, y, width, height), (width / 2, height / 2)

    def moments(self, patch: Plane) -> Moments:
        """TR-MOMENTS: sums over the window, in pixel indices from its corner."""
        values = patch.astype(np.float64)
        y, x = (np.arange(size, dtype=np.float64) for size in patch.shape)
        by_column, by_row = values.sum(axis=0), values.sum(axis=1)
        mixed = (values * x).sum(axis=1) * y
        terms = by_row, by_column * x, by_row * y, by_column * x * x, mixed, by_row * y * y
        return Moments(*(float(term.sum()) for term in terms))

    def is_empty(self, moments: Moments) -> bool:
        """TR-EMPTY: a window with no mass stays where it is."""
        return moments.mass < LEAST_MASS

    def shift(self, window: Window, moments: Moments, half: tuple[float, float]) -> Window:
        """TR-SHIFT: by the centroid less half the size, a half rounded to the even number."""
        dx = round(moments.x / moments.mass - half[0])
        dy = round(moments.y / moments.mass - half[1])
        return window._replace(x=window.x + dx, y=window.y + dy)

    def clamp(self, window: Window, shape: tuple[int, ...]) -> Window:
        """TR-CLAMP: the window is pushed back inside the image, and keeps its size."""
        x = min(max(window.x, 0), shape[1] - window.width)
        y = min(max(window.y, 0), shape[0] - window.height)
        return window._replace(x=x, y=y)

    def has_settled(self, dx: int, dy: int) -> bool:
        """TR-STOP: after a move whose square is less than the rounded square of `eps`."""
        return dx * dx + dy * dy < round(float(self.eps) * float(self.eps))

    def settle(self, before: Window, after: Window, passes: int) -> Tracked:
        """TR-STOP, TR-COUNT: the last move is kept, and its pass is not counted."""
        return Tracked(after, passes)

    def passes_allowed(self) -> int:
        """TR-COUNT: at most `max_iter` passes."""
        return int(self.max_iter)

    def grow(self, window: Window, shape: tuple[int, ...]) -> Window:
        """TR-GROW: ten pixels a side. What the near edge cuts off is added on the far side."""
        x, y = max(window.x - MARGIN, 0), max(window.y - MARGIN, 0)
        width = min(window.width + 2 * MARGIN, shape[1] - x)
        return Window(x, y, width, min(window.height + 2 * MARGIN, shape[0] - y))

    def no_box(self, region: Window) -> Oriented:
        """TR-GROW: with no mass there, the grown window and a box of zeros."""
        return Oriented(region, (0.0, 0.0), (0.0, 0.0), 0.0)

    def covariance(self, moments: Moments) -> tuple[float, float, float]:
        """TR-AXES: the central moments over the mass."""
        # This order of operations is OpenCV's, so that even rounding noise tends to agree.
        inverse = 1 / moments.mass
        x, y = moments.x * inverse, moments.y * inverse
        xx, xy = moments.xx - moments.x * x, moments.xy - moments.x * y
        return xx * inverse, xy * inverse, (moments.yy - moments.y * y) * inverse

    def axes(self, moments: Moments) -> Axes:
        """TR-AXES: four standard deviations along the direction of most spread, and across it."""
        a, b, c = self.covariance(moments)
        theta = math.atan2(2 * b, a - c + math.sqrt(4 * b * b + (a - c) * (a - c)))
        cos, sin = math.cos(theta), math.sin(theta)
        along = 4 * math.sqrt(max(cos * cos * a + 2 * cos * sin * b + sin * sin * c, 0))
        across = 4 * math.sqrt(max(sin * sin * a - 2 * cos * sin * b + cos * cos * c, 0))
        if along < across:
            return Axes(across, along, math.pi / 2 - theta)
        return Axes(along, across, theta)

    def centroid(self, region: Window, moments: Moments) -> tuple[int, int]:
        """TR-RESIZE: the centroid in the image, rounded."""
        inverse = 1 / moments.mass
        return round(moments.x * inverse + region.x), round(moments.y * inverse + region.y)

    def extent(self, axes: Axes) -> tuple[int, int]:
        """TR-RESIZE: the longer of the two axes' shadows on each side, and two pixels more."""
        cos, sin = abs(math.cos(axes.theta)), abs(math.sin(axes.theta))
        width = max(round(axes.length * cos), round(axes.breadth * sin))
        height = max(round(axes.length * sin), round(axes.breadth * cos))
        return width + 2, height + 2

    def resize(
        self, centroid: tuple[int, int], extent: tuple[int, int], shape: tuple[int, ...]
    ) -> Window:
        """TR-RESIZE: about the centroid; shrunk at the far edges, and pushed in at the near."""
        (xc, yc), (rows, columns) = centroid, shape
        width, height = min(extent[0], 2 * (columns - xc)), min(extent[1], 2 * (rows - yc))
        x, y = max(xc - width // 2, 0), max(yc - height // 2, 0)
        return Window(x, y, min(width, columns - x), min(height, rows - y))

    def box(self, window: Window, axes: Axes) -> Oriented:
        """TR-BOX: centred on the new window, at 0 degrees when upright."""
        center = window.x + window.width / 2, window.y + window.height / 2
        angle = (90 + math.degrees(axes.theta)) % 180
        # An angle just short of 180 is upright too, and would be 180 as a float32.
        return Oriented(window, center, (axes.breadth, axes.length), angle * (angle < 180 - 2**-17))
