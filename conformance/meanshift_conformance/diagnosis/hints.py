"""Advice for a report, where many failures have one plain cause that is no wrong algorithm."""

import re
from collections.abc import Iterator, Sequence

import msgspec

from meanshift_reference.choices.profile import PROFILES

from ..judging.answers import judge
from ..judging.operations import operations
from ..running.runner import Trial
from ..running.suite import in_profile

NON_FINITE = re.compile(rb'"(NaN|-?Infinity)"')
FEWEST = 3  # cases, before they count as a pattern


def adapter_slips(trials: Sequence[Trial]) -> Iterator[str]:
    bare = [
        trial
        for trial in trials
        if "bandwidth" in operations()[trial.case.operation].options
        and "bandwidth" not in trial.case.input
    ]
    if sum(trial.result.is_failure for trial in bare) >= FEWEST and all(
        trial.answers[0].output is None for trial in bare
    ):
        yield (
            "Hint: it answers no request that lacks a `bandwidth`. If it cannot choose one itself,"
            " reply to those with the error `unsupported`."
        )
    spelt = [
        trial.result.verdict
        for trial in trials
        if trial.result.verdict != "unsupported"
        and NON_FINITE.search(msgspec.json.encode(trial.case.input))
    ]
    if len(spelt) >= FEWEST and set(spelt) == {"error"}:
        yield (
            'Hint: every request with "NaN", "Infinity" or "-Infinity" ends in an error. The'
            " protocol sends those numbers as strings, and such input must be refused."
        )


def better_profile(trials: Sequence[Trial], profile: str) -> list[str]:
    """A note, if the same answers would fail fewer cases under another profile."""
    gains = {}
    for other in PROFILES:
        shared = [t for t in trials if t.case.overrides and in_profile([t.case], other)]
        before = sum(bool(trial.result.broken) for trial in shared)
        after = sum(
            any(found.is_broken for found in judge(t.case, t.answers, other, t.precision))
            for t in shared
        )
        gains[other] = before - after
    best = max(gains, key=gains.__getitem__)
    if gains[best] <= 0:
        return []
    return [
        f"The {best} profile fits better than {profile}: {gains[best]} fewer of these cases would"
        f" fail. Try --profile {best}."
    ]
