"""The judge of the essentials. It knows no profile: every sound library keeps these laws."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from msgspec import structs

from ...errors import IN_NUMPY
from ...formats.cases import Case, Design, Json, Laws, Precision
from ...formats.protocol import Answer
from ...formats.verdicts import Comparison
from ...registry.essentials import LAWS, NAME, NEEDS
from ..operations import MalformedAnswerError, operations
from . import any_answer, designs, estimates, labels_only, mean_shift, options, seeding, work
from .any_answer import fits_float32, why_not_ordinary, why_not_plain
from .fits import NOISE, NOT_FINITE, BrokenLawError, Clustering, distances, extent, readable
from .kmeans import SAMPLE, SMALL
from .plan import PLAIN, Stage, requests, runs, steps

__all__ = [
    "as_meant",
    "failure_of",
    "fits_float32",
    "judge",
    "law_broken",
    "leaves_a_cluster_empty",
    "requests",
    "shown_input",
    "why_not_ordinary",
]

TWISTS = {
    "ES-REPEATS": "a repeated row does not count each time",
    "ES-UNIT": "the result depends on the unit",
    "ES-ORIGIN": "the result depends on the origin",
    "ES-ORDER": "the result depends on the order of the rows",
    "ES-PREDICT": "predict changes the fitted model",
    "ES-REFIT": "one fit depends on another",
}
EMPTY_CLUSTER = re.compile(
    r"(?=.*(cluster|cent))(?=.*(empty|\b(no|all its) (point|row|member|sample|observation)))",
    re.IGNORECASE | re.DOTALL,
)


def judge(case: Case, answers: Sequence[Answer], precision: Precision) -> list[Comparison]:
    """One comparison: a pass, or the most basic law that is broken."""
    return [_verdict(case, answers, precision)[0]]


def shown_input(case: Case, answers: Sequence[Answer], precision: Precision) -> Json:
    """The request that shows a failure, which may be plainer than the case's own."""
    return _verdict(case, answers, precision)[1]


def law_broken(
    operation: str, given: Json, output: Json, precision: Precision, design: Design | None = None
) -> Comparison | None:
    """The most basic law that an answer to any request breaks, if the request is an ordinary one.

    A library whose `design` is not known may have fitted a sample of many rows.
    """
    if why_not_ordinary(operation, given, precision):
        return None
    design = design or Design(samples_past=SAMPLE)
    try:
        any_answer.hold(operation, Laws(), design, precision, given, output)
    except BrokenLawError as law:
        return failure_of(law, design)
    return None


def failure_of(law: BrokenLawError, design: Design) -> Comparison:
    law = labels_only.reworded(law) if design.labels_only else law
    return Comparison(NAME, "fail", law.clause, law.summary, law.expected, law.got)


def leaves_a_cluster_empty(given: Json, answer: Answer) -> bool:
    """Whether this is the refusal of a k-means fit in which a cluster gets no rows."""
    k = given.get("n_clusters", 1)
    if not answer.refused or IN_NUMPY in answer.message or k == 1:
        return False
    if EMPTY_CLUSTER.match(answer.message) or k > len(set(map(tuple, given["X"]))):
        return True
    if "init" not in given:
        return False
    labels = distances(np.array(given["X"]), np.array(given["init"])).argmin(axis=1)
    return bool(len(set(labels)) < k)


@np.errstate(all="ignore")
def as_meant(operation: str, given: Json, answer: Answer) -> Answer:
    """An assertion that fails where a cluster has no rows is a refusal of that fit.

    A bare one has no message, but the library may have printed why.
    """
    is_assertion = answer.error == "internal" and "AssertionError" in answer.message
    if not is_assertion or operation != "kmeans" or why_not_plain(operation, given):
        return answer
    said = next(filter(EMPTY_CLUSTER.match, answer.stderr.splitlines()), "")
    refusal = structs.replace(answer, error="refused", message=f"{answer.message} {said}".strip())
    return refusal if leaves_a_cluster_empty(given, refusal) else answer


def _verdict(
    case: Case, answers: Sequence[Answer], precision: Precision
) -> tuple[Comparison, Json]:
    left, changed, design = iter(answers), None, case.design or Design()
    earlier: options.Call | None = None
    for step in steps(case):
        inputs = runs(case, step)
        own = list(islice(left, len(inputs)))
        if why := _out_of_reach(case, design, step, precision):
            return Comparison(NAME, "unsupported", summary=why), step.input
        calls = []
        for given, answer in zip(inputs, own, strict=False):  # the answers end at an error
            if leaves_a_cluster_empty(given, answer):
                continue
            if answer.error:
                return _unanswered(step, given, answer), given
            calls.append(options.Call(given, answer.output or {}))
            if calls[-1].output.get("input_unchanged") is False:
                changed = changed or given
        if len(own) < len(inputs):
            return Comparison(NAME, "inconclusive", summary="some answers are missing"), step.input
        if not calls:
            summary = "it refuses a fit that leaves a cluster empty"
            return Comparison(NAME, "unsupported", summary=summary), step.input
        holder = _Holder(case, design, precision, step, answers[0].output or {}, earlier)
        if law := holder.broken(calls):
            # A fault that comes and goes may have spared the plainer steps by luck.
            if step.twist and holder.is_steady(calls):
                law = _blamed(step, step.twist, law)
            return failure_of(law, design), law.input or step.input
        earlier = calls[0]
    if changed:
        summary, expected = "the fit changes the caller's data", "the same values afterwards"
        return Comparison(NAME, "fail", "ES-UNCHANGED", summary, expected, "other values"), changed
    if design.labels_only and labels_only.is_about_centres(case):
        return Comparison(NAME, "unsupported", summary=labels_only.NEEDS_CENTERS), case.input
    if case.clauses[0] == "ES-INERTIA" and earlier and earlier.output.get("inertia") is None:
        return Comparison(NAME, "unsupported", summary="it gives no inertia"), case.input
    return Comparison(NAME, "pass"), case.input


def _out_of_reach(case: Case, design: Design, step: Stage, precision: Precision) -> str | None:
    if precision == "float32" and not fits_float32(step.input):
        return "it needs float64"
    if designs.has_too_small_a_group(design, case.operation, step.input):
        return "it has a group under the library's least cluster size"
    return designs.restriction(design, step.input)


@dataclass(frozen=True)
class _Holder:
    """Holds the calls of one step to the laws.

    `first` is the output of the case's first step, and `earlier` a call of the step before this.
    """

    case: Case
    design: Design
    precision: Precision
    step: Stage
    first: Json
    earlier: options.Call | None

    def broken(self, calls: Sequence[options.Call]) -> BrokenLawError | None:
        try:
            self.hold(self.case.laws or Laws(), calls)
        except BrokenLawError as law:
            return law
        return None

    def is_steady(self, calls: Sequence[options.Call]) -> bool:
        """Whether every call, or every round of calls, fares alike when it is judged alone."""
        count = len(self.step.varied.values) if self.step.varied else 1
        parts = (calls[start : start + count] for start in range(0, len(calls), count))
        return len({self.broken(part) is None for part in parts}) == 1

    def hold(self, laws: Laws, calls: Sequence[options.Call]) -> None:
        operation, step = self.case.operation, self.step
        try:
            for call in calls:
                output = readable(call.output) if operation in NEEDS else call.output
                operations()[operation].read_output(output)
        except MalformedAnswerError as error:
            summary, expected = "the answer has the wrong shape", "the outputs of the protocol"
            raise BrokenLawError("ES-SHAPE", summary, expected, str(error)) from None
        fits = [self.one(laws, call) for call in calls] if operation in NEEDS else []
        if self.design.labels_only and labels_only.is_about_centres(self.case):
            return
        if laws.varied:
            if step.varied and len(calls) == laws.runs * len(step.varied.values):
                options.hold(step.varied, self.design, self.precision, calls)
        elif operation == "kmeans":
            work.hold(laws, self.design, step, fits)
            seeding.hold(laws, fits)
        elif "bandwidth" not in step.input:
            for call in calls:
                estimates.hold(step, call.output, self.first)
        elif step.twist == "ES-ORIGIN" and operation == "kernel_mean_shift" and self.earlier:
            plain = Clustering.of(*self.earlier, NOISE)
            mean_shift.moves_with_the_origin(fits[0], plain, step.origin)

    def one(self, laws: Laws, call: options.Call) -> Clustering:
        if (self.case.input.keys() - call.input.keys()) & {"init", "max_iter", "tol"}:
            laws = Laws(hills=laws.hills)  # what the case says of a run holds only with those
        return any_answer.hold(self.case.operation, laws, self.design, self.precision, *call)


def _blamed(step: Stage, twist: str, law: BrokenLawError) -> BrokenLawError:
    """The plainer steps went right, so the fault in a more basic law lies with this one's twist."""
    is_more_basic = [*LAWS].index(law.clause) < [*LAWS].index(twist)
    # `init` is no twist on the same run, but another run.
    is_another_run = "init" in step.input and (not step.varied or law.clause == "ES-NEAREST")
    # An empty cluster's centre comes with an unlucky start, and a centre of 0 can be right by luck.
    may_be_luck = law.of_an_empty_cluster or (
        law.summary == NOT_FINITE and step.input.get("n_clusters", 1) > 1
    )
    if not is_more_basic or law.summary == mean_shift.MISNUMBERED or is_another_run or may_be_luck:
        return law
    is_of_units = twist == "ES-UNIT" and "n_clusters" in step.input
    if is_of_units and extent(np.array(step.input["X"])) < SMALL * step.unit:
        return law  # the plain input was too small to be held to as much
    names = [name for name in step.input if name not in (*PLAIN, "predict")]
    added = step.varied.option if step.varied else " and ".join(names) or "predict"
    summary = TWISTS.get(twist, f"a clear answer goes wrong with {added}")
    plainer = {
        "ES-REPEATS": "with each row once",
        "ES-UNIT": f"with every length divided by {step.unit:g}",
        "ES-ORIGIN": f"with {step.origin:.10g} taken from every value",
        "ES-ORDER": "with the rows sorted",
    }.get(twist, f"without {added}")
    got = f"{law.got} (it is right {plainer})"
    return replace(law, clause=twist, summary=summary, got=got)


def _unanswered(step: Stage, given: Json, answer: Answer) -> Comparison:
    got = answer.message or None
    if answer.error == "unsupported":
        return Comparison(NAME, "unsupported", summary=answer.message)
    if given.get("dtype", "float32") != "float32":
        return Comparison(NAME, "unsupported", summary=f"it takes no {given['dtype']}")
    if answer.refused and (declined := _may_decline(given)):
        return Comparison(NAME, "unsupported", summary=f"it declines {declined}")
    clause = step.twist if step.twist in ("ES-PREDICT", "ES-REFIT") else "ES-ANSWER"
    if not answer.refused:
        return Comparison(NAME, "error", clause, answer.cause, "an answer", got)
    return Comparison(NAME, "fail", clause, "it refuses a valid input", "an answer", got)


def _may_decline(given: Json) -> str | None:
    """The value in this request, if any, that a library with the option need not take."""
    optional = (name for name in ("kernel", "labeling", *mean_shift.OTHER_WINDOWS) if name in given)
    if name := next(optional, None):
        return f"{name} = {given[name]}"
    if 0 in given.get("sample_weight", ()):
        return "a weight of 0"
    return f"tol = {given['tol']:g}" if given.get("tol", 0) >= 0.5 else None
