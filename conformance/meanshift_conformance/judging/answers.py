"""From a case and its answers to comparisons. Nothing here knows a backend or an algorithm."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from meanshift_reference.choices.profile import Profile, ProfileLike, load_profile

from ..formats.cases import Case, Design, Expectation, Precision
from ..formats.protocol import Answer
from ..formats.verdicts import Comparison, verdict_of
from ..registry.essentials import NAME, NEEDS
from . import essentials
from .comparing import check_length
from .essentials.designs import restriction
from .essentials.fits import BrokenLawError, readable
from .essentials.labels_only import NEEDS_CENTERS, hold_form
from .expecting import expectation_of
from .operations import MalformedAnswerError, Operation, Question, operations
from .refusals import ERRORS, must_answer, must_refuse
from .repeating import DETERMINISM, compare_repeats

LEFT_OPEN = "a choice of the profile leaves this case open"
UNSEEDED_SAMPLE = "it fits random rows by design, and was given no seed"


def judge(
    case: Case, answers: Sequence[Answer], profile: ProfileLike, precision: Precision
) -> list[Comparison]:
    if case.is_essential:
        return essentials.judge(case, answers, precision)
    if case.design and answers[0].refused and (why := restriction(case.design, case.input)):
        return [Comparison(operations()[case.operation].area, "unsupported", summary=why)]
    if wrong := _wrong_form(case, answers):
        return [wrong]
    found = _by_the_rules(case, answers, load_profile(profile), precision)
    return [*_by_the_laws(case, answers, precision, found), *found]


def _wrong_form(case: Case, answers: Sequence[Answer]) -> Comparison | None:
    """Whether a fit has centres must not depend on its input, be that ordinary or not."""
    if case.operation not in NEEDS or (case.expect and case.expect.refusal):
        return None
    design = case.design or Design()
    try:
        for answer in answers:
            hold_form(design, case.input, answer.output or {})
    except BrokenLawError as law:
        return essentials.failure_of(law, design)
    return None


def _has_only_labels(case: Case) -> bool:
    return case.design is not None and case.design.labels_only


def _is_random_by_design(case: Case) -> bool:
    is_seeded = case.input.keys() & {"random_state", "global_seed"}
    return bool(case.design and case.design.samples(len(case.input["X"])) and not is_seeded)


def _by_the_laws(
    case: Case, answers: Sequence[Answer], precision: Precision, found: list[Comparison]
) -> list[Comparison]:
    """The first law that one of the answers breaks."""
    verdict = verdict_of(found)
    # The rules of mean shift leave nothing open, so an answer that they give needs no more judging.
    is_exact = verdict == "pass" and case.operation != "kmeans" and not case.again
    is_bad_input = case.expect is not None and case.expect.refusal == "required"
    if _has_only_labels(case):
        is_exact = False
    elif verdict == "unsupported":
        return []
    if is_exact or is_bad_input or verdict == "error":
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
        outputs = [
            operation.read_output(readable(one) if _has_only_labels(case) else one) for one in raw
        ]
        if case.again:
            found = compare_repeats(case, case.again, raw, question.precision)
            if found.is_broken and case.again.within and not operation.repeats_closely(question):
                found = Comparison(DETERMINISM, "inconclusive", summary=LEFT_OPEN)
            elif found.is_broken and _is_random_by_design(case):
                found = Comparison(DETERMINISM, "inconclusive", summary=UNSEEDED_SAMPLE)
            yield found
        elif _has_only_labels(case):
            check_length("labels", outputs[0].labels, len(question.input.X))
            yield _without_centers(case, operation, question)
        elif not decided:
            yield from operation.judge_within_rounding(question, outputs[0])
        elif case.random_states:
            yield from operation.compare_sample(question, outputs)
        else:
            yield from operation.compare(question, outputs[0])


def _without_centers(
    case: Case, operation: Operation[Any, Any], question: Question[Any]
) -> Comparison:
    """Labels cannot show a library's choices, so other labels than a profile's prove no fault."""
    is_odd = essentials.why_not_ordinary(case.operation, case.input, question.precision)
    if case.expect is None and not is_odd:
        return Comparison(NAME, "pass")  # unless it breaks a law
    return Comparison(operation.area, "unsupported", summary=NEEDS_CENTERS)
