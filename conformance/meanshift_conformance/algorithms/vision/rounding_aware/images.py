"""Filtering and segmentation, one pixel at a time, watching each yes-or-no decision."""

import contextlib
import math
from dataclasses import dataclass

import numpy as np

from meanshift_reference.arrays import Mask
from meanshift_reference.vision.filtering import FilterRules, States
from meanshift_reference.vision.inputs import Image, Reals, as_picture
from meanshift_reference.vision.profiles import PROFILES
from meanshift_reference.vision.segmenting import Region, SegmentRules

from ....judging.operations import Question
from ....judging.rounding import ROUNDOFF, InconclusiveError
from ....registry.profiles import legacy_name
from ..messages import FilterInput, SegmentInput, as_pixels
from .base import Worked, require

LUV_ERROR = 2**15  # in roundoffs: u* and v* are 1300 times a difference of quotients


@dataclass(frozen=True)
class Space:
    """Position or colour: each pixel's coordinates, which may themselves be off by `noise`."""

    values: Reals
    u: float
    noise: float = 0

    def mean_error(self, count: int) -> float:
        """None for the mean of one or two short numbers."""
        if count <= 2 and not self.noise and self.is_short(self.values):
            return 0
        largest = math.hypot(*np.abs(self.values).max(axis=0))
        return 2 * (count + 3) * self.u * largest + 2 * self.noise

    def is_short(self, numbers: Reals | float) -> bool:
        """Whether squared distances among such numbers, and their halves, are exact."""
        grain, most = (2**8, 2**12) if self.u < 2**-50 else (2, 2**8)
        return bool(np.all((np.mod(numbers * grain, 1) == 0) & (np.abs(numbers) <= most)))

    def within(self, gaps: Reals, radius: float, error: float) -> tuple[Mask, Mask]:
        """The gaps that are surely no longer than the radius, and those that may be."""
        squared, limit = (gaps**2).sum(axis=1), radius**2
        bound = 2 * np.sqrt(squared) * error + error**2
        if error or not self.is_short(radius):
            bound += 2 * (gaps.shape[1] + 4) * self.u * np.maximum(squared, limit)
        return squared + bound <= limit, squared - bound <= limit


class Climber:
    def __init__(self, image: Image, rules: FilterRules, u: float, noise: float = 0) -> None:
        positions = np.argwhere(np.ones(image.shape[:2]))[:, ::-1].astype(np.float64)
        colors = image.reshape(len(positions), -1).astype(np.float64)
        self.spaces = Space(positions, u), Space(colors, u, noise)
        self.radii, self.rules, self.u = (rules.spatial_bandwidth, rules.range_bandwidth), rules, u

    def mode(self, pixel: int) -> tuple[Reals, list[float]]:
        """Its position and colour, and a bound on the error of each."""
        state = [space.values[pixel] for space in self.spaces]
        errors = [space.mean_error(1) for space in self.spaces]
        for moves in range(1, self.rules.moves_allowed() + 1):
            parts = zip(self.spaces, state, self.radii, errors, strict=True)
            surely, maybe = np.all([s.within(s.values - at, r, e) for s, at, r, e in parts], axis=0)
            require((surely == maybe).all(), "a pixel on the rim of a window")
            if not surely.any():
                break
            means = [space.values[surely].mean(axis=0) for space in self.spaces]
            new_errors = [space.mean_error(int(surely.sum())) for space in self.spaces]
            shift = math.hypot(*np.divide(list(map(math.dist, state, means)), self.radii))
            slack = (np.add(errors, new_errors) / self.radii).sum() + 16 * self.u * shift
            clear = abs(shift - self.rules.tolerance()) > slack
            require(clear or moves == self.rules.moves_allowed(), "whether a move is the last")
            state, errors = means, new_errors
            if shift < self.rules.tolerance():
                break
        return np.concatenate(state), errors


def work_filter(question: Question[FilterInput]) -> Worked:
    given = question.input
    settings = given.spatial_bandwidth, given.range_bandwidth, given.max_iter, given.eps
    rules = PROFILES[legacy_name("vision", question.profile)].filtering(*settings)
    image = rules.read(as_pixels(given.image, given.dtype))
    if legacy_name("vision", question.profile) == "opencv":  # which leaves nothing to rounding
        return Worked({"image": rules.filter(image).tolist()}, {"image": 0})
    climber = Climber(image, rules, ROUNDOFF[question.precision])
    colors, bounds = image.astype(np.float64), np.full((*image.shape[:2], 1), math.inf)
    for pixel, at in enumerate(np.ndindex(image.shape[:2])):
        with contextlib.suppress(InconclusiveError):
            mode, errors = climber.mode(pixel)
            colors[at], bounds[at] = mode[2:], 2 * errors[1]
    doubt = "the climb of some pixels" if np.isinf(bounds).any() else ""
    return Worked({"image": colors.tolist()}, {"image": bounds}, doubt)


def work_segment(question: Question[SegmentInput]) -> Worked:
    given, u = question.input, ROUNDOFF[question.precision]
    settings = given.spatial_bandwidth, given.range_bandwidth, given.max_iter, given.eps
    plain = SegmentRules(FilterRules(*settings), given.min_size)
    image = plain.to_luv(as_picture(as_pixels(given.image)))
    climber = Climber(image, plain.filtering, u, LUV_ERROR * u)
    count = image.shape[0] * image.shape[1]
    modes = np.stack([climber.mode(pixel)[0] for pixel in range(count)], axis=1)
    position, color = climber.spaces
    position_error, color_error = (2 * space.mean_error(count + 2) for space in climber.spaces)

    class Watched(SegmentRules):
        def share_a_mode(self, gap: States) -> Mask:
            near = position.within(gap[:2].T, given.spatial_bandwidth, position_error)
            alike = color.within(gap[2:].T, given.range_bandwidth / 8, color_error)
            surely, maybe = np.logical_and(near, alike)
            require((surely == maybe).all(), "whether two pixels share a mode")
            return np.asarray(surely)

        def host_of(self, small: Region, neighbors: dict[int, Region]) -> int:
            gaps = sorted(self.unlikeness(small, neighbor)[0] for neighbor in neighbors.values())
            clear = len(gaps) == 1 or gaps[1] - gaps[0] > 4 * color_error
            # With no room for two regions, every order of merging ends the same.
            require(clear or count < 2 * given.min_size, "the nearest neighbour")
            return super().host_of(small, neighbors)

    labels, colors = Watched(plain.filtering, given.min_size).regions(modes, *image.shape[:2])
    return Worked({"labels": labels.tolist(), "colors": colors.tolist()}, {"colors": color_error})
