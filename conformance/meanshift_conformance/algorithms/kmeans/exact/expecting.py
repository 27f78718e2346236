"""What a case expects under any choices: the right answer, and the bounds around it."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations
from typing import TypeAlias, get_args

import msgspec
import numpy as np

from meanshift_reference.choices.kmeans import KMeansChoices

from ....exact_shared.admitting import (
    Arithmetic,
    LeftOpen,
    Refusal,
    Undecided,
    decided,
    out_of_range,
    written_bound,
)
from ....formats.cases import Case, Expectation, Json, Precision, Tier
from ..messages import KMeansInput
from .chances import Key
from .openness import has_open_rows, has_portable_start
from .solve import KMeansSolver, Result, check_fit

Solve: TypeAlias = Callable[[KMeansSolver, KMeansChoices, Arithmetic], list[Result]]


def expect(case: Case, choices: KMeansChoices) -> Expectation | None:
    """`None` if a choice leaves the case open.

    Where only rounding does, it is an empty expectation, so that the judge follows each outcome.
    """
    given = msgspec.convert(case.input, KMeansInput, strict=False)
    stored = case.expect and case.expect.output
    try:
        found = expectation(KMeansSolver(given), _kind(given, stored or {}), choices, case.tier)
    except LeftOpen:
        return None
    except Undecided:
        is_sample = case.random_states is not None
        return None if is_sample else Expectation()
    return Expectation() if case.again else found


def _kind(given: KMeansInput, stored: Json) -> Solve:
    """How to answer a case, told from its input and from the shape of its stored answer."""
    if "outcomes" in stored:
        key = next(key for key in get_args(Key) if key in stored["outcomes"][0])
        return partial(KMeansSolver.sampled, key=key)
    if given.init is not None or (given.stream and given.n_init):
        return partial(KMeansSolver.fixed, labels=None)
    if "inertia" not in stored:
        return any_run
    rows = np.array(given.X)
    centers = np.array(stored.get("unordered_centers") or np.unique(rows, axis=0))
    groups = np.square(rows[:, None] - centers).sum(axis=2).argmin(axis=1)
    return partial(KMeansSolver.grouped, labels=groups.tolist())


def any_run(*_: object) -> list[Result]:
    """Nothing is expected but what every correct run satisfies."""
    return [Result()]


def expectation(
    solver: KMeansSolver, solve: Solve, choices: KMeansChoices, tier: Tier
) -> Expectation:
    """The right answer, if it is decided in float64 under this tier's arithmetic."""
    given = solver.given
    try:
        check_fit(given, choices)
    except Refusal as refusal:
        return Expectation(refusal="required", error=refusal.kind)
    is_unstated = given.init is None and given.stream and not has_portable_start(given, choices)
    if solve is not any_run and (has_open_rows(given, choices) or is_unstated):
        raise LeftOpen("which rows are used")
    right = solve(solver, choices, Arithmetic("float64", tier))
    outputs = [_output(result) for result in right]
    tolerance: dict[Precision, Json] = {"float64": _tolerance(right, right)}
    with suppress(Undecided):
        narrow = solve(solver, choices, Arithmetic("float32", tier))
        if tolerance["float64"] and list(map(_shape, narrow)) == list(map(_shape, right)):
            tolerance["float32"] = _tolerance(right, narrow)
    if choices.keeps_float32 and given.dtype == "float32" and tolerance["float64"]:  # KM-TYPES
        decided("float32" in tolerance, "the answer in float32")
        tolerance["float64"] = tolerance["float32"]
    output = {"outcomes": outputs} if "probability" in outputs[0] else outputs[0]
    if may_refuse(given):
        return Expectation(output, tolerance, refusal="allowed", error="invalid_input")
    return Expectation(output, tolerance)


def _shape(result: Result) -> tuple[object, ...]:
    return result.exact, len(result.centers), result.ordered, result.inertia is None


def _output(result: Result) -> Json:
    output: Json = {}
    if result.centers:
        name = "centers" if result.ordered else "unordered_centers"
        output[name] = [[float(x) for x in center] for center in result.centers]
    if result.inertia is not None:
        output["inertia"] = float(result.inertia)
    return output | {k: float(v) if isinstance(v, Fraction) else v for k, v in result.exact.items()}


def _tolerance(right: Sequence[Result], computed: Sequence[Result]) -> Json:
    tolerance: Json = {}
    pairs = list(zip(right, computed, strict=True))
    if right[0].centers:
        centers = [pair for a, b in pairs for pair in zip(a.centers, b.centers, strict=True)]
        tolerance["centers"] = [
            max(written_bound(a[column], b[column], error) for a, b in centers)
            for column, error in enumerate(computed[0].center_errors)
        ]
    if right[0].inertia is not None:
        underflow = Fraction(sys.float_info.min)
        tolerance["inertia"] = max(
            written_bound(
                a.inertia or Fraction(0), b.inertia or Fraction(0), b.inertia_error + underflow
            )
            for a, b in pairs
        )
    for a, b in combinations(right, 2):
        decided(not _may_be_confused(a, b, tolerance), "which outcome an answer is")
    return tolerance


def _may_be_confused(one: Result, other: Result, tolerance: Json) -> bool:
    if one.inertia is not None and other.inertia is not None:
        return bool(abs(one.inertia - other.inertia) <= 4 * tolerance["inertia"])
    if len(one.centers) != len(other.centers):
        return False
    return any(
        all(
            abs(a - b) <= 2 * bound
            for ours, theirs in zip(one.centers, order, strict=True)
            for a, b, bound in zip(ours, theirs, tolerance["centers"], strict=True)
        )
        for order in ([other.centers] if one.ordered else permutations(other.centers))
    )


def may_refuse(given: KMeansInput) -> bool:
    """KM-RANGE."""
    return out_of_range([*given.X, *(given.init or ()), *(given.predict or ())])
