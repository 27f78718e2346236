"""What the literal operations share: their outcomes, and the arithmetic that they allow for."""

import math
import struct
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from meanshift_reference.choices.vision import VisionChoices

from ....exact_shared.admitting import LeftOpen, Refusal, Undecided, decided
from ....formats.cases import Json, Precision, RefusalKind, Tier
from ..messages import Pixels


class ImageSolution(NamedTuple):
    output: Json
    tolerance: Json


@dataclass
class ImageSetting:
    """`tier` is raised by a decision that only direct differences are sure to get right.

    A fixture must be decided throughout. When an `answer` is being judged, a part that rounding
    decides is left out and noted in `doubts`, and the rest is still held to its value.
    """

    choices: VisionChoices
    precision: Precision = "float64"
    tier: Tier = "core"
    answer: Any = None
    doubts: list[str] = field(default_factory=list)

    @contextmanager
    def part(self) -> Iterator[None]:
        try:
            yield
        except Undecided as step:
            if self.answer is None:
                raise
            self.doubts.append(str(step))

    @property
    def u(self) -> float:
        return 2.0**-53 if self.precision == "float64" else 2.0**-24

    def refuse_or_leave_open(self, fault: bool, kind: RefusalKind) -> None:
        if fault:
            raise LeftOpen if self.choices.bad_input == "clamped" else Refusal(kind)

    def require_finite(self, numbers: Iterable[float], kind: RefusalKind) -> None:
        self.refuse_or_leave_open(not all(map(math.isfinite, numbers)), kind)


def roundings(value: Fraction, bound: float, *, exact: bool = False) -> range:
    """Every integer that it can round to."""
    slack = Fraction(0 if exact and value.denominator == 2 else bound)
    return range(round(value - slack), round(value + slack) + 1)


def rounded(value: Fraction, bound: float, step: str, *, exact: bool = False) -> int:
    """Half to even. A half itself is decided only if it is computed `exact`ly."""
    margin = abs(value % 1 - Fraction(1, 2))
    decided(margin > bound or (exact and margin == 0), step)
    return round(value)


def single(value: float) -> float:
    """The nearest float32."""
    return float(struct.unpack("f", struct.pack("f", value))[0])


def levels(image: Pixels) -> list[float]:
    return [level for row in image for pixel in row for level in pixel]


def plain(value: float | Fraction) -> float:
    """As it is written in a fixture: a whole number has no point."""
    number = float(value)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
