"""Mean shift on images: tracking, smoothing and segmentation. Everything here takes arrays."""

from .functions import (
    TargetTracker,
    back_project,
    camshift,
    filter_image,
    segment_image,
    smooth_image,
    track_target,
    track_window,
)

__all__ = [
    "TargetTracker",
    "back_project",
    "camshift",
    "filter_image",
    "segment_image",
    "smooth_image",
    "track_target",
    "track_window",
]
