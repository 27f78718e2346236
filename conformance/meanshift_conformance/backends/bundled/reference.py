"""The oracle."""

from importlib.metadata import version

from meanshift_reference import MeanShift, estimate_bandwidth

__all__ = ["MeanShift", "estimate_bandwidth"]
__version__ = version("meanshift-spec")
SPEC_NAME = "meanshift_reference"
SPEC_STREAM = "splitmix64"
