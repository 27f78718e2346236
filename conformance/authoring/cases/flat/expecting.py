"""From an input to a case: its right answer in each profile, its tolerances and its tier."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec import structs

from meanshift_conformance.algorithms.flat.clauses import PROFILES
from meanshift_conformance.algorithms.flat.exact.solve import Solution, Solver
from meanshift_conformance.algorithms.flat.messages import EstimateInput, MeanShiftInput
from meanshift_conformance.exact.admitting import (
    Arithmetic,
    Refusal,
    Undecided,
    out_of_range,
    written_bound,
)
from meanshift_conformance.formats.cases import Again, Case, Expectation, Json, Precision, Tier
from meanshift_conformance.formats.messages import Rows

NOT_SKLEARN = ("standard", "rustyml")
# RustyML's default tolerance is absolute, so in huge units rounding alone can keep a seed moving.
NOT_RUSTYML = ("standard", "sklearn")
SKLEARN = ("sklearn",)


def fit(
    id: str,
    clauses: str,
    exposes: str,
    X: Rows,
    bandwidth: float | None = None,
    *,
    profiles: Sequence[str] = PROFILES,
    **options: Any,
) -> Case:
    """A `mean_shift` case. Raises `Undecided` unless it is decided in each of `profiles`."""
    given: Json = {"X": X} | ({} if bandwidth is None else {"bandwidth": bandwidth}) | options
    case = _case(id, "mean_shift", clauses, exposes, given)
    return _answered(case, Solver(MeanShiftInput(**given)), profiles)


def estimate(
    id: str, clauses: str, exposes: str, X: Rows, random_states: int | None = None, **options: Any
) -> Case:
    """An `estimate_bandwidth` case."""
    given: Json = {"X": X} | options
    case = _case(id, "estimate_bandwidth", clauses, exposes, given, random_states=random_states)
    return _answered(case, Solver(EstimateInput(**given)), PROFILES)


def repeat(
    id: str, clauses: str, exposes: str, again: Again, operation: str = "mean_shift", **given: Any
) -> Case:
    """A case that compares an implementation with itself, and so need not be decided."""
    return _case(id, operation, clauses, exposes, given, again=again)


def _case(id: str, operation: str, clauses: str, exposes: str, given: Json, **more: Any) -> Case:
    return Case(
        format=1,
        id=id,
        operation=operation,
        clauses=clauses.split(),
        profiles=list(PROFILES),
        tier="core",
        exposes=exposes,
        input=given,
        **more,
    )


def _answered(case: Case, solver: Solver, profiles: Sequence[str]) -> Case:
    tiers: list[Tier] = ["robust"] if _may_refuse(solver.given) else ["core", "robust"]
    for tier in tiers:
        try:
            expected = {}
            for profile in profiles:
                expected[profile] = expectation(solver, profile, tier)
        except Undecided as doubt:
            reason = f"{case.id} in {profile}: {doubt}"
        else:
            return structs.replace(case, tier=tier).expecting(expected)
    raise Undecided(reason)


def expectation(solver: Solver, profile: str, tier: Tier) -> Expectation:
    """The right answer, if it is decided in float64 under this tier's arithmetic."""
    try:
        right = solver.solve(profile, Arithmetic("float64", tier))
    except Refusal as refusal:
        in_both = _is_refused_in_float32(solver, profile, tier)
        return Expectation(None, None if in_both else {"float64": {}}, "required", refusal.kind)
    output = _output(right)
    tolerance: dict[Precision, Json] = {"float64": _tolerance(right, right)}
    with suppress(Undecided, Refusal):
        narrow = solver.solve(profile, Arithmetic("float32", tier))
        if narrow.discrete == right.discrete:
            tolerance["float32"] = _tolerance(right, narrow)
    if _may_refuse(solver.given):
        return Expectation(output, tolerance, refusal="allowed", error="invalid_input")
    return Expectation(output, tolerance)


def _is_refused_in_float32(solver: Solver, profile: str, tier: Tier) -> bool:
    """A refusal for want of a mode hangs on distances, which float32 may round another way."""
    try:
        with suppress(Undecided):
            solver.solve(profile, Arithmetic("float32", tier))
    except Refusal:
        return True
    return False


def _output(right: Solution) -> Json:
    output: Json = {}
    if right.centers:
        output["centers"] = [[float(x) for x in center] for center in right.centers]
    output |= right.discrete
    values = [float(length.value) for length in right.bandwidths]
    if len(values) > 1:
        output["bandwidth_one_of"] = sorted(set(values))
    elif values:
        output["bandwidth"] = values[0]
    return output


def _tolerance(right: Solution, computed: Solution) -> Json:
    tolerance: Json = {}
    pairs = list(zip(right.centers, computed.centers, strict=True))
    if pairs:
        tolerance["centers"] = [
            max(written_bound(a[column], b[column], error) for a, b in pairs)
            for column, error in enumerate(computed.center_errors)
        ]
    if right.bandwidths:
        lengths = zip(right.bandwidths, computed.bandwidths, strict=True)
        tolerance["bandwidth"] = max(written_bound(a.value, b.value, b.error) for a, b in lengths)
    return tolerance


def _may_refuse(given: MeanShiftInput | EstimateInput) -> bool:
    """MS-RANGE."""
    rows = [
        *given.X,
        *(getattr(given, "seeds", None) or ()),
        *(getattr(given, "predict", None) or ()),
    ]
    return out_of_range(rows, getattr(given, "bandwidth", None) or 0)
