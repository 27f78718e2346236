"""From an input to cases: the right answer in each profile, its tolerances and its tier.

One input gives more than one case if its profiles differ in which outputs are fixed.
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations
from typing import Any, TypeAlias

from msgspec import structs

from meanshift_conformance.algorithms.kmeans.clauses import PROFILES
from meanshift_conformance.algorithms.kmeans.exact.bounds import require
from meanshift_conformance.algorithms.kmeans.exact.chances import Key
from meanshift_conformance.algorithms.kmeans.exact.solve import Result, Solver, check_fit
from meanshift_conformance.algorithms.kmeans.messages import KMeansInput
from meanshift_conformance.exact.admitting import (
    Arithmetic,
    Refusal,
    Undecided,
    out_of_range,
    written_bound,
)
from meanshift_conformance.formats.cases import Again, Case, Expectation, Json, Precision, Tier
from meanshift_conformance.formats.messages import Rows

Cases: TypeAlias = list[Case]
Solve: TypeAlias = Callable[[Solver, str, Arithmetic], list[Result]]

NOT_SKLEARN = ("standard", "rustyml")
NOT_RUSTYML = ("standard", "sklearn")
SKLEARN = ("sklearn",)


def fit(
    id: str, clauses: str, exposes: str, X: Rows, init: Rows, labels: bool = True, **options: Any
) -> Cases:
    """A run from given centres. Without `labels`, the final ones need not be decided."""
    given: Json = {"X": X, "n_clusters": len(init), "init": init} | options
    return admitted(id, clauses, exposes, partial(Solver.fixed, labels=labels), **given)


def portable(
    id: str, clauses: str, exposes: str, X: Rows, k: int, labels: bool = True, **options: Any
) -> Cases:
    """A fit with the portable stream."""
    given: Json = {"X": X, "n_clusters": k, "n_init": 1} | options | {"stream": "splitmix64"}
    return admitted(id, clauses, exposes, partial(Solver.fixed, labels=labels), **given)


def any_run(id: str, clauses: str, exposes: str, X: Rows, **options: Any) -> Cases:
    """An input to refuse, or one whose answer is held to what every correct run satisfies."""
    return admitted(id, clauses, exposes, lambda *_: [Result()], X=X, **options)


def grouped(
    id: str, clauses: str, exposes: str, X: Rows, groups: Sequence[int], **options: Any
) -> Cases:
    """A fit with any stream, which must find the `groups`."""
    given: Json = {"X": X, "n_clusters": max(groups) + 1, "random_state": 0} | options
    return admitted(id, clauses, exposes, partial(Solver.grouped, labels=groups), **given)


def sample(
    id: str, clauses: str, exposes: str, X: Rows, k: int, key: Key, size: int, **options: Any
) -> Cases:
    """`size` fits with any stream, judged by how often each `key` comes up."""
    solve = partial(Solver.sampled, key=key)
    found = admitted(id, clauses, exposes, solve, X=X, n_clusters=k, **options)
    return [structs.replace(case, random_states=size) for case in found]


def repeat(id: str, clauses: str, exposes: str, again: Again, **given: Any) -> Cases:
    """A case that compares an implementation with itself, and so need not be decided."""
    return [structs.replace(_case(id, clauses, exposes, given), again=again)]


def first_decided(attempts: Iterable[Callable[[], Cases]]) -> Cases:
    for attempt in attempts:
        try:
            return attempt()
        except Undecided as doubt:
            last = doubt
    raise last


def admitted(
    id: str,
    clauses: str,
    exposes: str,
    solve: Solve,
    *,
    profiles: Sequence[str] = PROFILES,
    robust: bool = False,
    **given: Any,
) -> Cases:
    """Raises `Undecided` unless the input is decided in each of `profiles`.

    `robust` keeps out of `core` a case whose point is that the norm identity must not be used.
    """
    solver = Solver(KMeansInput(**given))
    tiers: list[Tier] = ["robust"] if robust or _may_refuse(solver.given) else ["core", "robust"]
    for tier in tiers:
        kinds: dict[tuple[str, ...], dict[str, Expectation]] = {}
        try:
            for profile in profiles:
                found = expectation(solver, solve, profile, tier)
                kinds.setdefault(tuple(found.output or ()), {})[profile] = found
        except Undecided as doubt:
            reason = f"{id} in {profile}: {doubt}"
            continue
        names = [id, *(f"{id}-in-{next(iter(kind))}" for kind in list(kinds.values())[1:])]
        return [
            structs.replace(_case(name, clauses, exposes, given), tier=tier).expecting(kind)
            for name, kind in zip(names, kinds.values(), strict=True)
        ]
    raise Undecided(reason)


def _case(id: str, clauses: str, exposes: str, given: Json) -> Case:
    return Case(
        format=1,
        id=f"kmeans/{id}",
        operation="kmeans",
        clauses=clauses.split(),
        profiles=list(PROFILES),
        tier="core",
        exposes=exposes,
        input=given,
    )


def expectation(solver: Solver, solve: Solve, profile: str, tier: Tier) -> Expectation:
    """The right answer, if it is decided in float64 under this tier's arithmetic."""
    try:
        check_fit(solver.given, profile)
    except Refusal as refusal:
        return Expectation(refusal="required", error=refusal.kind)
    right = solve(solver, profile, Arithmetic("float64", tier))
    outputs = [_output(result) for result in right]
    tolerance: dict[Precision, Json] = {"float64": _tolerance(right, right)}
    with suppress(Undecided):
        narrow = solve(solver, profile, Arithmetic("float32", tier))
        if tolerance["float64"] and list(map(_shape, narrow)) == list(map(_shape, right)):
            tolerance["float32"] = _tolerance(right, narrow)
    output = {"outcomes": outputs} if "probability" in outputs[0] else outputs[0]
    if _may_refuse(solver.given):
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
        require(not _may_be_confused(a, b, tolerance), "which outcome an answer is")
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


def _may_refuse(given: KMeansInput) -> bool:
    """KM-RANGE."""
    return out_of_range([*given.X, *(given.init or ()), *(given.predict or ())])
