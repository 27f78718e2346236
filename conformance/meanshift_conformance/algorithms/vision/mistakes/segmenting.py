"""Mistakes in segmentation."""

import numpy as np

from meanshift_reference.arrays import Indices, Mask
from meanshift_reference.vision import luv
from meanshift_reference.vision.filtering import States
from meanshift_reference.vision.inputs import Image, Reals
from meanshift_reference.vision.segmenting import Pairs, Region, SegmentRules

from .catalogue import CATALOGUE


@CATALOGUE.add("vision-segments-in-rgb", "IM-LUV")
class SegmentsInRgb(SegmentRules):
    """The image is filtered as it is, without conversion to L*u*v*."""

    def to_luv(self, image: Image) -> Reals:
        return image.astype(np.float64)


@CATALOGUE.add("vision-gamma-ignored", "IM-LUV")
class GammaIgnored(SegmentRules):
    """The sRGB values are taken as linear."""

    def to_luv(self, image: Image) -> Reals:
        return luv.linear_to_luv(image / 255)


@CATALOGUE.add("vision-blue-first", "IM-LUV")
class BlueFirst(SegmentRules):
    """The channels are read as blue, green and red."""

    def to_luv(self, image: Image) -> Reals:
        return super().to_luv(image[..., ::-1])


@CATALOGUE.add("vision-corners-adjacent", "IM-GROUP", defensible=True)
class CornersAdjacent(SegmentRules):
    """Pixels that share only a corner count as adjacent."""

    def adjacent(self, rows: int, columns: int) -> Pairs:
        pixel = np.arange(rows * columns).reshape(rows, columns)
        first, second = super().adjacent(rows, columns)
        upper, lower = (pixel[:-1, :-1], pixel[:-1, 1:]), (pixel[1:, 1:], pixel[1:, :-1])
        return np.append(first, upper), np.append(second, lower)


@CATALOGUE.add("vision-grouped-at-full-range", "IM-GROUP", defensible=True)
class GroupedAtFullRange(SegmentRules):
    """Modes a whole range bandwidth apart are joined, and not only those within an eighth."""

    def share_a_mode(self, gap: States) -> Mask:
        return super().share_a_mode(np.vstack([gap[:2], gap[2:] / 8]))


@CATALOGUE.add("vision-grouped-by-color-alone", "IM-GROUP", defensible=True)
class GroupedByColorAlone(SegmentRules):
    """Adjacent pixels are joined however far apart their modes lie."""

    def share_a_mode(self, gap: States) -> Mask:
        return super().share_a_mode(np.vstack([gap[:2] * 0, gap[2:]]))


@CATALOGUE.add("vision-min-size-merged", "IM-MERGE", defensible=True)
class MinSizeMerged(SegmentRules):
    """A region of exactly min_size pixels is merged too."""

    def is_small(self, region: Region) -> bool:
        return region.size <= self.min_size


@CATALOGUE.add("vision-merged-in-reading-order", "IM-MERGE", defensible=True)
class MergedInReadingOrder(SegmentRules):
    """Small regions are merged in the order of their first pixels, and not smallest first."""

    def urgency(self, region: Region) -> tuple[int, int]:
        return region.first, region.size


@CATALOGUE.add("vision-largest-neighbor", "IM-MERGE", defensible=True)
class LargestNeighbor(SegmentRules):
    """A small region joins its largest neighbour, and not the one nearest in colour."""

    def unlikeness(self, small: Region, neighbor: Region) -> tuple[float, int]:
        return -neighbor.size, neighbor.first


@CATALOGUE.add("vision-host-keeps-color", "IM-MERGE")
class HostKeepsColor(SegmentRules):
    """A region's colour is not brought up to date when it absorbs another."""

    def absorb(self, host: Region, small: Region) -> None:
        color = host.color
        super().absorb(host, small)
        host.color = color


@CATALOGUE.add("vision-numbered-by-size", "IM-LABELS", defensible=True)
class NumberedBySize(SegmentRules):
    """Regions are numbered largest first."""

    def number(self, labels: Indices) -> Indices:
        labels = super().number(labels)
        return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


@CATALOGUE.add("vision-color-of-first-pixel", "IM-COLORS")
class ColorOfFirstPixel(SegmentRules):
    """A region takes the colour of its first pixel's mode, and not the mean."""

    def colors(self, labels: Indices, modes: States) -> Reals:
        return modes[2:, np.unique(labels, return_index=True)[1]].T
