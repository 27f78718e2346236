"""Wrong variants of the operations on images. Importing a module adds its own to the catalogue."""

from . import filtering, projection, segmenting, target, windows
from .catalogue import CATALOGUE

__all__ = ["CATALOGUE", "filtering", "projection", "segmenting", "target", "windows"]
