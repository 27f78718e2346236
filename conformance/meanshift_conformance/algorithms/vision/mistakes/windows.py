"""Mistakes in moving a window, and in CamShift."""

import math

import numpy as np
from numpy.typing import ArrayLike

from meanshift_reference.vision.inputs import Plane, Window
from meanshift_reference.vision.profiles import OpenCVWindowRules
from meanshift_reference.vision.windows import MARGIN, Axes, Moments, Oriented, Tracked, WindowRules

from .catalogue import CATALOGUE

Half = tuple[float, float]
Shape = tuple[int, ...]


@CATALOGUE.add("vision-opencv-no-passes", "TR-PARAMS", profile="opencv")
class OpenCVNoPasses(OpenCVWindowRules):
    """A max_iter below 1 gives no pass, where it must be raised to 1."""

    def passes_allowed(self) -> int:
        return max(self.max_iter, 0)


@CATALOGUE.add("vision-window-slid-inside", "TR-CLIP")
class WindowSlidInside(WindowRules):
    """A window across the border is slid inside, where it must be cut."""

    def first_window(self, start: Window, shape: Shape) -> tuple[Window, Half]:
        fitting = Window(*start[:2], min(start.width, shape[1]), min(start.height, shape[0]))
        return super().first_window(self.clamp(fitting, shape), shape)


@CATALOGUE.add("vision-uncut-half-size", "TR-CLIP")
class UncutHalfSize(WindowRules):
    """The shift uses half the size of the window as given, and not as cut to the image."""

    def first_window(self, start: Window, shape: Shape) -> tuple[Window, Half]:
        return super().first_window(start, shape)[0], (start.width / 2, start.height / 2)


@CATALOGUE.add("vision-binary-mass", "TR-MOMENTS")
class BinaryMass(WindowRules):
    """Every pixel that is not 0 has the same weight."""

    def moments(self, patch: Plane) -> Moments:
        return super().moments(patch > 0)


@CATALOGUE.add("vision-faint-mass-is-empty", "TR-EMPTY")
class FaintMassIsEmpty(WindowRules):
    """A window whose mass is below 1 counts as empty."""

    def is_empty(self, moments: Moments) -> bool:
        return moments.mass < 1


@CATALOGUE.add("vision-true-window-middle", "TR-SHIFT", defensible=True)
class TrueWindowMiddle(WindowRules):
    """The shift is measured from (size - 1) / 2, where it must be from size / 2."""

    def shift(self, window: Window, moments: Moments, half: Half) -> Window:
        return super().shift(window, moments, ((window.width - 1) / 2, (window.height - 1) / 2))


@CATALOGUE.add("vision-integer-half-size", "TR-SHIFT")
class IntegerHalfSize(WindowRules):
    """Half the window's size is taken by integer division."""

    def shift(self, window: Window, moments: Moments, half: Half) -> Window:
        return super().shift(window, moments, (half[0] // 1, half[1] // 1))


@CATALOGUE.add("vision-shift-half-away", "TR-SHIFT", defensible=True)
class ShiftHalfAway(WindowRules):
    """A shift of exactly a half is rounded away from zero, and not to the even number."""

    def shift(self, window: Window, moments: Moments, half: Half) -> Window:
        shifts = np.divide((moments.x, moments.y), moments.mass) - half
        dx, dy = map(int, shifts + np.copysign(0.5, shifts))
        return window._replace(x=window.x + dx, y=window.y + dy)


@CATALOGUE.add("vision-truncated-shift", "TR-SHIFT")
class TruncatedShift(WindowRules):
    """The shift is truncated, where it must be rounded."""

    def shift(self, window: Window, moments: Moments, half: Half) -> Window:
        dx, dy = map(int, np.divide((moments.x, moments.y), moments.mass) - half)
        return window._replace(x=window.x + dx, y=window.y + dy)


@CATALOGUE.add("vision-window-cut-at-border", "TR-CLAMP")
class WindowCutAtBorder(WindowRules):
    """A window that moves across the border is cut, where it must be pushed back."""

    def clamp(self, window: Window, shape: Shape) -> Window:
        return self.first_window(window, shape)[0]


@CATALOGUE.add("vision-settles-at-eps", "TR-STOP", defensible=True)
class SettlesAtEps(WindowRules):
    """The stop test uses <= where it needs <."""

    def has_settled(self, dx: int, dy: int) -> bool:
        return dx * dx + dy * dy <= round(self.eps**2)


@CATALOGUE.add("vision-unrounded-eps", "TR-STOP")
class UnroundedEps(WindowRules):
    """The square of eps is not rounded."""

    def has_settled(self, dx: int, dy: int) -> bool:
        return dx * dx + dy * dy < max(self.eps, 0) ** 2


@CATALOGUE.add("vision-last-shift-dropped", "TR-STOP")
class LastShiftDropped(WindowRules):
    """The move that meets the stop test is thrown away."""

    def settle(self, before: Window, after: Window, passes: int) -> Tracked:
        return Tracked(before, passes)


@CATALOGUE.add("vision-last-pass-counted", "TR-COUNT", defensible=True)
class LastPassCounted(WindowRules):
    """The pass that meets the stop test is counted."""

    def settle(self, before: Window, after: Window, passes: int) -> Tracked:
        return Tracked(after, passes + 1)


@CATALOGUE.add("vision-one-pass-more", "TR-COUNT")
class OnePassMore(WindowRules):
    """The window may make max_iter + 1 passes."""

    def passes_allowed(self) -> int:
        return super().passes_allowed() + 1


@CATALOGUE.add("vision-window-not-grown", "TR-GROW")
class WindowNotGrown(WindowRules):
    """CamShift measures the window itself, without growing it first."""

    def grow(self, window: Window, shape: Shape) -> Window:
        return window


@CATALOGUE.add("vision-grown-evenly", "TR-GROW")
class GrownEvenly(WindowRules):
    """The grown window is cut at the near edge, and gains nothing on the far side."""

    def grow(self, window: Window, shape: Shape) -> Window:
        x, y, width, height = window
        grown = Window(x - MARGIN, y - MARGIN, width + 2 * MARGIN, height + 2 * MARGIN)
        return self.first_window(grown, shape)[0]


@CATALOGUE.add("vision-half-axes", "TR-AXES")
class HalfAxes(WindowRules):
    """The axes are two standard deviations long, and not four."""

    def axes(self, moments: Moments) -> Axes:
        length, breadth, theta = super().axes(moments)
        return Axes(length / 2, breadth / 2, theta)


@CATALOGUE.add("vision-mirrored-angle", "TR-AXES")
class MirroredAngle(WindowRules):
    """The angle is taken as if y pointed up."""

    def covariance(self, moments: Moments) -> tuple[float, float, float]:
        a, b, c = super().covariance(moments)
        return a, -b, c


@CATALOGUE.add("vision-truncated-centroid", "TR-RESIZE")
class TruncatedCentroid(WindowRules):
    """The centroid is truncated, where it must be rounded."""

    def centroid(self, region: Window, moments: Moments) -> tuple[int, int]:
        return region.x + int(moments.x / moments.mass), region.y + int(moments.y / moments.mass)


@CATALOGUE.add("vision-bounding-extent", "TR-RESIZE")
class BoundingExtent(WindowRules):
    """The next window adds the two axes' shadows, where it must take the longer."""

    def extent(self, axes: Axes) -> tuple[int, int]:
        length, breadth, theta = axes
        cos, sin = abs(math.cos(theta)), abs(math.sin(theta))
        return round(length * cos + breadth * sin) + 2, round(length * sin + breadth * cos) + 2


@CATALOGUE.add("vision-far-edge-only-cut", "TR-RESIZE")
class FarEdgeOnlyCut(WindowRules):
    """At the right and bottom edges the next window is cut, but not shrunk about the centroid."""

    def resize(self, centroid: tuple[int, int], extent: tuple[int, int], shape: Shape) -> Window:
        x, y = (max(at - size // 2, 0) for at, size in zip(centroid, extent, strict=True))
        return self.first_window(Window(x, y, *extent), shape)[0]


@CATALOGUE.add("vision-length-first", "TR-BOX", defensible=True)
class LengthFirst(WindowRules):
    """The box's size is given as length and breadth, and not the other way round."""

    def box(self, window: Window, axes: Axes) -> Oriented:
        return super().box(window, axes)._replace(size=(axes.length, axes.breadth))


@CATALOGUE.add("vision-angle-from-x-axis", "TR-BOX", defensible=True)
class AngleFromXAxis(WindowRules):
    """The angle is 0 for a level box, where it must be 0 for an upright one."""

    def box(self, window: Window, axes: Axes) -> Oriented:
        return super().box(window, axes._replace(theta=axes.theta - math.pi / 2))


@CATALOGUE.add("vision-limits-clamped", "TR-PARAMS")
class LimitsClamped(WindowRules):
    """A max_iter below 1 or a negative eps is accepted, where it must be refused."""

    def __post_init__(self) -> None:
        pass


@CATALOGUE.add("vision-negative-mass-dropped", "TR-INPUT")
class NegativeMassDropped(WindowRules):
    """A negative probability is taken as 0, where it must be refused."""

    def read(self, data: ArrayLike) -> Plane:
        return super().read(np.maximum(data, 0))


@CATALOGUE.add("vision-probability-erased", "TR-DETERMINISM")
class ProbabilityErased(WindowRules):
    """The caller's probability image is used as scratch space."""

    def track(self, probability: Plane, start: Window) -> Tracked:
        tracked = super().track(probability, start)
        probability[:] = 0
        return tracked
