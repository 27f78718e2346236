"""`segment_image`: colours converted in 40 digits, and rationals from there on."""

from fractions import Fraction
from functools import cache
from typing import Any

from mpmath import mp

from ....exact_shared.admitting import decided, refuse_unless, round_up
from ..messages import SegmentInput
from .base import ImageSetting, ImageSolution, plain
from .filtering import Joint, Mean, Point, Space, check_standard

UNIT = 2**80
TO_XYZ = ((4124, 3576, 1805), (2126, 7152, 722), (193, 1192, 9505))  # in ten-thousandths
Region = list[tuple[int, int]]  # the row and column of each pixel, in order


@cache
def luv(pixel: tuple[float, ...]) -> Point:
    """IM-LUV, in units."""
    with mp.workdps(40):
        linear = [_linear(mp.mpf(level) / 255) for level in pixel]
        if len(linear) == 1:
            color = [_lightness(linear[0])]
        elif not any(pixel):
            color = [0, 0, 0]
        else:
            own, white = _xyz(linear), _xyz([1, 1, 1])
            lightness = _lightness(own[1])
            pairs = zip(_chromaticity(*own), _chromaticity(*white), strict=True)
            color = [lightness, *(13 * lightness * (a - b) for a, b in pairs)]
        return tuple(int(mp.nint(value * UNIT)) for value in color)


def _linear(c: Any) -> Any:
    if c <= mp.mpf("0.04045"):
        return c / mp.mpf("12.92")
    return ((c + mp.mpf("0.055")) / mp.mpf("1.055")) ** mp.mpf("2.4")


def _xyz(linear: list[Any]) -> list[Any]:
    return [mp.fdot(row, linear) / 10000 for row in TO_XYZ]


def _lightness(y: Any) -> Any:
    return 116 * mp.cbrt(y) - 16 if y * 29**3 > 6**3 else y * 29**3 / 3**3


def _chromaticity(x: Any, y: Any, z: Any) -> tuple[Any, Any]:
    return 4 * x / (x + 15 * y + 3 * z), 9 * y / (x + 15 * y + 3 * z)


class Segmenter:
    def __init__(self, given: SegmentInput, setting: ImageSetting) -> None:
        colors = [[luv(tuple(pixel)) for pixel in row] for row in given.image]
        self.joint = Joint(colors, UNIT, given, setting, blur=2**15 * setting.u)
        self.modes = {
            (row, column): mode
            for row, modes in enumerate(self.joint.modes())
            for column, mode in enumerate(modes)
        }
        self.most = max(mode.k for mode in self.modes.values())

    def adjacent(self, row: int, column: int) -> Region:
        sides = (row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)
        return [pixel for pixel in sides if pixel in self.modes]

    def share_a_mode(self, one: Mean, other: Mean) -> bool:
        def within(space: Space, a: Point, b: Point, h: float) -> bool | None:
            square = float(space.square(a, one.k, b, other.k))
            bound = space.bound(square, space.error(one.k) + space.error(other.k))
            return square < h * h if abs(square - h * h) > bound else None

        position, color = self.joint.position, self.joint.color
        near = within(position, one.position, other.position, position.h)
        alike = within(color, one.color, other.color, color.h / 8)
        decided(False in (near, alike) or None not in (near, alike), "a shared mode")
        return bool(near and alike)

    def group(self) -> list[Region]:
        """IM-GROUP, in the order of IM-LABELS."""
        regions: list[Region] = []
        taken = set()
        for first in self.modes:
            if first in taken:
                continue
            region = [first]
            taken.add(first)
            for pixel in region:
                for other in self.adjacent(*pixel):
                    if other not in taken and self.share_a_mode(
                        self.modes[pixel], self.modes[other]
                    ):
                        region.append(other)
                        taken.add(other)
            regions.append(sorted(region))
        return regions

    def color(self, region: Region) -> list[Fraction]:
        """IM-COLORS."""
        modes = [self.modes[pixel] for pixel in region]
        return [
            sum((Fraction(mode.color[channel], mode.k) for mode in modes), Fraction(0))
            / (len(modes) * UNIT)
            for channel in range(self.joint.color.columns)
        ]

    def error(self, region: Region) -> float:
        """Of a mean of means."""
        return self.joint.color.error(self.most + len(region) + 3)

    def merge(self, regions: list[Region], min_size: int) -> list[Region]:
        """IM-MERGE."""
        while len(regions) > 1 and len(smallest := min(regions, key=len)) < min_size:
            regions = [region for region in regions if region is not smallest]
            rim = {other for pixel in smallest for other in self.adjacent(*pixel)}
            own, choices = self.color(smallest), []
            for region in regions:
                if rim.intersection(region):
                    pairs = zip(own, self.color(region), strict=True)
                    square = float(sum((a - b) ** 2 for a, b in pairs))
                    bound = self.joint.color.bound(
                        square, self.error(smallest) + self.error(region)
                    )
                    choices.append((square, bound, region))
            (least, slack, nearest), *others = sorted(choices)
            decided(all(far - bound > least + slack for far, bound, _ in others), "a merger")
            regions.remove(nearest)
            regions = sorted([*regions, sorted(smallest + nearest)])
        return regions


def segment_image(given: SegmentInput, setting: ImageSetting) -> ImageSolution:
    refuse_unless(given.min_size >= 1)
    check_standard(given)
    refuse_unless(len(given.image[0][0]) in (1, 3), "invalid_input")
    segmenter = Segmenter(given, setting)
    regions = segmenter.merge(segmenter.group(), given.min_size)
    labels = [[0] * len(row) for row in given.image]
    for label, region in enumerate(regions):
        for row, column in region:
            labels[row][column] = label
    colors = [[plain(round(value, 18)) for value in segmenter.color(each)] for each in regions]
    bound = round_up(max(map(segmenter.error, regions)))
    return ImageSolution({"labels": labels, "colors": colors}, {"colors": bound})
