"""Wrong variants of the kernel family. Each docstring is the sentence that reports print."""

from meanshift_reference import KernelMeanShift

from ... import calling_mistakes
from . import bandwidth, climbing, density, modes, snapping
from .catalogue import CATALOGUE

__all__ = ["CATALOGUE", "bandwidth", "climbing", "density", "modes", "snapping"]

calling_mistakes.add_to(CATALOGUE, KernelMeanShift, "KS")
