"""`track_window` and CamShift, from moments in exact arithmetic."""

import itertools
import math
from fractions import Fraction

import numpy as np

from meanshift_reference.vision.inputs import Plane, Window, as_window
from meanshift_reference.vision.profiles import PROFILES
from meanshift_reference.vision.windows import LEAST_MASS, Axes, Tracked

from ....judging.operations import Question
from ....judging.rounding import ROUNDOFF
from ....registry.profiles import legacy_name
from ..messages import WindowInput, as_pixels
from .base import Worked, is_power_of_two, require, roundings

SINGLE = ROUNDOFF["float32"]  # the rotated box may be stored in float32


class Mass:
    """The probability in one window, and the error that sums over it may have."""

    def __init__(self, probability: Plane, window: Window, u: float) -> None:
        patch = window.of(probability)
        self.terms = [
            (Fraction(patch[y, x].item()), window.x + x, window.y + y)
            for y, x in np.argwhere(patch).tolist()
        ]
        self.side = max(probability.shape)
        self.total = sum((p for p, _, _ in self.terms), Fraction())
        grain = max((p.denominator for p, _, _ in self.terms), default=1)
        self.is_exact = self.total * grain * self.side * 2 * u <= 1
        nothing_lost = self.total * grain * self.side**2 * u <= 1
        self.relative = 2 * (4 if nothing_lost else len(self.terms) + 3) * u
        clear = abs(self.total - LEAST_MASS) > self.relative * LEAST_MASS
        require(clear, "whether the window is empty")
        self.is_empty = self.total < LEAST_MASS

    def mean(self, across: int, down: int) -> Fraction:
        """Of the column to the power `across`, times the row to the power `down`."""
        return sum((p * x**across * y**down for p, x, y in self.terms), Fraction()) / self.total

    def roundings(self, value: Fraction, keeps_halves: bool) -> range:
        exact = keeps_halves and self.is_exact and value.denominator == 2
        return roundings(value, 0 if exact else self.relative * self.side)


class Exact:
    def __init__(self, question: Question[WindowInput]) -> None:
        given, self.u = question.input, ROUNDOFF[question.precision]
        self.rules = PROFILES[legacy_name("vision", question.profile)].windows(
            given.max_iter, given.eps
        )
        self.probability = self.rules.read(as_pixels(given.probability, given.dtype))
        self.start, self.shape = as_window(given.window), self.probability.shape

    def track(self) -> Tracked:
        rules, square = self.rules, min(self.rules.eps, 2 * max(self.shape)) ** 2
        require(len(roundings(square, 4 * self.u * square)) == 1, "the square of eps")
        window, half = rules.first_window(self.start, self.shape)
        for passes in range(rules.passes_allowed()):
            mass = Mass(self.probability, window, self.u)
            if mass.is_empty:
                return Tracked(window, passes)
            dx = mass.roundings(mass.mean(1, 0) - window.x - Fraction(half[0]), True)
            dy = mass.roundings(mass.mean(0, 1) - window.y - Fraction(half[1]), True)
            moved, *others = {
                rules.clamp(window._replace(x=window.x + x, y=window.y + y), self.shape)
                for x, y in itertools.product(dx, dy)
            }
            require(not others, "a shift of about half a pixel")
            if rules.has_settled(moved.x - window.x, moved.y - window.y):
                return Tracked(moved, passes)
            window = moved
        return Tracked(window, rules.passes_allowed())

    def camshift(self, answer: tuple[int, ...] | None) -> Worked:
        """Where rounding allows several windows, the answer's own is expected if it is one."""
        region = self.rules.grow(self.track().window, self.shape)
        mass = Mass(self.probability, region, self.u)
        if mass.is_empty:
            return Worked(self.rules.no_box(region)._asdict(), {"size": 0, "angle": 0})
        axes, errors = self.axes(mass)
        keeps_halves = is_power_of_two(mass.total)
        xs, ys = (mass.roundings(mass.mean(*power), keeps_halves) for power in ((1, 0), (0, 1)))
        choices = itertools.product(xs, ys, *_extents(axes, errors))
        windows = sorted({self.rules.resize((x, y), (w, h), self.shape) for x, y, w, h in choices})
        window = next((each for each in windows if each == answer), windows[0])
        expected = self.rules.box(window, axes)._asdict()
        tolerance = {
            "size": [errors.breadth, errors.length],
            "angle": math.degrees(errors.theta) + 360 * 4 * SINGLE,
        }
        if errors.theta < math.inf:
            return Worked(expected, tolerance)
        del expected["angle"]
        return Worked(expected, tolerance, "the angle of a mass with no longest direction")

    def axes(self, mass: Mass) -> tuple[Axes, Axes]:
        """The axes, and a bound on the error in each of their numbers."""
        x, y = mass.mean(1, 0), mass.mean(0, 1)
        a, b, c = mass.mean(2, 0) - x * x, mass.mean(1, 1) - x * y, mass.mean(0, 2) - y * y
        error = 4 * mass.relative * mass.side**2
        gap = math.hypot(a - c, 2 * b)
        variances = float(a + c) / 2 + gap / 2, max(float(a + c) / 2 - gap / 2, 0)
        length, breadth = (4 * math.sqrt(variance) for variance in variances)
        # The second term is what OpenCV's form of the angle loses on a nearly upright mass.
        turn = 4 * error / gap + 4 * math.sqrt(self.u) if gap > 16 * error else math.inf
        slack = 2 * error + gap * min(turn, 1) ** 2
        along, across = (
            4 * math.sqrt(v + slack) * (1 + 2 * SINGLE) - 4 * math.sqrt(max(v - slack, 0))
            for v in variances
        )
        return Axes(length, breadth, math.atan2(2 * b, a - c) / 2), Axes(along, across, turn)


def _extents(axes: Axes, errors: Axes) -> list[range]:
    """Every width, and every height, that axes within these errors can give."""
    cos, sin = abs(math.cos(axes.theta)), abs(math.sin(axes.theta))

    def extent(along: float, across: float, sign: int) -> int:
        along, across = (min(max(part + sign * errors.theta, 0), 1) for part in (along, across))
        length, breadth = axes.length + sign * errors.length, axes.breadth + sign * errors.breadth
        # At any angle, one of the two shadows is at least 0.7 of the breadth.
        return round(max(length * along, breadth * across, 0.7 * breadth, 0)) + 2

    return [range(extent(*p, -1), extent(*p, 1) + 1) for p in ((cos, sin), (sin, cos))]
