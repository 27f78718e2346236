"""From an input to fixtures: the right answer in each stored profile, and the case's tier."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import structs

from meanshift_conformance.exact_shared.admitting import Undecided
from meanshift_conformance.formats.cases import Case, Expectation, Json, Tier

TIERS: tuple[Tier, ...] = ("core", "robust")


def unanswered(
    id: str,
    operation: str,
    clauses: str,
    exposes: str,
    given: Json,
    profiles: Sequence[str],
    **more: Any,
) -> Case:
    """A case with no expected value yet. One that is asked `again` needs none."""
    fields: Json = {"format": 1, "tier": "core"} | more
    return Case(
        id=id,
        operation=operation,
        clauses=clauses.split(),
        profiles=list(profiles),
        exposes=exposes,
        input=given,
        **fields,
    )


def answered(
    case: Case, expect: Callable[[str, Tier], Expectation], tiers: Sequence[Tier] = TIERS
) -> Case:
    """The case in the first of `tiers` that decides it in all its profiles, else `Undecided`."""
    for tier in tiers:
        expected = {}
        try:
            for profile in case.profiles:
                expected[profile] = expect(profile, tier)
        except Undecided as doubt:
            reason = f"{case.id} in {profile}: {doubt}"
        else:
            return structs.replace(case, tier=tier).expecting(expected)
    raise Undecided(reason)
