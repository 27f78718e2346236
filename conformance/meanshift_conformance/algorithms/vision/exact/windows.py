"""`track_window` and `camshift`: moments in integers, axes in 40 digits."""

from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from mpmath import mp

from ....exact_shared.admitting import decided, is_power_of_two, refuse_unless, round_up
from ..messages import WindowInput
from .base import ImageSetting, ImageSolution, plain, rounded, roundings, single

Window = tuple[int, int, int, int]
LEAST_MASS = Fraction(1, 2**52)
STORED = 2.0**-23  # TR-BOX: the box may be stored in float32


class Moments(NamedTuple):
    """`terms` is the k + 3 of the bounds, and `exact` says that the centroid's sums are."""

    mass: Fraction
    centroid: tuple[Fraction, Fraction]
    spread: tuple[Fraction, Fraction, Fraction]
    exact: bool
    terms: int


class WindowTracker:
    def __init__(self, given: WindowInput, setting: ImageSetting) -> None:
        setting.require_finite([given.eps], "invalid_parameter")
        refuse_unless(min(given.window[2:]) >= 1)
        refuse_unless(
            setting.choices.bad_input == "clamped" or (given.max_iter >= 1 and given.eps >= 0)
        )
        values = [value for row in given.probability for value in row]
        setting.refuse_or_leave_open(not values, "empty_input")
        setting.require_finite(values, "non_finite")
        setting.refuse_or_leave_open(min(values) < 0, "invalid_input")
        self.given, self.u = given, setting.u
        self.width, self.height = len(given.probability[0]), len(given.probability)
        self.side = max(self.width, self.height)
        # Every probability is a whole number of units.
        self.unit = Fraction(1, max(single(value).as_integer_ratio()[1] for value in values))
        self.units = [
            [int(single(value) * self.unit.denominator) for value in row]
            for row in given.probability
        ]

    def moments(self, window: Window) -> Moments | None:
        """TR-MOMENTS and the means of TR-AXES, or `None` by TR-EMPTY."""
        x, y, w, h = window
        cells = [(i, j, self.units[y + j][x + i]) for j in range(h) for i in range(w)]
        total = sum(p for _, _, p in cells)
        mass = total * self.unit
        # Sums are called exact only if they are so from the image's corner too.
        exact = sum(max(x + i, y + j, 1) * p for i, j, p in cells) * self.u < 1
        squares = sum(max(x + i, y + j, 1) ** 2 * p for i, j, p in cells) * self.u < 1
        clear = abs(mass - LEAST_MASS) > 2 * len(cells) * self.u * mass
        decided(clear or sum(p > 0 for _, _, p in cells) == 1, "whether a window is empty")
        if mass < LEAST_MASS:
            return None
        cx = Fraction(sum(i * p for i, _, p in cells), total)
        cy = Fraction(sum(j * p for _, j, p in cells), total)
        a = Fraction(sum(i * i * p for i, _, p in cells), total) - cx * cx
        b = Fraction(sum(i * j * p for i, j, p in cells), total) - cx * cy
        c = Fraction(sum(j * j * p for _, j, p in cells), total) - cy * cy
        return Moments(mass, (cx, cy), (a, b, c), exact, 4 if squares else len(cells) + 3)

    def move(self, found: Moments, offset: Fraction, start: int, last: int) -> int:
        """TR-SHIFT and TR-CLAMP in one direction. Rounding cannot turn what the border stops."""
        held = min(max(offset, Fraction(-start)), Fraction(last - start))
        return rounded(held, 2 * found.terms * self.u * self.side, "a shift", exact=found.exact)

    def track(self) -> tuple[Window, int]:
        x, y, w, h = self.given.window
        w, h = min(x + w, self.width) - max(x, 0), min(y + h, self.height) - max(y, 0)  # TR-CLIP
        x, y, halves = max(x, 0), max(y, 0), (Fraction(w, 2), Fraction(h, 2))
        if w <= 0 or h <= 0:
            x, y, w, h, halves = self.width // 2, self.height // 2, 1, 1, (Fraction(), Fraction())
        square = Fraction(max(self.given.eps, 0)) ** 2
        small = rounded(square, 4 * self.u * square, "the square of eps")
        passes = max(self.given.max_iter, 1)
        for done in range(passes):  # TR-COUNT
            found = self.moments((x, y, w, h))
            if found is None:
                return (x, y, w, h), done
            dx = self.move(found, found.centroid[0] - halves[0], x, self.width - w)
            dy = self.move(found, found.centroid[1] - halves[1], y, self.height - h)
            x, y = x + dx, y + dy
            if dx * dx + dy * dy < small:  # TR-STOP
                return (x, y, w, h), done
        return (x, y, w, h), passes


def track_window(given: WindowInput, setting: ImageSetting) -> ImageSolution:
    window, n_iter = WindowTracker(given, setting).track()
    return ImageSolution({"window": list(window), "n_iter": n_iter}, {})


@mp.workdps(40)  # type: ignore[untyped-decorator]
def camshift(given: WindowInput, setting: ImageSetting) -> ImageSolution:
    tracker = WindowTracker(given, setting)
    (x, y, w, h), _ = tracker.track()
    x, y = max(x - 10, 0), max(y - 10, 0)  # TR-GROW
    w, h = min(w + 20, tracker.width - x), min(h + 20, tracker.height - y)
    found = tracker.moments((x, y, w, h))
    if found is None:
        return ImageSolution(
            {"window": [x, y, w, h], "center": [0, 0], "size": [0, 0], "angle": 0}, {}
        )

    u = mp.mpf(setting.u)
    a, b, c = (mp.mpf(value.numerator) / value.denominator for value in found.spread)
    g = mp.sqrt((a - c) ** 2 + 4 * b * b)  # TR-AXES
    theta = mp.atan2(2 * b, a - c) / 2
    e = 8 * found.terms * u * tracker.side**2
    turn = 4 * e / g + 4 * mp.sqrt(u) if g > 16 * e else mp.pi
    slack = 2 * e + g * min(turn**2, 1)  # of a variance along an axis that is off by `turn`
    length, breadth = (_axis((a + c + sign * g) / 2, slack) for sign in (1, -1))
    cos, sin = _magnitudes(mp.cos(theta), turn), _magnitudes(mp.sin(theta), turn)

    bound = 2 * found.terms * setting.u * tracker.side
    exact = found.exact and is_power_of_two(found.mass)
    middles = (
        roundings(at + by, bound, exact=exact)
        for at, by in zip((x, y), found.centroid, strict=True)
    )
    across = _resize(next(middles), tracker.width, (length, cos), (breadth, sin))
    down = _resize(next(middles), tracker.height, (length, sin), (breadth, cos))
    allowed = sorted((x, y, w, h) for x, w in across for y, h in down)
    decided(len(allowed) == 1 or setting.answer is not None, "the next window")
    own = tuple(setting.answer.window) if setting.answer else None
    x, y, w, h = next((window for window in allowed if window == own), allowed[0])

    output: dict[str, Any] = {  # TR-BOX
        "window": [x, y, w, h],
        "center": [plain(x + w / 2), plain(y + h / 2)],
        "size": [_written(breadth.value), _written(length.value)],
    }
    tolerance: dict[str, Any] = {"size": [breadth.bound, length.bound]}
    if g > 16 * e:
        output["angle"] = _written(90 + mp.degrees(theta)) % 180
        tolerance["angle"] = round_up(float(mp.degrees(turn)) + 360 * STORED)
    else:
        setting.doubts.append("the angle of a mass with no longest direction")
    return ImageSolution(output, tolerance)


class Span(NamedTuple):
    """A real number, and the least and most that it may be computed as."""

    value: Any
    least: Any
    most: Any

    @property
    def bound(self) -> float:
        widest = max(self.most - self.value, self.value - self.least)
        return round_up(float(widest + STORED * self.most))


def _written(value: Any) -> float:
    """Without the noise of the last digits, which would turn a 0 into 1e-20."""
    return plain(float(mp.nint(value * 10**15) / 10**15))


def _axis(variance: Any, slack: Any) -> Span:
    return Span(*(4 * mp.sqrt(max(variance + change, 0)) for change in (0, -slack, slack)))


def _magnitudes(ratio: Any, turn: Any) -> Span:
    return Span(abs(ratio), max(abs(ratio) - turn, 0), min(abs(ratio) + turn, 1))


def _resize(middles: range, side: int, *shadows: tuple[Span, Span]) -> set[tuple[int, int]]:
    """TR-RESIZE in one direction: each start and size that the window may have."""
    least = max(int(mp.nint(axis.least * ratio.least)) for axis, ratio in shadows) + 2
    most = max(int(mp.nint(axis.most * ratio.most)) for axis, ratio in shadows) + 2
    outcomes = set()
    for middle, wanted in product(middles, range(least, most + 1)):
        size = min(wanted, 2 * (side - middle))
        start = max(middle - size // 2, 0)
        outcomes.add((start, min(size, side - start)))
    return outcomes
