"""`filter_image`. A mean is kept as integer sums and their count, so nothing is rounded."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from ....exact_shared.admitting import (
    decided,
    is_power_of_two,
    mean_roundoff,
    refuse_unless,
    round_up,
)
from ..messages import FilterInput, JointInput, Pixels
from .base import ImageSetting, ImageSolution, levels, plain, single

Point = tuple[int, ...]


class Mean(NamedTuple):
    """Sums over `k` pixels. `short`: this mean and those before it are of one or two pixels."""

    position: Point
    color: Point
    k: int = 1
    short: bool = True


class Space:
    """Position or colour. Coordinates are integers, of which `unit` make 1."""

    def __init__(
        self, points: Sequence[Point], unit: int, h: float, setting: ImageSetting, blur: float = 0
    ) -> None:
        self.unit, self.h, self.setting, self.blur = unit, h, setting, blur
        self.top, self.bottom = (Fraction(h) ** 2 * unit**2).as_integer_ratio()
        self.largest = [max(map(abs, column)) / unit for column in zip(*points, strict=True)]
        self.columns = len(self.largest)
        self.norm = math.sqrt(math.fsum(value * value for value in self.largest))
        digits = max(*self.largest, h) * max(unit, h.as_integer_ratio()[1])
        self.is_short = not blur and 16 * self.columns * digits * digits * setting.u < 1

    def error(self, count: int) -> float:
        """The norm of the bound on a mean. `blur` is that of a converted colour."""
        summing = mean_roundoff(count, self.setting.u) * self.norm
        return summing + self.blur * math.sqrt(self.columns)

    def bound(self, square: float, error: float) -> float:
        """The bound on a squared distance, in the `core` tier."""
        u, d = self.setting.u, self.columns
        rounding = 2 * (d + 4) * u * max(square, self.h * self.h)
        identity = 4 * (d + 2) * u * self.norm * self.norm
        return 2 * math.sqrt(square) * error + error * error + rounding + identity

    def within(self, point: Point, sums: Point, mean: Mean) -> bool | None:
        """Whether a pixel is at most h from the mean, or `None` if that is not decided."""
        k = mean.k
        square = sum((k * value - total) ** 2 for value, total in zip(point, sums, strict=True))
        excess = square * self.bottom - self.top * k * k
        if excess == 0 and mean.short and self.is_short:
            if not is_power_of_two(self.h):
                self.setting.tier = "robust"
            return True
        real = square / (k * self.unit) ** 2
        error = self.error(k) + self.blur * math.sqrt(self.columns)
        return excess < 0 if abs(real - self.h * self.h) > self.bound(real, error) else None

    def square(self, one: Point, count: int, other: Point, other_count: int) -> Fraction:
        """The squared distance between two means."""
        total = sum((a * other_count - b * count) ** 2 for a, b in zip(one, other, strict=True))
        return Fraction(total, (count * other_count * self.unit) ** 2)


class Joint:
    """The climbs of the filter in real numbers."""

    def __init__(
        self,
        colors: list[list[Point]],
        unit: int,
        given: JointInput,
        setting: ImageSetting,
        blur: float = 0,
    ) -> None:
        self.colors, self.width, self.height = colors, len(colors[0]), len(colors)
        corner = self.width - 1, self.height - 1
        self.position = Space([corner], 1, given.spatial_bandwidth, setting)
        every = [color for row in colors for color in row]
        self.color = Space(every, unit, given.range_bandwidth, setting, blur)
        self.max_iter, self.eps = given.max_iter or 20, given.eps or 0.1

    def modes(self) -> list[list[Mean]]:
        return [[self.climb(x, y) for x in range(self.width)] for y in range(self.height)]

    def climb(self, x: int, y: int) -> Mean:
        mean = Mean((x, y), self.colors[y][x])  # IM-START
        for done in range(1, self.max_iter + 1):  # IM-LIMIT
            window = self.window(mean)
            if not window:
                break
            positions, colors = zip(*window, strict=True)  # IM-MOVE
            short = mean.short and len(window) <= 2
            before, mean = mean, Mean(_sums(positions), _sums(colors), len(window), short)
            if done < self.max_iter and self.is_last(before, mean):
                break
        return mean

    def window(self, mean: Mean) -> list[tuple[Point, Point]]:
        """IM-WINDOW and IM-RANGE."""
        x, y = (total // mean.k for total in mean.position)
        reach = math.ceil(self.position.h) + 1
        window: list[tuple[Point, Point]] = []
        for row in range(max(y - reach, 0), min(y + reach + 1, self.height)):
            for column in range(max(x - reach, 0), min(x + reach + 1, self.width)):
                near = self.position.within((column, row), mean.position, mean)
                if near is False:
                    continue
                alike = self.color.within(self.colors[row][column], mean.color, mean)
                if alike is not False:
                    decided(bool(near and alike), "whether a pixel is in a window")
                    window.append(((column, row), self.colors[row][column]))
        return window

    def is_last(self, before: Mean, after: Mean) -> bool:
        """IM-STOP."""
        length, limit = Fraction(0), Fraction(self.eps) ** 2
        bound = 16 * self.color.setting.u * float(limit)
        for space, one, other in (
            (self.position, before.position, after.position),
            (self.color, before.color, after.color),
        ):
            square = space.square(one, before.k, other, after.k) / Fraction(space.h) ** 2
            error = (space.error(before.k) + space.error(after.k)) / space.h
            rounding = 2 * (space.columns + 4) * space.setting.u * square
            length += square
            bound += 2 * math.sqrt(square) * error + error * error + rounding
        decided(abs(length - limit) > bound, "a stop")
        return length < limit


def _sums(points: Sequence[Point]) -> Point:
    return tuple(map(sum, zip(*points, strict=True)))


def check_standard(given: JointInput) -> None:
    """IM-PARAMS, and what IM-INPUT asks of every image."""
    sizes = given.spatial_bandwidth, given.range_bandwidth, given.eps
    refuse_unless(all(size is None or 0 < size < math.inf for size in sizes))
    refuse_unless(given.max_iter is None or given.max_iter >= 1)
    refuse_unless(bool(levels(given.image)), "empty_input")
    refuse_unless(all(map(math.isfinite, levels(given.image))), "non_finite")


def filter_image(given: FilterInput, setting: ImageSetting) -> ImageSolution:
    if setting.choices.filter == "integer":
        return ImageSolution({"image": _in_integers(given, setting)}, {})
    check_standard(given)
    unit = max(single(level).as_integer_ratio()[1] for level in levels(given.image))
    colors = [
        [tuple(int(Fraction(single(level)) * unit) for level in pixel) for pixel in row]
        for row in given.image
    ]
    joint = Joint(colors, unit, given, setting)
    modes = [[Mean((x, y), color) for x, color in enumerate(row)] for y, row in enumerate(colors)]
    open_pixels = {(x, y) for x in range(joint.width) for y in range(joint.height)}
    for x, y in sorted(open_pixels):
        with setting.part():
            modes[y][x] = joint.climb(x, y)
            open_pixels.remove((x, y))
    image = [  # IM-OUTPUT
        [[plain(Fraction(total, mode.k * unit)) for total in mode.color] for mode in row]
        for row in modes
    ]
    most = max(mode.k for row in modes for mode in row)
    bounds = [round_up(mean_roundoff(most, setting.u) * largest) for largest in joint.color.largest]
    if not open_pixels:
        return ImageSolution({"image": image}, {"image": bounds})
    unbounded = [math.inf] * len(bounds)
    by_pixel = [
        [unbounded if (x, y) in open_pixels else bounds for x in range(joint.width)]
        for y in range(joint.height)
    ]
    return ImageSolution({"image": image}, {"image": by_pixel})


def _in_integers(given: FilterInput, setting: ImageSetting) -> Pixels:
    eps = 1 if given.eps is None else given.eps
    h_s, h_r, image = given.spatial_bandwidth, given.range_bandwidth, given.image
    setting.require_finite([h_s, h_r, eps], "invalid_parameter")
    setting.refuse_or_leave_open(not levels(image), "empty_input")
    refuse_unless(given.dtype == "uint8" and len(image[0][0]) == 3, "invalid_input")
    h_s, reach, eps = single(max(h_s, 1)), round(Fraction(h_r) ** 2), max(eps, 0)
    decided(reach == round(h_r * h_r), "the square of the range bandwidth")
    moves = 5 if given.max_iter is None else min(max(given.max_iter, 1), 100)

    def span(middle: int, side: int) -> range:
        first, last = round(single(middle - h_s)), round(single(middle + h_s))
        return range(max(first, 0), min(last + 1, side))

    @cache
    def move(x: int, y: int, color: tuple[float, ...]) -> tuple[int, ...]:
        """The next position and colour, or nothing if the window is empty."""
        window = [
            (column, row, *image[row][column])
            for row in span(y, len(image))
            for column in span(x, len(image[0]))
            if _square(image[row][column], color) <= reach
        ]
        return tuple(round(sum(values) * (1 / len(window))) for values in zip(*window, strict=True))

    def climb(x: int, y: int) -> list[float]:
        color = tuple(image[y][x])
        for _ in range(moves):
            if not (mean := move(x, y, color)):
                break
            walked, change = abs(mean[0] - x) + abs(mean[1] - y), _square(mean[2:], color)
            x, y, color = mean[0], mean[1], mean[2:]
            if walked == 0 or walked + change <= eps:
                break
        return [plain(level) for level in color]

    return [[climb(x, y) for x in range(len(image[0]))] for y in range(len(image))]


def _square(one: Sequence[float], other: Sequence[float]) -> float:
    return sum((a - b) * (a - b) for a, b in zip(one, other, strict=True))
