"""A flat mean shift under questioning. A step is read by ruling options out, or by bisection."""

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from meanshift_reference import MeanShift
from meanshift_reference.arrays import Indices, Points
from meanshift_reference.choices.flat import FlatChoices
from meanshift_reference.choices.profile import Profile
from meanshift_reference.errors import InvalidInputError

from ....formats.cases import Json
from ....judging.comparing import match_centers, renumbered
from ...questioning import Subject, Unreadable, agreed, narrowed, rule_out, simplest

CLOSE = 1e-4  # as a share of h: two centres that are nearer in each column are the same
TINY_UNIT = 2.0**-20


@dataclass(frozen=True)
class FlatReading:
    centers: Points
    labels: Indices
    output: Json

    def has_center(self, point: Sequence[float] | Points, within: float) -> bool:
        return bool((np.abs(self.centers - point) <= within).all(axis=1).any())


# Whether a fit agrees with the expected one, in which its centres have these numbers.
View: TypeAlias = Callable[[FlatReading, FlatReading, list[int]], bool]
# Whether a length is below the number sought, or `None` if the answer cannot be read.
Test: TypeAlias = Callable[[float], bool | None]


def same_order(got: FlatReading, expected: FlatReading, numbers: list[int]) -> bool:
    return numbers == sorted(numbers)


def same_labels(got: FlatReading, expected: FlatReading, numbers: list[int]) -> bool:
    return renumbered(got.labels.tolist(), numbers) == [*expected.labels]


def same_n_iter(got: FlatReading, expected: FlatReading, numbers: list[int]) -> bool:
    return got.output.get("n_iter") in (None, expected.output["n_iter"])


def column(*values: float) -> list[list[float]]:
    return [[value] for value in values]


def power_of_two(most: float) -> float:
    """The largest that is no more than this."""
    return math.ldexp(0.5, math.frexp(most)[1])


class FlatSubject(Subject[FlatChoices]):
    operation, record = "mean_shift", FlatChoices

    @property
    def from_rows(self) -> Json:
        """The option that makes each row its own seed, where one is needed."""
        return {"bin_seeding": False} if self.choices.seeds == "bins" else {}

    @property
    def seeds_on_grid(self) -> bool:
        return self.choices.seeds == "bins" and self.choices.bin_seed != "first_row"

    @property
    def resolution(self) -> float:
        """The share of a number to which it is measured."""
        return 2.0**-14 if self.is_float32 else 2.0**-30

    def fit(self, **given: Any) -> FlatReading | None:
        """`None` unless the backend has these options, and gives centres and labels."""
        if not self.offers(*given.keys() - {"X"}):
            return None
        output = self.backend.ask("mean_shift", **given) or {}
        try:
            centers, labels = np.array(output["centers"], float), np.array(output["labels"], int)
        except (KeyError, TypeError, ValueError, OverflowError):
            return None
        width = len(given["X"][0])
        centers = centers if len(centers) else centers.reshape(0, width)
        is_whole = centers.shape[1:] == (width,) and len(labels) == len(given["X"])
        return FlatReading(centers, labels, output) if is_whole else None

    def rule_out(
        self,
        names: Sequence[str],
        questions: Sequence[Json],
        view: View | None = None,
        close: float = CLOSE,
    ) -> None:
        """Keep the options under which the oracle gives the backend's centres, and agrees in
        `view`. A step is read if one of its options is left."""
        answered = ((given, got) for given in questions if (got := self.fit(**given)))
        left = rule_out(
            self.mixes(names), answered, lambda mix, one: self.explains(mix, *one, view, close)
        )
        self.found |= agreed(left)

    def expected(self, values: Json, given: Json) -> FlatReading | None:
        """The oracle's answer under the choices found so far and these, unless it refuses."""
        model = MeanShift(profile=Profile(flat=replace(self.choices, **values)))
        model.set_params(**{name: value for name, value in given.items() if name != "X"})
        try:
            with warnings.catch_warnings(action="ignore"):
                model.fit(given["X"])
        except InvalidInputError:
            return None
        return FlatReading(model.cluster_centers_, model.labels_, {"n_iter": model.n_iter_})

    def explains(
        self,
        values: Json,
        given: Json,
        got: FlatReading,
        view: View | None = None,
        close: float = CLOSE,
    ) -> bool:
        if (expected := self.expected(values, given)) is None:
            return False
        numbers = match_centers(got.centers, expected.centers, close * given["bandwidth"])
        return numbers is not None and (view is None or view(got, expected, numbers))

    def bisect(self, is_below: Test, low: float, high: float) -> float | None:
        """The number with the fewest digits at which `is_below` turns, between these two."""
        # Most numbers are round, and are found after a few questions.
        for share in 2.0**-4, 2.0**-9, self.resolution:
            try:
                low, high = narrowed(is_below, low, high, share)
            except Unreadable:
                return None
            decimals = (float(f"{high:.{digits}g}") for digits in range(1, 18))
            number = simplest(high * (1 - 2 * share), high * (1 + 2 * share), *decimals)
            if share > self.resolution and self.turns_at(is_below, number):
                break
        return number

    def turns_at(self, is_below: Test, number: float) -> bool:
        step = 8 * self.resolution * number
        return (is_below(number - step), is_below(number + step)) == (True, False)
