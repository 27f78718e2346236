"""Try a recipe at larger and larger sizes, and find the size at which it first goes wrong."""

from __future__ import annotations

import math
import re
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from msgspec import structs

from ..errors import IN_NUMPY
from ..formats.cases import Case, Recipe
from ..judging.essentials.recipes import LADDERS, SMALL

if TYPE_CHECKING:
    from .runner import Trial

QUICK = 1.2  # seconds that the next size may be expected to take
LONGEST_WAIT = 20.0  # for a size that was expected to be quick
STEEPEST = {"rows": 2, "clusters": 2, "new rows": 1, "columns": 1}  # powers of the size
NOISE = 0.01  # seconds, under which two times do not show how the cost grows
SEARCH_SECONDS = 10.0
ORDINARY_ROWS = 10_000  # no refusal excuses fewer
OUT_OF_MEMORY = re.compile(r"memory|alloc|heap space|\(Killed\)", re.IGNORECASE)


def recipe_of(case: Case) -> Recipe | None:
    return case.laws.recipe if case.laws else None


def is_grown(case: Case) -> bool:
    recipe = recipe_of(case)
    return recipe is not None and recipe.count > SMALL[recipe.grows]


@dataclass
class Sizes:
    """With `fixed`, every size up to that one is tried, however long it takes.

    So are those of the `listed` cases, whose known failure must show on a slow machine too.
    """

    fixed: int | None = None
    listed: Collection[str] = ()
    thresholds: set[int] = field(default_factory=set)  # sizes at which some recipe went wrong

    def wait(self, case: Case, timeout: float) -> float:
        return timeout if self.fixed or case.id in self.listed else min(timeout, LONGEST_WAIT)

    def climb(self, case: Case, run: Callable[[Case], Trial]) -> Trial:
        """The trial of the first size that goes wrong, or else of the largest that was tried."""
        assert case.laws
        laws, recipe = case.laws, case.laws.recipe
        assert recipe

        def at(count: int) -> Trial:
            own = structs.replace(laws, recipe=structs.replace(recipe, count=count))
            return run(structs.replace(case, laws=own))

        right, last = SMALL[recipe.grows], at(SMALL[recipe.grows])
        if last.result.verdict != "pass":
            return last
        overhead, costs = last.result.seconds, list[tuple[int, float]]()
        for count in self._ladder(recipe):
            is_slow = _expected(costs, count, STEEPEST[recipe.grows]) > QUICK
            if is_slow and not (self.fixed or case.id in self.listed):
                break
            trial = at(count)
            if _is_wrong(trial, count):
                return self._first_wrong(right, count, trial, at, recipe.grows)
            if trial.result.verdict != "pass":
                break
            right, last = count, trial
            costs.append((count, trial.result.seconds - overhead))
        return last

    def _ladder(self, recipe: Recipe) -> list[int]:
        rungs = LADDERS[recipe.grows]
        if self.fixed is None:
            return list(rungs)
        top = self.fixed if "rows" in recipe.grows else min(self.fixed, rungs[-1])
        return [
            count for count in (*(r for r in rungs if r < top), top) if count > SMALL[recipe.grows]
        ]

    def _first_wrong(
        self, right: int, wrong: int, trial: Trial, at: Callable[[int], Trial], noun: str
    ) -> Trial:
        deadline = time.monotonic() + SEARCH_SECONDS
        while wrong - right > 1 and time.monotonic() < deadline:
            middle = self._likeliest(right, wrong)
            tried = at(middle)
            if _is_wrong(tried, middle):
                wrong, trial = middle, tried
            elif tried.result.verdict == "pass":
                right = middle
            else:
                break
        self.thresholds.add(wrong)
        where = f"it is right with {right:,} {noun}, and wrong with {wrong:,}"
        found = [structs.replace(one, where=where) for one in trial.result.comparisons]
        return replace(trial, result=structs.replace(trial.result, comparisons=found))

    def _likeliest(self, right: int, wrong: int) -> int:
        """Faults begin at round numbers, and one fault begins at the same size in every recipe."""
        rounds = [2**power for power in range(21)] + [10**power for power in range(7)]
        for guesses in sorted(self.thresholds), sorted(rounds):
            near = (size + step for size in guesses for step in (-1, 0, 1))
            if inside := [size for size in near if right < size < wrong]:
                return inside[len(inside) // 2]
        return (right + wrong) // 2


def _expected(costs: list[tuple[int, float]], count: int, steepest: float) -> float:
    """The seconds that this size will take. It grows steeply, until the times show otherwise."""
    if not costs:
        return 0
    (size, seconds), power = costs[-1], steepest
    if len(costs) > 1 and costs[-2][1] > NOISE and seconds > NOISE:
        power = min(steepest, max(1, math.log(seconds / costs[-2][1], size / costs[-2][0])))
    return float(seconds * (count / size) ** power)


def _is_wrong(trial: Trial, count: int) -> bool:
    """Running out of memory is no fault, and nor is declining a very large input."""
    answer = trial.answers[-1]
    is_too_much = OUT_OF_MEMORY.search(f"{answer.cause} {answer.message}")
    declines = answer.refused and IN_NUMPY not in answer.message and count > ORDINARY_ROWS
    return trial.result.is_failure and not is_too_much and not declines
