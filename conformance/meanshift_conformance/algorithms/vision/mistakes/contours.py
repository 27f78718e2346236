"""A mistake of OpenCV's own, whose `moments` takes either an image or a list of points."""

import numpy as np

from meanshift_reference.vision.inputs import Plane, Window
from meanshift_reference.vision.windows import Axes, Moments, Oriented, WindowRules

from .catalogue import CATALOGUE


@CATALOGUE.add("vision-two-columns-as-polygon", "TR-MOMENTS")
class TwoColumnsAsPolygon(WindowRules):
    """An unbroken block of floats two columns wide is read as the corners of a polygon."""

    def box(self, window: Window, axes: Axes) -> Oriented:
        # Stored as OpenCV stores it, so that its answers can be recognised to the last bit.
        breadth, length, angle = np.array(
            [axes.breadth, axes.length, 90 + np.degrees(axes.theta)], np.float32
        ).tolist()
        return super().box(window, axes)._replace(size=(breadth, length), angle=angle % 180)

    def moments(self, patch: Plane) -> Moments:
        if patch.dtype != np.float32 or patch.shape[1] != 2 or not patch.flags.c_contiguous:
            return super().moments(patch)
        x, y = patch.astype(np.float64).T
        s, t = np.roll(x, 1), np.roll(y, 1)
        cross = s * y - x * t
        if abs(cross.sum()) <= np.finfo(np.float32).eps:
            return Moments(0, 0, 0, 0, 0, 0)
        by_green = (
            1 / 2,
            (s + x) / 6,
            (t + y) / 6,
            (s * s + s * x + x * x) / 12,
            (s * (2 * t + y) + x * (t + 2 * y)) / 24,
            (t * t + t * y + y * y) / 12,
        )
        return Moments(*(float((cross * f).sum() * np.sign(cross.sum())) for f in by_green))
