"""One fit as the judge sees it: the rounded input, its thresholds, and their bounds."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from meanshift_reference.arrays import Distances, Mask, Points
from meanshift_reference.choices.flat import FlatChoices

from ....formats.cases import Precision
from ....formats.messages import DataInput
from ....judging.rounding import Amount, Arithmetic, Bounds, InconclusiveError, Length, norms
from ..messages import MeanShiftInput

# Past these shares of h and of its square, a pass would say next to nothing.
LARGEST_MEAN_ERROR = 1 / 8
LARGEST_LOSS = 1 / 4
MOST_MOVES = 2**62
FINE_RADIUS = 1e-3  # a merge radius below this share of h is taken from direct differences


@dataclass(frozen=True)
class Allowance:
    """What is unknown about an answer that was read from files.

    `printed` bounds what printing did to each value of the centres, and `blur` how far each column
    of the data may be from what the program had. With `any_order`, the numbering is not judged.
    """

    printed: Amount = 0.0
    blur: Amount = 0.0
    any_order: bool = False


@dataclass(frozen=True)
class FitSetting:
    """`waived` names a clause to go without, in order to learn whether it is the broken one."""

    given: MeanShiftInput
    choices: FlatChoices
    points: Points
    h: Length
    bounds: Bounds
    seeds: Points | None
    allowance: Allowance = field(default_factory=Allowance)
    waived: Literal["MS-WINDOW", "MS-STOP", "MS-LIMIT", "MS-BINS", "MS-SEEDS"] | None = None

    @classmethod
    def of(
        cls,
        given: MeanShiftInput,
        choices: FlatChoices,
        points: Points,
        h: Length,
        arithmetic: Arithmetic,
        allowance: Allowance,
    ) -> "FitSetting":
        arithmetic.require_range(h.value, "the bandwidth")
        seeds = None if given.seeds is None else arithmetic.table(given.seeds)
        others = [] if seeds is None else [seeds]
        if is_binned(given, choices) and choices.bin_seed != "first_row":
            to_index = np.round if choices.bin_seed == "grid_point" else np.floor
            others = [to_index(points / h.value) * h.value]
        bounds = Bounds.of(arithmetic, points, *others, blur=allowance.blur)
        if bounds.identity_loss > LARGEST_LOSS * h.value**2:
            where = f"it can lose {bounds.identity_loss:.2g}, and h squared is {h.value**2:.2g}"
            raise InconclusiveError("the data lie too far out for the norm identity", where)
        setting = cls(given, choices, points, h, bounds, seeds, allowance)
        setting.require_digits(float(norms(bounds.column_errors(np.array([1])))[0]) + h.error)
        return setting

    @property
    def binned(self) -> bool:
        return is_binned(self.given, self.choices)

    @property
    def from_rows(self) -> bool:
        """MS-SEEDS: whether each row is its own seed."""
        return self.seeds is None and not self.binned

    @property
    def labels_by_climb(self) -> bool:
        return self.from_rows and self.choices.labels == "climb"

    @property
    def has_lone_noise(self) -> bool:
        return self.from_rows and self.choices.lone_row == "noise"

    @property
    def lone_reach(self) -> Length:
        """MS-SEEDS. A float32 may be squared as one, and an inexact h may round to either side."""
        if self.choices.lone_reach == "bandwidth":
            return self.h
        fraction, exponent = np.frexp(self.h.value)
        rounded = np.float32(fraction)
        value = float(np.ldexp(float(rounded + np.spacing(rounded)), exponent))
        return Length(value, value * 2**-25 + (self.h.error and self.h.error + value * 2**-22))

    @property
    def any_order(self) -> bool:
        return self.allowance.any_order or self.choices.numbering == "any"

    @property
    def scale(self) -> float:
        """The length beside which an error is large or small: h, unless the data span less."""
        return min(self.h.value, math.hypot(*np.ptp(self.points, axis=0)) or math.inf)

    @property
    def tolerance(self) -> Length:
        """MS-TOL."""
        share = self.choices.tolerance
        if self.given.tol is not None:
            # No move is longer than h, and the bound on underflow covers a square that is tiny.
            return self.bounds.arithmetic.length(min(self.given.tol, 4 * self.h.value))
        if self.choices.tolerance_unit == "absolute":
            return Length(share)
        return Length(share * self.h.value, share * self.h.error)

    @property
    def moves_allowed(self) -> int:
        limit = self.choices.max_iter if self.given.max_iter is None else self.given.max_iter
        return min(limit + self.choices.extra_move, MOST_MOVES)

    @property
    def radius(self) -> Length:
        """MS-SUPPRESS: the merge radius."""
        share, h = Length(self.choices.merge_radius, literal=True), self.h
        return Length(
            share.value * h.value, share.value * h.error, h.literal and share.is_power_of_two
        )

    def merges(self, squared: Distances, e: Distances) -> tuple[Mask, Mask]:
        """Whether two modes may lie within the merge radius, and whether they may lie beyond it."""
        closed, direct = (
            self.choices.merge_edge == "closed",
            self.choices.merge_radius < FINE_RADIUS,
        )
        return self.bounds.sides(squared, self.radius, e, closed, direct)

    def require_digits(self, e: float) -> None:
        if e > LARGEST_MEAN_ERROR * self.h.value:
            raise InconclusiveError(
                f"{self.bounds.arithmetic.precision} has too few digits for these data",
                f"a mean can be out by {e:.2g}, and h is {self.h.value:.3g}",
            )


def is_binned(given: MeanShiftInput, choices: FlatChoices) -> bool:
    return given.seeds is None and not given.from_rows(choices.seeds)


def precision_of(given: DataInput, choices: FlatChoices, declared: Precision) -> Precision:
    """MS-TYPES: the precision that this input is computed in."""
    return "float32" if choices.keeps_float32 and given.dtype == "float32" else declared
