"""The oracle."""

from importlib.metadata import version

from meanshift_reference import (
    KernelMeanShift,
    KMeans,
    MeanShift,
    clear_global_seed,
    estimate_bandwidth,
    mode_hierarchy,
    select_bandwidth,
    set_global_seed,
)
from meanshift_reference.vision import (
    back_project,
    camshift,
    filter_image,
    segment_image,
    track_target,
    track_window,
)

__all__ = [
    "KMeans",
    "KernelMeanShift",
    "MeanShift",
    "back_project",
    "camshift",
    "clear_global_seed",
    "estimate_bandwidth",
    "filter_image",
    "mode_hierarchy",
    "segment_image",
    "select_bandwidth",
    "set_global_seed",
    "track_target",
    "track_window",
]
__version__ = version("meanshift-spec")
SPEC_NAME = "meanshift_reference"
SPEC_STREAM = "splitmix64"
