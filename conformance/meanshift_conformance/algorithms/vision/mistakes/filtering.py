"""Mistakes in filtering an image."""

import numpy as np
from numpy.typing import ArrayLike

from meanshift_reference.arrays import Mask
from meanshift_reference.vision.filtering import FilterRules, Progress, States
from meanshift_reference.vision.inputs import Image, Reals
from meanshift_reference.vision.neighborhoods import Neighborhoods, Values
from meanshift_reference.vision.profiles import OpenCVFilterRules

from .catalogue import CATALOGUE


@CATALOGUE.add("vision-filtered-in-place", "IM-START")
class FilteredInPlace(FilterRules):
    """Each result is written into the image that later pixels read."""

    def climb(self, around: Neighborhoods, starts: States) -> States:
        modes = starts.copy()
        for at, (x, y) in enumerate(starts[:2].T.astype(int)):
            modes[:, [at]] = super().climb(around, starts[:, [at]])
            around.planes[:, y * around.shape[1] + x] = modes[2:, at]
        return modes


@CATALOGUE.add("vision-square-window", "IM-WINDOW", defensible=True)
class SquareWindow(FilterRules):
    """The window is a square, where the standard profile has a disc."""

    def is_near(self, column: Values, row: Values, x: Values, y: Values) -> Mask:
        return np.asarray(np.maximum(abs(column - x), abs(row - y)) <= self.spatial_bandwidth)


@CATALOGUE.add("vision-open-disc", "IM-WINDOW", defensible=True)
class OpenDisc(FilterRules):
    """The test of position uses < where it needs <=."""

    def is_near(self, column: Values, row: Values, x: Values, y: Values) -> Mask:
        return np.asarray((column - x) ** 2 + (row - y) ** 2 < self.spatial_bandwidth**2)


@CATALOGUE.add("vision-border-repeated", "IM-WINDOW", defensible=True)
class BorderRepeated(FilterRules):
    """The border pixels are repeated outside the image, where the window must be cut."""

    def modes(self, image: Image, progress: Progress | None = None) -> States:
        pad = min(self.reach(), 8)
        padded = np.pad(image, [(pad, pad), (pad, pad), (0, 0)], "edge")
        modes = super().modes(padded).reshape(-1, *padded.shape[:2])
        inner = modes[:, pad : pad + image.shape[0], pad : pad + image.shape[1]]
        return inner.reshape(len(modes), -1)


@CATALOGUE.add("vision-opencv-disc", "IM-WINDOW", profile="opencv")
class OpenCVDisc(OpenCVFilterRules):
    """The window is a disc, where OpenCV has a square."""

    def is_near(self, column: Values, row: Values, x: Values, y: Values) -> Mask:
        return np.asarray((column - x) ** 2 + (row - y) ** 2 <= float(self.radius()) ** 2)


@CATALOGUE.add("vision-opencv-truncated-radius", "IM-WINDOW", profile="opencv")
class OpenCVTruncatedRadius(OpenCVFilterRules):
    """The spatial bandwidth is truncated, where each side of the square must be rounded."""

    def radius(self) -> np.float32:
        return np.float32(np.floor(super().radius()))


@CATALOGUE.add("vision-open-range", "IM-RANGE", defensible=True)
class OpenRange(FilterRules):
    """The test of colour uses < where it needs <=."""

    def is_alike(self, squared: Values) -> Mask:
        return squared < self.range_bandwidth**2


@CATALOGUE.add("vision-range-not-squared", "IM-RANGE")
class RangeNotSquared(FilterRules):
    """The squared distance in colour is compared with the bandwidth itself."""

    def is_alike(self, squared: Values) -> Mask:
        return squared <= self.range_bandwidth


@CATALOGUE.add("vision-opencv-unrounded-range", "IM-RANGE", profile="opencv")
class OpenCVUnroundedRange(OpenCVFilterRules):
    """The square of the range bandwidth is not rounded."""

    def is_alike(self, squared: Values) -> Mask:
        return squared <= self.range_bandwidth**2


@CATALOGUE.add("vision-whole-positions", "IM-MOVE", defensible=True)
class WholePositions(FilterRules):
    """The position is rounded to a pixel after each move."""

    def mean(self, sums: Reals, counts: Reals) -> States:
        means = super().mean(sums, counts)
        return np.vstack([np.rint(means[:2]), means[2:]])


@CATALOGUE.add("vision-opencv-truncated-mean", "IM-MOVE", profile="opencv")
class OpenCVTruncatedMean(OpenCVFilterRules):
    """The mean is taken by integer division."""

    def mean(self, sums: Reals, counts: Reals) -> States:
        return sums // counts


@CATALOGUE.add("vision-opencv-mean-half-up", "IM-MOVE", profile="opencv")
class OpenCVMeanHalfUp(OpenCVFilterRules):
    """A mean of exactly a half is rounded up, and not to the even number."""

    def mean(self, sums: Reals, counts: Reals) -> States:
        return np.floor(sums * (1 / counts) + 0.5)


@CATALOGUE.add("vision-stop-ignores-color", "IM-STOP")
class StopIgnoresColor(FilterRules):
    """The stop test looks only at the move in position."""

    def has_converged(self, move: States) -> Mask:
        return super().has_converged(np.vstack([move[:2], np.zeros_like(move[2:])]))


@CATALOGUE.add("vision-stop-in-pixels", "IM-STOP", defensible=True)
class StopInPixels(FilterRules):
    """The move is measured in pixels and levels, and not in bandwidths."""

    def has_converged(self, move: States) -> Mask:
        return np.asarray((move**2).sum(axis=0) < self.tolerance() ** 2)


@CATALOGUE.add("vision-opencv-climbs-in-place", "IM-STOP", profile="opencv")
class OpenCVClimbsInPlace(OpenCVFilterRules):
    """A pixel whose position stays goes on climbing while its colour changes."""

    def has_converged(self, move: States) -> Mask:
        size = np.abs(move[:2]).sum(axis=0) + (move[2:] ** 2).sum(axis=0)
        return np.asarray(size <= self.tolerance())


@CATALOGUE.add("vision-one-move-more", "IM-LIMIT")
class OneMoveMore(FilterRules):
    """A pixel may make max_iter + 1 moves."""

    def moves_allowed(self) -> int:
        return super().moves_allowed() + 1


@CATALOGUE.add("vision-color-under-the-mode", "IM-OUTPUT")
class ColorUnderTheMode(FilterRules):
    """A pixel takes the input's colour at its mode's position, and not the mode's colour."""

    def paint(self, image: Image, modes: States) -> Image:
        x, y = np.rint(modes[:2]).astype(int)
        return np.asarray(image[y, x].reshape(image.shape))


@CATALOGUE.add("vision-zero-bandwidth-accepted", "IM-PARAMS")
class ZeroBandwidthAccepted(FilterRules):
    """A bandwidth of 0 or less is accepted, where it must be refused."""

    def __post_init__(self) -> None:
        pass


@CATALOGUE.add("vision-nan-taken-as-black", "IM-INPUT")
class NanTakenAsBlack(FilterRules):
    """A pixel that is not finite is taken as 0, where it must be refused."""

    def read(self, data: ArrayLike) -> Image:
        return super().read(np.nan_to_num(np.asarray(data), posinf=0, neginf=0))


@CATALOGUE.add("vision-input-overwritten", "IM-DETERMINISM")
class InputOverwritten(FilterRules):
    """The result is also written over the caller's image."""

    def paint(self, image: Image, modes: States) -> Image:
        image[:] = result = super().paint(image, modes)
        return result
