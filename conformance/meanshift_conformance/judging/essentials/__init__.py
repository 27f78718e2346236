"""The judge of the essentials. It knows no profile: every sound library keeps these laws."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from ...errors import IN_NUMPY
from ...formats.cases import Case, Json, Laws, Precision
from ...formats.protocol import Answer
from ...formats.verdicts import Comparison
from ...registry.essentials import LAWS, NAME, NEEDS
from ..operations import MalformedAnswerError, operations
from . import estimates, kmeans, mean_shift
from .fits import NOISE, BrokenLawError, Fit, distances, extent
from .plan import NEAR, PLAIN, Step, requests, runs, steps

__all__ = ["fits_float32", "judge", "law_broken", "requests", "telling_input"]

# How far from the origin float32 can be held to the laws, in bandwidths or else in extents.
BANDWIDTHS_IN_FLOAT32, EXTENTS_IN_FLOAT32 = 256, 64
TWISTS = {
    "ES-REPEATS": "a repeated row does not count each time",
    "ES-UNIT": "the result depends on the unit",
    "ES-ORIGIN": "the result depends on the origin",
    "ES-ORDER": "the result depends on the order of the rows",
    "ES-PREDICT": "predict changes the fitted model",
    "ES-REFIT": "one fit depends on another",
}


def judge(case: Case, answers: Sequence[Answer], precision: Precision) -> list[Comparison]:
    """One comparison: a pass, or the most basic law that is broken."""
    return [_verdict(case, answers, precision)[0]]


def telling_input(case: Case, answers: Sequence[Answer], precision: Precision) -> Json:
    """The request that shows a failure, which may be plainer than the case's own."""
    return _verdict(case, answers, precision)[1]


def law_broken(case: Case, output: Json) -> str | None:
    """The law that an answer to any plain, valid request breaks, if it breaks one."""
    given = case.input
    if NEEDS.get(case.operation) not in given or given.keys() - PLAIN:
        return None
    law = _broken(case, Step(given), [given], [output], output)
    return law.clause if law else None


def _verdict(
    case: Case, answers: Sequence[Answer], precision: Precision
) -> tuple[Comparison, Json]:
    left, changed = iter(answers), None
    for step in steps(case):
        inputs = runs(case, step)
        own = list(islice(left, len(inputs)))
        if precision == "float32" and not fits_float32(step.input):
            return Comparison(NAME, "unsupported", summary="it needs float64"), step.input
        for given, answer in zip(inputs, own, strict=False):  # the answers end at an error
            if answer.error:
                return _unanswered(step, answer), given
            if (answer.output or {}).get("input_unchanged") is False:
                changed = changed or given
        if len(own) < len(inputs):
            return Comparison(NAME, "inconclusive", summary="some answers are missing"), step.input
        outputs, first = [answer.output or {} for answer in own], answers[0].output or {}
        if law := _broken(case, step, inputs, outputs, first):
            alone = (
                _broken(case, step, [i], [o], first) for i, o in zip(inputs, outputs, strict=True)
            )
            # A fault that comes and goes may have spared the plainer steps by luck.
            if step.twist and len({one is None for one in alone}) == 1:
                law = _blamed(step, step.twist, law)
            found = Comparison(NAME, "fail", law.clause, law.summary, law.expected, law.got)
            return found, law.input or step.input
    if changed:
        summary, expected = "the fit changes the caller's data", "the same values afterwards"
        return Comparison(NAME, "fail", "ES-UNCHANGED", summary, expected, "other values"), changed
    return Comparison(NAME, "pass"), case.input


def _broken(
    case: Case, step: Step, inputs: list[Json], outputs: list[Json], first: Json
) -> BrokenLawError | None:
    try:
        _hold(case, step, inputs, outputs, first)
    except BrokenLawError as law:
        return law
    return None


def _hold(case: Case, step: Step, inputs: list[Json], outputs: list[Json], first: Json) -> None:
    try:
        for output in outputs:
            operations()[case.operation].read_output(output)
    except MalformedAnswerError as error:
        summary, expected = "the answer has the wrong shape", "the outputs of the protocol"
        raise BrokenLawError("ES-SHAPE", summary, expected, str(error)) from None
    laws = case.laws or Laws()
    if case.operation == "kmeans":
        kmeans.hold(laws, step, [Fit.of(*run, 0) for run in zip(inputs, outputs, strict=True)])
        return
    for given, output in zip(inputs, outputs, strict=True):
        fit = Fit.of(given, output, NOISE) if case.operation in NEAR else None
        if fit and "bandwidth" in given:
            mean_shift.hold(case.operation, laws, fit)
        else:
            estimates.hold(step, output, first)


def _blamed(step: Step, twist: str, law: BrokenLawError) -> BrokenLawError:
    """The plainer steps went right, so the fault in a more basic law lies with this one's twist."""
    is_more_basic = [*LAWS].index(law.clause) < [*LAWS].index(twist)
    # `init` is no twist on the same run, but another run.
    if not is_more_basic or law.summary == mean_shift.MISNUMBERED or "init" in step.input:
        return law
    options = " and ".join(name for name in step.input if name not in PLAIN)
    summary = TWISTS.get(twist, f"a clear answer goes wrong with {options}")
    plainer = {
        "ES-REPEATS": "with each row once",
        "ES-UNIT": f"with every length divided by {step.unit:g}",
        "ES-ORIGIN": f"with {step.origin:.10g} taken from every value",
        "ES-ORDER": "with the rows sorted",
    }.get(twist, f"without {options}")
    got = f"{law.got} (it is right {plainer})"
    return replace(law, clause=twist, summary=summary, got=got)


def _unanswered(step: Step, answer: Answer) -> Comparison:
    given, got = step.input, answer.message or None
    if answer.error == "unsupported":
        return Comparison(NAME, "unsupported", summary=answer.message)
    if "int" in given.get("dtype", ""):
        return Comparison(NAME, "unsupported", summary="it takes no integers")
    if answer.refused and "kernel" in given:
        return Comparison(NAME, "unsupported", summary=f"it has no {given['kernel']} kernel")
    clause = step.twist if step.twist in ("ES-PREDICT", "ES-REFIT") else "ES-ANSWER"
    if not answer.refused:
        return Comparison(NAME, "error", clause, answer.cause, "an answer", got)
    is_short = given.get("n_clusters", 0) > len(set(map(tuple, given["X"])))
    if (is_short or _starts_empty(given)) and IN_NUMPY not in answer.message:
        return Comparison(NAME, "pass")  # it may decline to leave a cluster empty
    return Comparison(NAME, "fail", clause, "it refuses a valid input", "an answer", got)


def _starts_empty(given: Json) -> bool:
    if "init" not in given:
        return False
    nearest = distances(np.array(given["X"]), np.array(given["init"])).argmin(axis=1)
    return bool(len(set(nearest)) < given["n_clusters"])


def fits_float32(given: Json) -> bool:
    rows = np.array(given["X"], np.float64)
    farthest = np.linalg.norm(rows, axis=1).max()
    if "bandwidth" in given:
        return bool(farthest <= BANDWIDTHS_IN_FLOAT32 * given["bandwidth"])
    return bool(farthest <= EXTENTS_IN_FLOAT32 * extent(rows) or extent(rows) == 0)
