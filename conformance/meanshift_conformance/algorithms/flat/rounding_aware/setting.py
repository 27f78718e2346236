"""One fit as the judge sees it: the rounded input, its thresholds, and their bounds."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from meanshift_reference.arrays import Points
from meanshift_reference.flat.profiles import PROFILES
from meanshift_reference.flat.rules import Rules

from ....judging.rounding import Amount, Arithmetic, Bounds, InconclusiveError, Length, norms
from ..messages import MeanShiftInput

# Past these shares of h and of its square, a pass would say next to nothing.
LARGEST_MEAN_ERROR = 1 / 8
LARGEST_LOSS = 1 / 4
MOST_MOVES = 2**62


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
class Setting:
    """`waived` names a clause to go without, in order to learn whether it is the broken one."""

    given: MeanShiftInput
    profile: str
    points: Points
    h: Length
    bounds: Bounds
    rules: Rules
    allowance: Allowance = field(default_factory=Allowance)
    waived: Literal["MS-WINDOW", "MS-STOP", "MS-LIMIT", "MS-BINS", "MS-SEEDS"] | None = None

    @classmethod
    def of(
        cls,
        given: MeanShiftInput,
        profile: str,
        points: Points,
        h: Length,
        arithmetic: Arithmetic,
        allowance: Allowance,
    ) -> "Setting":
        arithmetic.require_range(h.value, "the bandwidth")
        seeds = None if given.seeds is None else arithmetic.table(given.seeds)
        binned = given.bin_seeding and seeds is None
        rules = PROFILES[profile](
            h.value, given.max_iter, given.tol, binned, given.min_bin_freq, given.cluster_all, seeds
        )
        others = [] if seeds is None else [seeds]
        if binned and profile == "sklearn":
            others = [np.round(points / h.value) * h.value]
        bounds = Bounds.of(arithmetic, points, *others, blur=allowance.blur)
        if bounds.identity_loss > LARGEST_LOSS * h.value**2:
            where = f"it can lose {bounds.identity_loss:.2g}, and h squared is {h.value**2:.2g}"
            raise InconclusiveError("the data lie too far out for the norm identity", where)
        setting = cls(given, profile, points, h, bounds, rules, allowance)
        setting.require_digits(float(norms(bounds.column_errors(np.array([1])))[0]) + h.error)
        return setting

    @property
    def tolerance(self) -> Length:
        """MS-TOL."""
        arithmetic, value = self.bounds.arithmetic, self.rules.tolerance()
        if self.given.tol is None:
            return Length(value, value * self.h.error / self.h.value)
        # No move is longer than h, and the bound on underflow covers a square that is tiny.
        return arithmetic.length(min(value, 4 * self.h.value))

    @property
    def moves_allowed(self) -> int:
        return min(self.rules.moves_allowed(), MOST_MOVES)

    def require_digits(self, e: float) -> None:
        if e > LARGEST_MEAN_ERROR * self.h.value:
            raise InconclusiveError(
                f"{self.bounds.arithmetic.precision} has too few digits for these data",
                f"a mean can be out by {e:.2g}, and h is {self.h.value:.3g}",
            )
