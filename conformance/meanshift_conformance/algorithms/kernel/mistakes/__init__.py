"""Wrong variants of the kernel family. Each docstring is the sentence that reports print."""

from . import accord, bandwidth, climbing, density, modes
from .catalogue import CATALOGUE

__all__ = ["CATALOGUE", "accord", "bandwidth", "climbing", "density", "modes"]
