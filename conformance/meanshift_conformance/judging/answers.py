"""From a case and its answers to comparisons. Nothing here knows a backend or an algorithm."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from meanshift_reference.choices.profile import Profile, ProfileLike, load_profile

from ..formats.cases import Case, Expectation, Precision
from ..formats.protocol import Answer
from ..formats.verdicts import Comparison, verdict_of
from . import essentials
from .essentials.designs import restriction
from .expecting import expectation_of
from .operations import MalformedAnswerError, Operation, Question, operations
from .refusals import ERRORS, must_answer, must_refuse
from .repeating import DETERMINISM, compare_repeats

LEFT_OPEN = "a choice of the profile leaves this case open"


def judge(
    case: Case, answers: Sequence[Answer], profile: ProfileLike, precision: Precision
) -> list[Comparison]:
    if case.is_essential:
        return essentials.judge(case, answers, precision)
    if case.design and answers[0].refused and (why := restriction(case.design, case.input)):
        return [Comparison(operations()[case.operation].area, "unsupported", summary=why)]
    found = _by_the_rules(case, answers, load_profile(profile), precision)
    return [*_by_the_laws(case, answers, precision, found), *found]


def _by_the_laws(
    case: Case, answers: Sequence[Answer], precision: Precision, found: list[Comparison]
) -> list[Comparison]:
    """The first law that one of the answers breaks."""
    verdict = verdict_of(found)
    # The rules of mean shift leave nothing open, so an answer that they give needs no more judging.
    is_exact = verdict == "pass" and case.operation != "kmeans" and not case.again
    is_bad_input = case.expect is not None and case.expect.refusal == "required"
    if is_exact or is_bad_input or verdict in ("error", "unsupported"):
        return []
    # A later answer to a case that is asked again is held to the first one.
    outputs = [answer.output for answer in (answers[:1] if case.again else answers)]
    for output in {repr(output): output for output in outputs if output}.values():
        if law := essentials.law_broken(case.operation, case.input, output, precision, case.design):
            return [law]
    return []


def _by_the_rules(
    case: Case, answers: Sequence[Answer], profile: Profile, precision: Precision
) -> list[Comparison]:
    operation = operations()[case.operation]
    answered = all(answer.error != "unsupported" for answer in answers)
    stated = expectation_of(case, profile) if answered else case.expect
    expectation = stated or Expectation()
    area = DETERMINISM if case.again else ERRORS if expectation.refusal else operation.area
    for answer in answers:
        if answer.error == "unsupported":
            return [Comparison(area, "unsupported", summary=answer.message)]
        if answer.error == "internal":
            return [Comparison(area, "error", None, answer.cause, got=answer.message or None)]
    if stated is None:
        return [Comparison(area, "inconclusive", summary=LEFT_OPEN)]
    question = Question(
        input=operation.read_input(case.input),
        clauses=case.clauses,
        profile=profile,
        precision=precision,
        tier=case.tier,
        expected=expectation.output or {},
        tolerance=(expectation.tolerance or {}).get(precision, {}),
    )
    try:
        found = list(_compare(case, operation, question, expectation, answers))
    except MalformedAnswerError as error:
        return [Comparison(area, "error", None, "the answer has the wrong shape", got=str(error))]
    if any((answer.output or {}).get("input_unchanged") is False for answer in answers):
        clause = operation.determinism_clause
        found.append(Comparison(DETERMINISM, "fail", clause, "the input was changed"))
    return found


def _compare(
    case: Case,
    operation: Operation[Any, Any],
    question: Question[Any],
    expectation: Expectation,
    answers: Sequence[Answer],
) -> Iterator[Comparison]:
    refusal = next((answer for answer in answers if answer.refused), None)
    decided = expectation.holds_at(question.precision)
    repeated = case.again or case.random_states  # valid in float64, but perhaps beyond float32
    if expectation.refusal and refusal:
        yield Comparison(ERRORS, "pass")
    elif expectation.refusal == "required" and decided:
        yield must_refuse(case.clauses[0], answers[0].output or {})
    elif refusal and (decided or (repeated and question.precision == "float64")):
        yield must_answer(case.clauses[0], f"{refusal.error}: {refusal.message}")
    elif refusal:
        for found in operation.judge_within_rounding(question, None):
            yield msgspec.structs.replace(found, got=found.got or refusal.message)
    else:
        raw = [answer.output or {} for answer in answers]
        outputs = [operation.read_output(output) for output in raw]
        if case.again:
            found = compare_repeats(case, case.again, raw, question.precision)
            if found.is_broken and case.again.within and not operation.repeats_closely(question):
                found = Comparison(DETERMINISM, "inconclusive", summary=LEFT_OPEN)
            yield found
        elif not decided:
            yield from operation.judge_within_rounding(question, outputs[0])
        elif case.random_states:
            yield from operation.compare_sample(question, outputs)
        else:
            yield from operation.compare(question, outputs[0])
