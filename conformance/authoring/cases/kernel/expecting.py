"""From an input to a case: its right answer in each profile, its tolerances and its tier."""

from collections.abc import Callable, Sequence
from math import isfinite
from typing import Any

from meanshift_conformance.algorithms.kernel.clauses import PROFILES
from meanshift_conformance.algorithms.kernel.exact import solve
from meanshift_conformance.algorithms.kernel.messages import (
    DensityInput,
    HierarchyInput,
    KernelFitInput,
    SelectInput,
)
from meanshift_conformance.exact.admitting import SAFE_RANGE, Refusal, Undecided
from meanshift_conformance.formats.cases import Again, Case, Expectation, Json
from meanshift_conformance.formats.messages import Rows

STANDARD, ACCORD = ("standard",), ("accord",)
KERNELS = ("gaussian", "epanechnikov", "biweight")
SOLVERS: dict[str, tuple[type, Callable[[Any, str], tuple[Json, Json]]]] = {
    "kernel_mean_shift": (KernelFitInput, solve.fit),
    "kernel_density": (DensityInput, solve.values),
    "select_bandwidth": (SelectInput, solve.bandwidth),
    "mode_hierarchy": (HierarchyInput, solve.hierarchy),
}
Bandwidth = float | list[float] | None


def fit(
    id: str, clauses: str, exposes: str, X: Rows, bandwidth: Bandwidth = None, **options: Any
) -> Case:
    given: Json = {"X": X} | ({} if bandwidth is None else {"bandwidth": bandwidth})
    return answered(id, "kernel_mean_shift", clauses, exposes, **given, **options)


def density(
    id: str, clauses: str, exposes: str, X: Rows, bandwidth: Bandwidth, at: Rows, **options: Any
) -> Case:
    return answered(
        id, "kernel_density", clauses, exposes, X=X, bandwidth=bandwidth, at=at, **options
    )


def select(id: str, clauses: str, exposes: str, X: Rows, **options: Any) -> Case:
    return answered(id, "select_bandwidth", clauses, exposes, X=X, **options)


def hierarchy(
    id: str, clauses: str, exposes: str, X: Rows, bandwidths: list[float], **options: Any
) -> Case:
    return answered(id, "mode_hierarchy", clauses, exposes, X=X, bandwidths=bandwidths, **options)


def repeat(
    id: str, exposes: str, again: Again, operation: str = "kernel_mean_shift", **given: Any
) -> Case:
    """A case that compares an implementation with itself, and so need not be decided."""
    return _case(id, operation, "KS-INPUT", exposes, given, _profiles(operation, given), again)


def answered(
    id: str, operation: str, clauses: str, exposes: str, profiles: Sequence[str] = (), **given: Any
) -> Case:
    """Raises `Undecided` unless it is decided in each profile: by default, all that can run it."""
    if given.get("kernel") == "gaussian" and "/params/" not in f"/{id}":
        del given["kernel"]
    profiles = profiles or _profiles(operation, given)
    expected: dict[str, Expectation] = {}
    for profile in profiles:
        if expected and operation in ("select_bandwidth", "mode_hierarchy"):
            expected[profile] = expected["standard"]
            continue
        try:
            expected[profile] = expectation(operation, given, profile)
        except Undecided as doubt:
            raise Undecided(f"{id} in {profile}: {doubt}") from None
    case = _case(id, operation, clauses, exposes, given, profiles)
    # An override cannot take a key away, so the profile with the fewest goes first.
    fewest_first = sorted(expected.items(), key=lambda item: len(item[1].output or ()))
    return case.expecting(dict(fewest_first))


def expectation(operation: str, given: Json, profile: str) -> Expectation:
    message, solver = SOLVERS[operation]
    try:
        output, tolerance = solver(message(**given), profile)
    except Refusal as refusal:
        return Expectation(refusal="required", error=refusal.kind)
    if _has_sizes_outside(given, *SAFE_RANGE):  # MS-RANGE
        return Expectation(output, {"float64": tolerance}, "allowed", "invalid_input")
    return Expectation(output, {"float64": tolerance})


def _profiles(operation: str, given: Json) -> Sequence[str]:
    beyond_accord = given.get("kernel") == "biweight" or given.keys() & {"adaptive", "cutoff"}
    return STANDARD if beyond_accord and operation.startswith("kernel_") else PROFILES


def _has_sizes_outside(given: Json, least: float, most: float) -> bool:
    sizes = (abs(x) for row in given["X"] for x in row)
    return any(size and isfinite(size) and not least <= size <= most for size in sizes)


def _case(
    id: str,
    operation: str,
    clauses: str,
    exposes: str,
    given: Json,
    profiles: Sequence[str],
    again: Again | None = None,
) -> Case:
    return Case(
        format=1,
        id=f"kernel/{id}",
        operation=operation,
        clauses=clauses.split(),
        profiles=list(profiles),
        tier="robust" if _has_sizes_outside(given, 1e-6, 1e5) else "core",
        exposes=exposes,
        input=given,
        again=again,
    )
