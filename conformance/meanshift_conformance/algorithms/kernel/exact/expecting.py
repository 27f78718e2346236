"""What a fixture expects under some choices."""

from collections.abc import Iterable
from math import isfinite

import msgspec

from meanshift_reference.choices.kernel import KernelChoices

from ....exact_shared.admitting import SAFE_RANGE, Refusal, Undecided
from ....formats.cases import Case, Expectation, Json
from .numbers import Numbers
from .solve import SOLVERS


def expectation(
    operation: str, given: Json, choices: KernelChoices, numbers: Numbers
) -> Expectation:
    """Raises `Undecided` if two sound implementations of these choices could differ."""
    message, solver = SOLVERS[operation]
    try:
        solution = solver(msgspec.convert(given, message, strict=False), choices, numbers)
    except Refusal as refusal:
        return Expectation(refusal="required", error=refusal.kind)
    tolerance = {numbers.precision: solution.tolerance}
    if has_sizes_outside(given["X"], *SAFE_RANGE):  # MS-RANGE
        return Expectation(solution.output, tolerance, "allowed", "invalid_input")
    return Expectation(solution.output, tolerance)


def expect(case: Case, choices: KernelChoices) -> Expectation | None:
    try:
        return expectation(case.operation, case.input, choices, Numbers())
    except Undecided:
        return None


def has_sizes_outside(rows: Iterable[Iterable[float]], least: float, most: float) -> bool:
    sizes = (abs(float(x)) for row in rows for x in row)
    return any(size and isfinite(size) and not least <= size <= most for size in sizes)
