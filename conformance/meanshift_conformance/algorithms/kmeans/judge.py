"""Judge k-means.

What each kind of fixture carries in `expect.output`, and in `tolerance` for each precision at which
it is decided. `tolerance["centers"]` is one bound or one for each column; `tolerance["inertia"]` is
one bound, needed only beside an `inertia`. At any other, `judge_within_rounding` takes over.

1. One right answer: the input has `init`, or has `stream`, `n_init` and a seed.
   `centers` (in order), and any of `labels`, `predicted`, `inertia` and `n_iter`. One that is left
   out, as undecided, is held only to the answer's own centres. Past the limits of KM-RANGE, use
   this kind.
2. Any correct run: there is no `centers`, and the output may be `{}`. The answer must satisfy
   `invariants.py`, and be the end of a run that `following.py` can follow (without a start that
   the input fixes, only if there are at most 120 ordered starts). Optional keys:
   - `unordered_centers`: the centres under any numbering: the one optimum, or the result of several
     empty clusters under `farthest-leaves`;
   - `inertia`, `n_iter`: what every correct run gives;
   - `settles`: true if every run meets the stop rule within `max_iter`. A backend with no `n_iter`
     is then held to the stop rule too.
3. A sample: the case has `random_states`, and its input has `n_init` but no `stream`.
   `outcomes` lists every possible result, each as `probability` (a float; they add up to 1) and any
   of `centers`, `unordered_centers` and `inertia`. An answer counts for the first outcome whose
   keys all match, and fails if there is none. Runs of outcomes from the first are tested as well as
   single ones (`sampling.py`), so list together those that a bias would favour. No tie, not even
   between greedy candidates or restarts, may change an outcome.

A wrong answer is blamed on the case's first clause where that could be the cause. Only the default
of `n_init` is the backend's own: send it whenever there is no `init` and the outcome depends on it.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec
import numpy as np

from ...formats.cases import Json, random_state
from ...formats.verdicts import Comparison
from ...judging import comparing
from ...judging.comparing import CENTERS, ITERATIONS, compare_value
from ...judging.operations import Operation, Question
from ...judging.refusals import ERRORS, must_answer, must_refuse
from ...judging.sampling import greatest_surprise
from .messages import KMeansInput, KMeansOutput
from .rounding_aware.bounds import FitIntervals, as_computed, in_safe_range
from .rounding_aware.fit import OPEN
from .rounding_aware.invariants import ARITHMETIC, INERTIA, REFILLING, Invariants, check_centers
from .rounding_aware.refusals import refusal
from .rounding_aware.running import judge_run

SAMPLES = "random seeding"
OUT_OF_RANGE = Comparison(
    CENTERS, "inconclusive", summary="squares may overflow or underflow at this precision"
)
# A case about one of these says nothing about why its centres came out wrong.
AFTER_CENTERS = ("KM-INERTIA", "KM-ITERATIONS", "KM-PREDICT", "KM-SAVE")
STOPPING = ("KM-STOP", "KM-TOL", "KM-LIMIT", "KM-EMPTY", "KM-INIT", "KM-RESTARTS", "KM-STREAMS")


class KMeansFit(Operation[KMeansInput, KMeansOutput]):
    name = "kmeans"
    algorithm = "kmeans"
    input_type = KMeansInput
    output_type = KMeansOutput
    area = CENTERS
    determinism_clause = "KM-DETERMINISM"
    main_clause = "KM-UPDATE"

    def compare(
        self, question: Question[KMeansInput], output: KMeansOutput
    ) -> Iterator[Comparison]:
        question = as_computed(question)
        comparing.check_shapes(question.input, output)
        if failure := check_centers(question, output):
            yield failure
        elif "centers" in question.expected:
            yield from _compare_answer(question, output)
        elif not in_safe_range(question):
            yield OUT_OF_RANGE
        else:
            yield from _compare_run(question, output)

    def compare_sample(
        self, question: Question[KMeansInput], outputs: Sequence[KMeansOutput]
    ) -> Iterator[Comparison]:
        bounds, outcomes = FitIntervals(question), question.expected["outcomes"]
        answers = [msgspec.json.encode(output) for output in outputs]
        counts = [0] * len(outcomes)
        for answer, times in Counter(answers).items():
            state = answers.index(answer)
            found = _outcome_of(question, bounds, outputs[state])
            if isinstance(found, Comparison):
                where = ", ".join(
                    filter(None, [f"random_state = {random_state(state)}", found.where])
                )
                yield msgspec.structs.replace(found, where=where)
                return
            counts[found] += times
        yield _compare_counts(question, counts)

    def judge_within_rounding(
        self, question: Question[KMeansInput], output: KMeansOutput | None
    ) -> Iterator[Comparison]:
        question = as_computed(question)
        if clause := refusal(question.input, question.profile.kmeans):
            yield must_refuse(clause, output)
        elif not in_safe_range(question):
            yield OUT_OF_RANGE
        elif output is None and not 0 <= (question.input.random_state or 0) < 2**31:
            yield Comparison(ERRORS, "unsupported", summary="it may refuse such a random_state")
        elif output is None:
            yield must_answer("KM-INPUT")
        else:
            comparing.check_shapes(question.input, output)
            failure = check_centers(question, output)
            yield from [failure] if failure else judge_run(question, output, must_rest=True)

    def repeats_closely(self, question: Question[KMeansInput]) -> bool:
        """Where the old centre counts, a run's end still shows where it started."""
        is_unseeded = question.input.init is None and question.input.random_state is None
        return not (is_unseeded and question.profile.kmeans.counts_old_center)

    def is_quick_in_sklearn(self, given: KMeansInput, expected: Json) -> bool:
        return len(given.X) <= 500 and given.init is not None and given.stream is None


def _compare_run(question: Question[KMeansInput], output: KMeansOutput) -> Iterator[Comparison]:
    found, choices = judge_run(question, output), question.profile.kmeans
    # A start that is not among the rows may leave a cluster empty for good.
    may_be_stuck = choices.seeding == "own" and choices.empty not in REFILLING
    may_be_stuck |= choices.empty in ("split", "own")
    is_stuck = may_be_stuck and len(set(output.labels)) < len(output.centers)
    if any(comparison.is_broken for comparison in found):
        yield from found
    elif is_stuck and "unordered_centers" in question.expected:
        yield OPEN
    else:
        if "unordered_centers" in question.expected:  # which settles what following left open
            found = [c for c in found if c.verdict != "inconclusive" or c.area == INERTIA]
        yield from found
        yield from _compare_optimum(question, output)


def _centers_clause(question: Question[KMeansInput]) -> str:
    return question.first_clause("KM-UPDATE", *AFTER_CENTERS)


def _compare_answer(question: Question[KMeansInput], output: KMeansOutput) -> Iterator[Comparison]:
    expected, bound = question.expected, question.tolerance["centers"]
    if not _same_centers(output, expected["centers"], bound):
        clause = _centers_clause(question)
        yield comparing.different_centers(clause, output.centers, expected["centers"], bound)
        return
    yield Comparison(CENTERS, "pass")

    def own(check: Callable[[Invariants], Comparison]) -> Comparison:
        """For an output that is not expected, because it is undecided."""
        if not in_safe_range(question):
            return OUT_OF_RANGE
        return check(Invariants(question, FitIntervals(question), output))

    labels = _compare_labels(question, "labels", output.labels) or own(Invariants.own_labels)
    yield labels
    if output.predicted is not None and question.input.predict is not None:
        predicted = _compare_labels(question, "predicted", output.predicted)
        yield predicted or own(Invariants.nearest_predicted)
    if labels.verdict == "pass":
        yield (
            _compare_inertia(question, output) if "inertia" in expected else own(Invariants.inertia)
        )
    yield _compare_n_iter(question, output) if "n_iter" in expected else own(Invariants.n_iter)


def _compare_optimum(question: Question[KMeansInput], output: KMeansOutput) -> Iterator[Comparison]:
    expected = question.expected
    if centers := expected.get("unordered_centers"):
        bound = question.tolerance["centers"]
        if comparing.match_centers(output.centers, centers, bound) is None:
            clause = _centers_clause(question)
            yield comparing.different_centers(
                clause, sorted(output.centers), sorted(centers), bound
            )
            return
    if "inertia" in expected:
        # The answer's inertia fits its centres, so it is they that are wrong.
        inertia = Invariants(question, FitIntervals(question), output).own_inertia()
        clause, bound = _centers_clause(question), question.tolerance["inertia"]
        yield compare_value(INERTIA, clause, "inertia", inertia, expected["inertia"], bound)
    if "n_iter" in expected:
        yield _compare_n_iter(question, output)


def _compare_labels(
    question: Question[KMeansInput], name: str, got: list[int]
) -> Comparison | None:
    if (expected := question.expected.get(name)) is None:
        return None
    wrong = [row for row, label in enumerate(got) if label != expected[row]]
    causes = ["KM-PREDICT"] if name == "predicted" else ["KM-FINISH", "KM-ASSIGN"]
    clause = question.blame(*causes, *ARITHMETIC)
    return comparing.compare_labels(clause, name, got, expected, wrong)


def _compare_inertia(question: Question[KMeansInput], output: KMeansOutput) -> Comparison:
    clause = question.blame("KM-INERTIA", "KM-FINISH", *ARITHMETIC)
    expected, bound = question.expected["inertia"], question.tolerance["inertia"]
    return compare_value(INERTIA, clause, "inertia", output.inertia, expected, bound)


def _compare_n_iter(question: Question[KMeansInput], output: KMeansOutput) -> Comparison:
    clause = question.blame("KM-ITERATIONS", *STOPPING, *ARITHMETIC)
    return compare_value(ITERATIONS, clause, "n_iter", output.n_iter, question.expected["n_iter"])


def _same_centers(output: KMeansOutput, centers: list[list[float]], bound: float) -> bool:
    return bool((np.abs(np.subtract(output.centers, centers)) <= bound).all())


def _outcome_of(
    question: Question[KMeansInput], bounds: FitIntervals, output: KMeansOutput
) -> int | Comparison:
    """The number of the outcome that this answer is, or why it is none of them."""
    comparing.check_shapes(question.input, output)
    if failure := check_centers(question, output):
        return failure
    own = Invariants(question, bounds, output)
    if failure := next((found for found in own.check() if found.is_broken), None):
        return failure
    inertia, bound = own.own_inertia(), question.tolerance.get("centers", 0)
    tests: dict[str, Callable[[Any], object]] = {
        "centers": lambda centers: _same_centers(output, centers, bound),
        "unordered_centers": lambda centers: comparing.match_centers(
            output.centers, centers, bound
        ),
        "inertia": lambda value: abs(inertia - value) <= question.tolerance["inertia"],
    }
    for number, outcome in enumerate(question.expected["outcomes"]):
        if all(tests[key](value) for key, value in outcome.items() if key != "probability"):
            return number
    got = {"centers": output.centers, "inertia": inertia}
    summary = "no correct run gives this answer"
    return Comparison(SAMPLES, "fail", question.clauses[0], summary, got=got)


def _compare_counts(question: Question[KMeansInput], counts: list[int]) -> Comparison:
    outcomes, draws = question.expected["outcomes"], sum(counts)
    surprise = greatest_surprise(counts, [outcome["probability"] for outcome in outcomes])
    if surprise is None:
        return Comparison(SAMPLES, "pass")
    expected = {
        "times": round(draws * surprise.probability, 1),
        "outcomes": outcomes[surprise.first : surprise.last + 1],
    }
    summary = "an outcome is too common or too rare"
    where = f"over {draws} seeds; the chance of that is {surprise.chance:.1g}"
    got = {"times": surprise.times}
    return Comparison(SAMPLES, "fail", question.clauses[0], summary, expected, got, where)


OPERATIONS = (KMeansFit(),)
