"""Short ways to write a case of each operation."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from msgspec import structs

from meanshift_conformance.algorithms.kernel.clauses import PROFILES
from meanshift_conformance.algorithms.kernel.exact.expecting import expectation, has_sizes_outside
from meanshift_conformance.algorithms.kernel.exact.numbers import Numbers
from meanshift_conformance.exact_shared.admitting import Undecided
from meanshift_conformance.formats.cases import Again, Case, Expectation, Json, Tier
from meanshift_conformance.formats.messages import Rows
from meanshift_reference.choices.kernel import PROFILES as CHOICES
from meanshift_reference.choices.kernel import KernelChoices

from ... import writer

STANDARD, ACCORD = ("standard",), ("accord",)
KERNELS = ("gaussian", "epanechnikov", "biweight")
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
    profiles = _profiles(operation, given)
    return writer.unanswered(
        f"kernel/{id}", operation, "KS-INPUT", exposes, given, profiles, again=again
    )


def answered(
    id: str, operation: str, clauses: str, exposes: str, profiles: Sequence[str] = (), **given: Any
) -> Case:
    """Raises `Undecided` unless it is decided in each profile: by default, all that can run it."""
    if given.get("kernel") == "gaussian" and "/params/" not in f"/{id}":
        del given["kernel"]
    profiles = profiles or _profiles(operation, given)
    case = writer.unanswered(f"kernel/{id}", operation, clauses, exposes, given, profiles)

    @cache
    def under(choices: KernelChoices, tier: Tier) -> Expectation:
        wide = expectation(operation, given, choices, Numbers(wide=True))
        with suppress(Undecided):
            if wide.output and tier == "core":
                return _joined(wide, expectation(operation, given, choices, Numbers("float32")))
        return wide

    def expect(profile: str, tier: Tier) -> Expectation:
        return under(CHOICES[profile if operation.startswith("kernel_") else "standard"], tier)

    # An override cannot take a key away, so the profile with the fewest goes first.
    tier: Tier = "robust" if has_sizes_outside(given["X"], 1e-6, 1e5) else "core"
    with suppress(Undecided):
        profiles = sorted(profiles, key=lambda profile: len(expect(profile, tier).output or ()))
    return writer.answered(structs.replace(case, profiles=list(profiles)), expect, [tier])


def _joined(wide: Expectation, narrow: Expectation) -> Expectation:
    """With the tolerance of float32 too, if that decides all the same outputs."""
    if (wide.output or {}).keys() != (narrow.output or {}).keys():
        return wide
    return structs.replace(wide, tolerance=(wide.tolerance or {}) | (narrow.tolerance or {}))


def _profiles(operation: str, given: Json) -> Sequence[str]:
    beyond_accord = given.get("kernel") == "biweight" or given.keys() & {"adaptive", "cutoff"}
    return STANDARD if beyond_accord and operation.startswith("kernel_") else PROFILES
