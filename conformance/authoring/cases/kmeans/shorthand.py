"""Short ways to write a case of k-means. The exact code gives the answers.

One input gives more than one case if its profiles differ in which outputs are fixed.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import Any, TypeAlias

from meanshift_conformance.algorithms.kmeans.clauses import PROFILES
from meanshift_conformance.algorithms.kmeans.exact import expecting
from meanshift_conformance.algorithms.kmeans.exact.chances import Key
from meanshift_conformance.algorithms.kmeans.exact.solve import KMeansSolver
from meanshift_conformance.algorithms.kmeans.messages import KMeansInput
from meanshift_conformance.exact_shared.admitting import Undecided
from meanshift_conformance.formats.cases import Again, Case, Expectation, Json, Tier
from meanshift_conformance.formats.messages import Rows
from meanshift_reference.choices import kmeans

from ...writer import TIERS, answered, unanswered

Cases: TypeAlias = list[Case]

NOT_SKLEARN = ("standard", "rustyml")
NOT_RUSTYML = ("standard", "sklearn")
SKLEARN = ("sklearn",)


def fit(
    id: str, clauses: str, exposes: str, X: Rows, init: Rows, labels: bool = True, **options: Any
) -> Cases:
    """A run from given centres. Without `labels`, the final ones need not be decided."""
    given: Json = {"X": X, "n_clusters": len(init), "init": init} | options
    return admitted(id, clauses, exposes, partial(KMeansSolver.fixed, labels=labels), **given)


def portable(
    id: str, clauses: str, exposes: str, X: Rows, k: int, labels: bool = True, **options: Any
) -> Cases:
    """A fit with the portable stream."""
    given: Json = {"X": X, "n_clusters": k, "n_init": 1} | options | {"stream": "splitmix64"}
    return admitted(id, clauses, exposes, partial(KMeansSolver.fixed, labels=labels), **given)


def any_run(id: str, clauses: str, exposes: str, X: Rows, **options: Any) -> Cases:
    """An input to refuse, or one whose answer is held to what every correct run satisfies."""
    return admitted(id, clauses, exposes, expecting.any_run, X=X, **options)


def grouped(
    id: str, clauses: str, exposes: str, X: Rows, groups: Sequence[int], **options: Any
) -> Cases:
    """A fit with any stream, which must find the `groups`."""
    given: Json = {"X": X, "n_clusters": max(groups) + 1, "random_state": 0} | options
    return admitted(id, clauses, exposes, groups_of(groups), **given)


def groups_of(groups: Sequence[int]) -> expecting.Solve:
    return partial(KMeansSolver.grouped, labels=groups)


def sample(
    id: str, clauses: str, exposes: str, X: Rows, k: int, key: Key, size: int, **options: Any
) -> Cases:
    """`size` fits with any stream, judged by how often each `key` comes up."""
    solve = partial(KMeansSolver.sampled, key=key)
    return admitted(id, clauses, exposes, solve, random_states=size, X=X, n_clusters=k, **options)


def repeat(id: str, clauses: str, exposes: str, again: Again, **given: Any) -> Cases:
    """A case that compares an implementation with itself, and so need not be decided."""
    # With an expectation, though an empty one, a random rule for empty clusters can leave it open.
    may_be_open = "init" in given and given["n_clusters"] > 1 and "random_state" not in given
    expect = Expectation() if may_be_open else None
    return [_case(id, clauses, exposes, given, PROFILES, again=again, expect=expect)]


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
    solve: expecting.Solve,
    *,
    profiles: Sequence[str] = PROFILES,
    robust: bool = False,
    random_states: int | None = None,
    **given: Any,
) -> Cases:
    """Raises `Undecided` unless the input is decided in each of `profiles`.

    `robust` keeps out of `core` a case whose point is that the norm identity must not be used.
    """
    solver = KMeansSolver(KMeansInput(**given))

    @cache
    def expect(profile: str, tier: Tier) -> Expectation:
        return expecting.expectation(solver, solve, kmeans.PROFILES[profile], tier)

    reason = None
    for tier in TIERS[robust or expecting.may_refuse(solver.given) :]:
        kinds: dict[tuple[str, ...], list[str]] = {}
        try:
            for profile in profiles:
                kinds.setdefault(tuple(expect(profile, tier).output or ()), []).append(profile)
        except Undecided as doubt:
            reason = f"{id} in {profile}: {doubt}"
            continue
        names = [id, *(f"{id}-in-{alike[0]}" for alike in list(kinds.values())[1:])]
        return [
            answered(
                _case(name, clauses, exposes, given, alike, random_states=random_states),
                expect,
                [tier],
            )
            for name, alike in zip(names, kinds.values(), strict=True)
        ]
    raise Undecided(reason)


def _case(
    id: str, clauses: str, exposes: str, given: Json, profiles: Sequence[str], **more: Any
) -> Case:
    format = 2 if "sample_weight" in given else 1
    return unanswered(
        f"kmeans/{id}", "kmeans", clauses, exposes, given, profiles, format=format, **more
    )
