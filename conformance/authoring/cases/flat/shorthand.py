"""Short ways to write a case. The exact code answers it in each stored profile."""

from collections.abc import Sequence
from typing import Any

from meanshift_conformance.algorithms.flat.clauses import PROFILES
from meanshift_conformance.algorithms.flat.exact.expecting import expectation, may_refuse
from meanshift_conformance.algorithms.flat.exact.solve import FlatSolver
from meanshift_conformance.algorithms.flat.messages import EstimateInput, MeanShiftInput
from meanshift_conformance.formats.cases import Again, Case, Json
from meanshift_conformance.formats.messages import Rows
from meanshift_reference.choices import flat

from ...writer import TIERS, answered, unanswered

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
    case = unanswered(id, "mean_shift", clauses, exposes, given, profiles)
    return _answered(case, FlatSolver(MeanShiftInput(**given)))


def estimate(
    id: str, clauses: str, exposes: str, X: Rows, random_states: int | None = None, **options: Any
) -> Case:
    """An `estimate_bandwidth` case."""
    given: Json = {"X": X} | options
    case = unanswered(
        id, "estimate_bandwidth", clauses, exposes, given, PROFILES, random_states=random_states
    )
    return _answered(case, FlatSolver(EstimateInput(**given)))


def repeat(
    id: str, clauses: str, exposes: str, again: Again, operation: str = "mean_shift", **given: Any
) -> Case:
    """A case that compares an implementation with itself, and so need not be decided."""
    return unanswered(id, operation, clauses, exposes, given, PROFILES, again=again)


def _answered(case: Case, solver: FlatSolver) -> Case:
    tiers = TIERS[1:] if may_refuse(solver.given) else TIERS
    return answered(case, lambda name, tier: expectation(solver, flat.PROFILES[name], tier), tiers)
