"""Judge by the laws alone, which need no profile, and name the cause of each break."""

from collections.abc import Sequence
from dataclasses import replace

from meanshift_reference.choices.claims import Claims
from meanshift_reference.choices.profile import ProfileLike

from ..formats.cases import Case, Precision
from ..formats.protocol import Answer
from ..formats.verdicts import Comparison, Result
from ..judging import essentials
from ..judging.answers import judge
from ..judging.repeating import LAST_BITS
from ..registry.essentials import NAME
from . import pins
from .runner import Runner

WORDS = 8  # of a message: enough to tell one error from another, and few that vary with the input


def by_laws(runner: Runner) -> Runner:
    """A runner that sends every case, whatever the profile claims, and holds it to no choice."""
    return replace(runner, profile=replace(runner.profile, claims=Claims()), judge=_judge)


def _judge(
    case: Case, answers: Sequence[Answer], profile: ProfileLike, precision: Precision
) -> list[Comparison]:
    if case.is_essential or (case.again and not answers[0].refused):
        found = judge(case, answers, profile, precision)
        return [Comparison(one.area, "pass") if one.summary == LAST_BITS else one for one in found]
    answer = answers[0]
    if answer.error == "unsupported":
        return [Comparison(NAME, "unsupported", summary=answer.message)]
    if case.expect and case.expect.refusal:  # no law says what becomes of bad input
        return [Comparison(NAME, "pass")]
    if answer.error == "internal":
        return [Comparison(NAME, "error", None, answer.cause, got=answer.message or None)]
    output, design = answer.output, case.design
    if output and (
        law := essentials.law_broken(case.operation, case.input, output, precision, design)
    ):
        return [law]
    return [Comparison(NAME, "pass")]


def causes_of(result: Result) -> list[str]:
    """What a failure shares with others of its bug, on any input: a clause, or an error's words."""
    kind = pins.kind_of(result.how)
    if result.broken and kind in pins.UNANSWERED:
        words = pins.words_of(result.message).split()[:WORDS] if kind != "hangs" else []
        return [" ".join([f"{result.algorithm}: {kind}", *words])]
    return [f"{result.algorithm}: {id}" for id in dict.fromkeys(c.clause for c in result.broken)]
