"""Advice for a report, where many failures have one plain cause that is no wrong algorithm."""

import re
from collections.abc import Iterator, Sequence

import msgspec

from meanshift_reference.choices.profile import PROFILES, Profile

from ..running.runner import Trial

NON_FINITE = re.compile(rb'"(NaN|-?Infinity)"')
FEWEST = 3  # cases, before they count as a pattern


def adapter_slips(trials: Sequence[Trial]) -> Iterator[str]:
    spelt = [
        trial.result.verdict
        for trial in trials
        if trial.result.verdict != "unsupported"
        and NON_FINITE.search(msgspec.json.encode(trial.case.input))
    ]
    crashes = sum(trial.result.verdict == "error" for trial in trials)
    if len(spelt) >= FEWEST and set(spelt) == {"error"} and crashes < 2 * len(spelt):
        yield (
            'Hint: every request with "NaN", "Infinity" or "-Infinity" ends in an error. The'
            " protocol sends those numbers as strings. If the adapter does read them, then it is"
            " the library that lacks a check."
        )


def narrower_run(trials: Sequence[Trial]) -> Iterator[str]:
    failures = [trial.case for trial in trials if trial.result.is_failure]
    is_robust = all(case.tier == "robust" and not case.is_essential for case in failures)
    if is_robust and 0 < len(failures) < len(trials):
        yield "Every failure is in the robust tier: with --tier core, none is left."


def better_profile(own: Profile, declared: Profile, algorithms: set[str]) -> Iterator[str]:
    """A built-in profile that is nearer to the backend's own choices."""

    def distance(other: Profile) -> int:
        return sum(len(own.record(name).differences(other.record(name))) for name in algorithms)

    best = min(PROFILES.values(), key=distance)
    if 2 * distance(best) < distance(declared):
        yield f"The {best.name} profile fits better. Try --profile {best.name}."
