"""The notes of a run of `check`: what to try next, and what was not tried."""

from collections.abc import Iterator

from meanshift_reference.choices.profile import Profile

from ..backends.target import Target
from ..diagnosis import hints
from ..diagnosis.findings import Diagnosis
from ..formats.protocol import Hello
from ..registry.algorithms import ALGORITHMS
from ..running.runner import Trial
from . import statement
from .summarizing import offered

OWN_FAULT = "A fault in meanshift-spec kept it from finding the causes of some failures."


def next_steps(
    trials: list[Trial], found: Diagnosis, profile: Profile, target: Target, writes_profile: bool
) -> Iterator[str]:
    for fault in found.faults:
        yield f"{OWN_FAULT} The verdicts stand. Please report this: {fault}"
    yield from hints.narrower_run(trials)
    yield from hints.adapter_slips(trials)
    yield from hints.distorted_choices(found.findings)
    if statement.passes_essentials(trials):
        yield from hints.another_algorithm(found.findings)
    if target.profile is None:
        yield from hints.better_profile(found.own, profile, offered(t.result for t in trials))
    for algorithm, names in found.unread.items():
        if names and writes_profile:
            yield (
                f"The answers do not show these choices of {ALGORITHMS[algorithm].title}, which"
                f" you may set by hand if the library has them: {', '.join(names)}."
            )
    if found.own != profile and not writes_profile:
        yield (
            "To be held to your own choices and limits, add --write-profile FILE once, and"
            " from then on --profile FILE."
        )


def about_options(target: Target, hello: Hello) -> Iterator[str]:
    if target.options:
        yield f"Judged with {', '.join(target.options)}."
    if hello.unsent:
        how = " Set one with --option NAME=VALUE." * isinstance(target.backend, str)
        yield f"Never sent, and so judged only at the default: {', '.join(hello.unsent)}.{how}"
