"""Wrong variants of the kernel family. Each docstring is the sentence that reports print."""

from . import bandwidth, climbing, density, modes, snapping
from .catalogue import CATALOGUE

__all__ = ["CATALOGUE", "bandwidth", "climbing", "density", "modes", "snapping"]
