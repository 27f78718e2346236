"""Wrong variants of the operations on images. Importing a module adds its own to the catalogue."""

from . import contours, filtering, projection, segmenting, target, windows
from .catalogue import CATALOGUE

__all__ = ["CATALOGUE", "contours", "filtering", "projection", "segmenting", "target", "windows"]
