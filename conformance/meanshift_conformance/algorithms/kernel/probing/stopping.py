"""Where climbs end, from two equal piles whose path is known move by move."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...questioning import Unreadable, simplest
from ..exact.numbers import Array
from .subject import KernelSubject

SPANS = (0.97, 0.91, 0.83, 0.74, 0.6, 0.45)  # shares of the widest that has a single mode
SHARES = np.linspace(0.45, 0.97, 131).tolist()
SLOWEST = 0.998
LONGEST_PATH = 8000
SMALL_UNIT = 1 / 32
UNEVEN = (0.21, 0, 0.08, 0.66, 0.57, 0.43)
LEEWAY = 1.2  # on a tolerance that was read


@dataclass(frozen=True)
class Approach:
    """`left` is the way still to go after each move, and `short` what the answer leaves of it."""

    left: Array
    short: float
    noise: float
    n_iter: int | None

    def length(self, move: int) -> float:
        return float(self.left[move - 1] - self.left[move]) if move else math.inf

    @property
    def nearest_move(self) -> int:
        return max(1, int(np.abs(self.left - self.short).argmin()))

    def moves(self, to_end_point: bool) -> int:
        """By the centre if that is an end point which rounding leaves distinct, or by `n_iter`."""
        moves = self.n_iter or 0
        if to_end_point and self.length(self.nearest_move + 1) > 4 * self.noise:
            is_on_path = abs(self.left[self.nearest_move] - self.short) <= self.noise
            moves = self.nearest_move if is_on_path else 0
        if not 0 < moves < len(self.left) - 1:
            raise Unreadable
        return moves


def _path(subject: KernelSubject, share: float, least: float = 1e-18) -> Array:
    """The way still to go after each move."""
    left = [half := share * min(subject.sigma, 0.49 * subject.choices.gaussian_cutoff)]
    rate = half / subject.sigma**2
    while len(left) < LONGEST_PATH and left[-1] > least:
        left.append(half * math.tanh(rate * left[-1]))
    return np.array([*left, 0, 0])


def _approach(subject: KernelSubject, share: float, h: float = 1, **options: Any) -> Approach:
    left = _path(subject, share)
    half = float(left[0])
    columns = math.ceil((half / 0.95) ** 2) if subject.on_grid else 1  # so that one cell holds both
    stretch = math.sqrt(columns)
    seen = subject.ask([[0] * columns] * 2 + [[2 * half / stretch] * columns] * 2, h, **options)
    noise = 16 * subject.u * half / math.sqrt(1 - (half / subject.sigma) ** 2)
    return Approach(left, abs(seen.centers * stretch - half).max(), noise, seen.output.n_iter)


def _tolerances(approaches: list[Approach], to_end_point: bool, most: int) -> tuple[float, float]:
    """The range in which the tolerance lies. A climb of `most` moves may have met the limit."""
    low, high = 0.0, math.inf
    for one in approaches:
        moves = one.moves(to_end_point)
        low = max(low, one.length(moves) - one.noise if moves < most else 0)
        high = min(high, one.length(moves - 1) + one.noise)
    return max(low, high / 100), high


def _most_moves(subject: KernelSubject, to_end_point: bool) -> int:
    """In the slowest of these climbs. No other reaches that, unless it is the limit."""
    with suppress(Unreadable):
        return _approach(subject, SLOWEST).moves(to_end_point)
    return LONGEST_PATH


def _read_test(
    subject: KernelSubject, approaches: list[Approach], to_end_point: bool, most: int
) -> None:
    approaches, small = approaches[: len(SPANS)], approaches[len(SPANS) :]
    low, high = _tolerances(approaches, to_end_point, most)
    small_low, small_high = _tolerances(small, to_end_point, most)
    lengths = {share: -np.diff(_path(subject, share, low / 4)) for share in SHARES}
    for _ in range(12):  # each time with a new path, which has a move in the middle of the range
        middle = math.sqrt(low * high)
        del lengths[share := min(lengths, key=lambda one: np.abs(lengths[one] - middle).min())]
        approaches = [*approaches, _approach(subject, share)]
        low, high = _tolerances(approaches, to_end_point, most)
    for unit, scale in ("bandwidth", 1), ("data", SMALL_UNIT):
        if max(low, small_low * scale) <= min(high, small_high * scale):
            tolerance = simplest(max(low, small_low * scale), min(high, small_high * scale))
            subject.note(tolerance=tolerance, tolerance_unit=unit, accuracy=0.0)
            return
    raise Unreadable


def _goes_to_summit(subject: KernelSubject) -> bool | None:
    """Known if it leaves saddles, or if it has an option that cuts a climb short."""
    if subject.found.get("leaves_saddles"):
        return True
    for option, value in ("max_iter", 1), ("tol", 1.0):
        if subject.offers(option):
            cut: dict[str, Any] = {option: value}
            one = _approach(subject, SPANS[3], **cut)
            return bool(one.short < one.left[1] / 100)
    return None


def _holds_elsewhere(subject: KernelSubject) -> bool:
    """Whether the centre of an uneven hill is where the test that was read ends a row's climb.

    A slow climb far away shows seeds that stop together, and puts a grid's nodes off the rows.
    """
    sigma, tolerance = subject.sigma, subject.choices.tolerance
    widest = 2 * min(sigma, 0.49 * subject.choices.gaussian_cutoff)
    hill, far = widest * np.array(UNEVEN), -16.37 * max(sigma, 1)
    if subject.on_grid:  # one cell holds the hill, and the slow climb sets out from a start
        hill, far = hill * min(1, 2.8 / widest), -subject.far
    seen = subject.ask([*hill, *[far, far - SPANS[0] * widest] * 2])
    center, noise = seen.nearest(0), 16 * subject.u * abs(far)
    for place in [0.0] if subject.on_grid else hill:
        length = math.inf
        while length > max(tolerance / LEEWAY, noise):
            weights = np.exp(-(((hill - place) / sigma) ** 2) / 2)
            start, place = place, weights @ hill / weights.sum()
            length = abs(place - start)
            if length <= tolerance * LEEWAY + noise and abs(place - center) <= 2 * noise:
                return True
    return False


def read_stopping(subject: KernelSubject) -> None:
    approaches = [_approach(subject, share, h) for h in (1, SMALL_UNIT) for share in SPANS]
    summit = _goes_to_summit(subject)
    if summit is None and all(one.short <= max(4 * one.noise, 1e-12) for one in approaches):
        summit = True
    if summit is not None:
        subject.note(centers="summit" if summit else "end_point")
    most = _most_moves(subject, not summit)
    with suppress(Unreadable):
        _read_test(subject, approaches, not summit, most)
        subject.note(centers="summit" if summit else "end_point")
        if summit or _holds_elsewhere(subject):
            return
        tolerance, unit = subject.found.pop("tolerance"), subject.found.pop("tolerance_unit")
        if unit == "bandwidth":
            subject.note(accuracy=tolerance)
            return
    lasts = [(one, one.moves(False) if summit else one.nearest_move) for one in approaches]
    stopped = [(one, last) for one, last in lasts if last < most] or lasts
    longest = max(one.length(last) + one.noise for one, last in stopped)
    accuracy = 10.0 ** math.ceil(math.log10(1.5 * longest))
    subject.note(centers="summit" if summit else "end_point", accuracy=accuracy)
