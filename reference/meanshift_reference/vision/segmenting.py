"""Segmentation after Comaniciu and Meer, one method a clause."""

import heapq
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .. import parameters
from ..arrays import Indices, Mask
from . import luv, regions
from .filtering import FilterRules, Progress, States
from .inputs import Image, Reals, white_of

Pairs = tuple[Indices, Indices]
BATCH = 1 << 18  # values handled at a time


class Segmentation(NamedTuple):
    """Each pixel's region, and each region's colour in L*u*v* (L* alone for a grey image)."""

    labels: Indices
    colors: Reals

    @property
    def image(self) -> Reals:
        """Each region in its colour, as sRGB from 0 to 1."""
        rgb = luv.luv_to_rgb(self.colors)
        return (rgb[:, 0] if rgb.shape[1] == 1 else rgb)[self.labels]


@dataclass(slots=True)
class Region:
    first: int  # regions are ordered as their first pixels are
    size: int
    color: list[float]
    neighbors: list[int]  # may repeat, and may name a region that has since been merged


@dataclass(frozen=True)
class SegmentRules:
    filtering: FilterRules
    min_size: int = 20

    def segment(self, image: Image, progress: Progress | None = None) -> Segmentation:
        modes = self.filtering.modes(in_strips(self.to_luv, image), progress)
        return self.regions(modes, *image.shape[:2])

    def regions(self, modes: States, rows: int, columns: int) -> Segmentation:
        pairs = self.adjacent(rows, columns)
        labels = self.number(self.merge_small(self.group(modes, pairs), modes, pairs))
        return Segmentation(labels.reshape(rows, columns), self.colors(labels, modes))

    def __post_init__(self) -> None:
        """IM-PARAMS."""
        parameters.check_integer("min_size", self.min_size, 1)

    def to_luv(self, image: Image) -> Reals:
        """IM-LUV: distances between colours are taken in L*u*v*."""
        return luv.linear_to_luv(luv.to_linear(np.divide(image, white_of(image), dtype=float)))

    def adjacent(self, rows: int, columns: int) -> Pairs:
        """IM-GROUP: pixels are adjacent when they share a side."""
        pixel = np.arange(rows * columns).reshape(rows, columns)
        first = np.concatenate([pixel[:, :-1].ravel(), pixel[:-1].ravel()])
        return first, np.concatenate([pixel[:, 1:].ravel(), pixel[1:].ravel()])

    def share_a_mode(self, gap: States) -> Mask:
        """IM-GROUP: within the spatial bandwidth, and an eighth of the range bandwidth."""
        near = (gap[:2] ** 2).sum(axis=0) <= float(self.filtering.spatial_bandwidth) ** 2
        alike = (gap[2:] ** 2).sum(axis=0) <= (float(self.filtering.range_bandwidth) / 8) ** 2
        return np.asarray(near & alike)

    def group(self, modes: States, pairs: Pairs) -> Indices:
        """IM-GROUP: a region is all that chains of adjacent pixels with a shared mode join."""
        first, second = pairs
        joined = np.empty(len(first), bool)
        for at in range(0, len(first), BATCH):
            some = slice(at, at + BATCH)
            joined[some] = self.share_a_mode(modes[:, first[some]] - modes[:, second[some]])
        return _in_order(regions.components(modes.shape[1], first[joined], second[joined]))

    def is_small(self, region: Region) -> bool:
        """IM-MERGE: a region of exactly `min_size` pixels stays."""
        return region.size < self.min_size

    def urgency(self, region: Region) -> tuple[int, int]:
        """IM-MERGE: the smallest region goes first, and of equals the earliest."""
        return region.size, region.first

    def unlikeness(self, small: Region, neighbor: Region) -> tuple[float, int]:
        """IM-MERGE: it joins the neighbour nearest in colour, and of equals the earliest."""
        return math.dist(small.color, neighbor.color), neighbor.first

    def absorb(self, host: Region, small: Region) -> None:
        """IM-MERGE: the union is one region, with the mean colour of all its pixels."""
        host.first, host.size = min(host.first, small.first), host.size + small.size
        share = small.size / host.size
        host.color = [h + share * (s - h) for h, s in zip(host.color, small.color, strict=True)]

    def host_of(self, small: Region, neighbors: dict[int, Region]) -> int:
        return min(neighbors, key=lambda number: self.unlikeness(small, neighbors[number]))

    def merge_small(self, labels: Indices, modes: States, pairs: Pairs) -> Indices:
        """IM-MERGE: one at a time, until no region is small or only one is left."""
        sizes, colors = np.bincount(labels).tolist(), self.colors(labels, modes).tolist()
        found = list(
            map(Region, range(len(sizes)), sizes, colors, regions.touching(labels, *pairs))
        )
        hosts = list(range(len(found)))
        queue = [(self.urgency(r), at) for at, r in enumerate(found) if self.is_small(r)]
        heapq.heapify(queue)
        while queue:
            urgency, at = heapq.heappop(queue)
            small = found[at]
            if hosts[at] != at or urgency != self.urgency(small):
                continue
            around = {_root(hosts, number) for number in small.neighbors} - {at}
            if around:
                hosts[at] = self.host_of(small, {number: found[number] for number in around})
                host = found[hosts[at]]
                self.absorb(host, small)
                if self.is_small(host):
                    host.neighbors += around
                    heapq.heappush(queue, (self.urgency(host), hosts[at]))
        return regions.flattened(np.array(hosts))[labels]

    def number(self, labels: Indices) -> Indices:
        """IM-LABELS: from 0, in the order of each region's first pixel, row by row."""
        return _in_order(labels)

    def colors(self, labels: Indices, modes: States) -> Reals:
        """IM-COLORS: the mean of the colours of its pixels' modes."""
        sums = np.stack([np.bincount(labels, channel) for channel in modes[2:]], axis=1)
        return np.asarray(sums / np.bincount(labels)[:, None])


def in_strips(convert: Callable[[Image], Reals], image: Image) -> Reals:
    """A conversion of single pixels, with no copy of the whole image for each of its steps."""
    strips = np.array_split(image, min(image.size // BATCH + 1, len(image)))
    return np.concatenate([convert(strip) for strip in strips])


def _in_order(labels: Indices) -> Indices:
    _, firsts, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[inverse]


def _root(hosts: list[int], number: int) -> int:
    while hosts[number] != number:
        hosts[number] = hosts[hosts[number]]
        number = hosts[number]
    return number
