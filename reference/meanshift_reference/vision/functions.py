"""The public functions: thin shells over the rules."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ..choices.profile import ProfileLike, load_profile
from ..errors import DimensionMismatchError, EmptyInputError
from ..fast.filtering import quickened
from . import luv
from .filtering import FilterRules, Progress
from .inputs import Image, Plane, Reals, as_box, as_picture, as_window
from .profiles import Rulebook, rulebook
from .segmenting import Segmentation, SegmentRules, in_strips
from .target import Ellipse, Sighting, TargetRules
from .windows import Oriented, Tracked


def back_project(
    image: ArrayLike,
    histogram: ArrayLike,
    ranges: ArrayLike,
    scale: float = 1.0,
    profile: ProfileLike | Rulebook = "standard",
) -> Plane:
    """Each pixel's entry in the histogram, as `cv2.calcBackProject` gives it.

    `histogram` has an axis for each channel, and `ranges` a low and a high end for each.
    """
    return _rules(profile).projection(scale).project(image, histogram, ranges)


def track_window(
    probability: ArrayLike,
    window: ArrayLike,
    max_iter: int = 10,
    eps: float = 1.0,
    profile: ProfileLike | Rulebook = "standard",
) -> Tracked:
    """Move the window (x, y, width, height) to the mass near it, as `cv2.meanShift` does."""
    rules = _rules(profile).windows(max_iter, eps)
    return rules.track(rules.read(probability), as_window(window))


def camshift(
    probability: ArrayLike,
    window: ArrayLike,
    max_iter: int = 10,
    eps: float = 1.0,
    profile: ProfileLike | Rulebook = "standard",
) -> Oriented:
    """Move the window, then fit its size and a rotated box to the mass, as `cv2.CamShift` does."""
    rules = _rules(profile).windows(max_iter, eps)
    return rules.camshift(rules.read(probability), as_window(window))


class TargetTracker:
    """Follows what lies in the box (x, y, width, height) of a grey or RGB frame, by its colours."""

    def __init__(
        self,
        frame: ArrayLike,
        box: ArrayLike,
        bins: int = TargetRules.bins,
        max_iter: int = TargetRules.max_iter,
        eps: float = TargetRules.eps,
        adapt_scale: bool = TargetRules.adapt_scale,
        min_similarity: float = TargetRules.min_similarity,
        profile: ProfileLike | Rulebook = "standard",
    ) -> None:
        self.rules = _rules(profile).target(bins, max_iter, eps, adapt_scale, min_similarity)
        first, start = as_picture(frame, "frame"), as_box(box)
        self.shape = first.shape
        self.model = self.rules.model(first, start)
        self.ellipse = Ellipse.inside(start)

    def update(self, frame: ArrayLike) -> Sighting:
        """Find the target in the next frame."""
        image = as_picture(frame, "frame")
        if image.shape != self.shape:
            raise DimensionMismatchError(
                f"a frame has the shape {image.shape}, where the first had {self.shape}"
            )
        self.ellipse, sighting = self.rules.follow(image, self.model, self.ellipse)
        return sighting


def track_target(
    frames: Iterable[ArrayLike],
    box: ArrayLike,
    bins: int = TargetRules.bins,
    max_iter: int = TargetRules.max_iter,
    eps: float = TargetRules.eps,
    adapt_scale: bool = TargetRules.adapt_scale,
    min_similarity: float = TargetRules.min_similarity,
    profile: ProfileLike | Rulebook = "standard",
) -> list[Sighting]:
    """A sighting for each frame after the first. Frames are read one at a time."""
    later = iter(frames)
    first = next(later, None)
    if first is None:
        raise EmptyInputError("there are no frames")
    tracker = TargetTracker(first, box, bins, max_iter, eps, adapt_scale, min_similarity, profile)
    return [tracker.update(frame) for frame in later]


def filter_image(
    image: ArrayLike,
    spatial_bandwidth: float = 8,
    range_bandwidth: float = 20,
    max_iter: int | None = None,
    eps: float | None = None,
    profile: ProfileLike | Rulebook = "standard",
    progress: Progress | None = None,
) -> Image:
    """Smooth an image and keep its edges. `range_bandwidth` is in the image's own units.

    The result has the image's shape and units, as float64. With `profile="opencv"` it is the uint8
    image of `cv2.pyrMeanShiftFiltering` at level 0. `progress` is told the fraction done.
    """
    rules = _rules(profile).filtering(spatial_bandwidth, range_bandwidth, max_iter, eps)
    return rules.filter(rules.read(image), progress).reshape(np.shape(image))


def segment_image(
    image: ArrayLike,
    spatial_bandwidth: float = 8,
    range_bandwidth: float = 7,
    min_size: int = SegmentRules.min_size,
    max_iter: int | None = None,
    eps: float | None = None,
    profile: ProfileLike | Rulebook = "standard",
    progress: Progress | None = None,
) -> Segmentation:
    """Split a grey or sRGB image into regions. `range_bandwidth` is in units of L*u*v*.

    White is 1 in a float image, 65535 in a uint16 one, and 255 in any other.
    """
    chosen = _rules(profile)
    filtering = chosen.segment_filtering(spatial_bandwidth, range_bandwidth, max_iter, eps)
    return chosen.segmenting(filtering, min_size).segment(as_picture(image), progress)


def smooth_image(
    image: ArrayLike,
    spatial_bandwidth: float = 8,
    range_bandwidth: float = 7,
    progress: Progress | None = None,
) -> Reals:
    """The first stage of `segment_image`: the image filtered in L*u*v*, as sRGB from 0 to 1."""
    filtering = FilterRules(spatial_bandwidth, range_bandwidth)
    colors = in_strips(SegmentRules(filtering).to_luv, as_picture(image))
    return in_strips(luv.luv_to_rgb, filtering.filter(colors, progress)).reshape(np.shape(image))


def _rules(profile: ProfileLike | Rulebook) -> Rulebook:
    if isinstance(profile, Rulebook):
        return profile
    return quickened(rulebook(load_profile(profile).vision))
