"""Locate the differences that no choice explains in a step that is the library's own.

A case depends on a step if another sound way to do it changes the oracle's answer. A step is the
library's own if the failures depend on it, and the library is exact on cases that do not.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations

from msgspec import structs

from meanshift_reference.choices.profile import Profile

from ..interface.steps import Measurement, OwnStep
from ..judging.sameness import numbers
from ..registry.algorithms import ALGORITHMS, variants
from ..running.pins import words_of
from ..running.runner import Runner, Trial
from ..running.suite import is_small, size
from .confirming import evidence
from .examples import LARGEST
from .limits import CHECKS, claim_of
from .models import Model
from .rejudging import (
    answers_without,
    draws_its_start,
    failing,
    law_broken,
    rejudged,
    with_input,
    without_output,
)

STARTS = 3  # that the oracle is given, for a case whose start is drawn
SAMPLE = 60  # cases of each verdict on which a step is tried
STRAYS = 0.05  # the share of the failures that may have another cause
LEAST_EXACT = 8  # cases that pass, and do not depend on the step
LEAST_WRITTEN = 2  # failing cases that were written for the step
LEAST_RATE = 0.15  # of failure, among those cases


class Dependence:
    def __init__(self, algorithm: str, profile: Profile) -> None:
        self.algorithm, self.profile, self.model = algorithm, profile, Model(algorithm, profile)
        self._ways: dict[str, list[Model]] = {}
        self._known: dict[tuple[str, str], bool] = {}

    def on(self, step: OwnStep, trial: Trial) -> bool:
        key = step.sentence, trial.case.id
        if key not in self._known:
            self._known[key] = any(
                self.model.differs(way, run) for run in _runs(trial) for way in self.ways(step)
            )
        return self._known[key]

    def ways(self, step: OwnStep) -> list[Model]:
        if step.sentence not in self._ways:
            self._ways[step.sentence] = [
                Model(self.algorithm, self.profile, [variants("mistakes")[way]])
                if isinstance(way, str)
                else Model(self.algorithm, self.profile.with_values(self.algorithm, way))
                for way in step.ways
            ]
        return self._ways[step.sentence]


def _runs(trial: Trial) -> list[Trial]:
    """The case as single fits. The oracle cannot know a drawn start, so it tries several."""
    case = structs.replace(trial.case, again=None, random_states=None, laws=None)
    if not draws_its_start(trial.case):
        return [replace(trial, case=case)]
    inputs = (case.input | {"random_state": seed, "n_init": 1} for seed in range(STARTS))
    cases = (
        structs.replace(case, id=f"{case.id}/{seed}", input=given, expect=None, overrides={})
        for seed, given in enumerate(inputs)
    )
    return [replace(trial, case=one) for one in cases]


def locate(
    failures: Sequence[Trial],
    trials: Sequence[Trial],
    dependence: Dependence,
    measurements: Sequence[Measurement],
) -> dict[str, OwnStep]:
    """The step of each failure that has one. The failures keep the laws, and are no crashes."""
    measured = {measurement.clause for measurement in measurements}
    steps = [
        step
        for step in ALGORITHMS[dependence.algorithm].own_steps()
        if not step.needs_measurement or measured.intersection(step.clauses)
    ]
    needed = [clause for step in steps if step.needs_measurement for clause in step.clauses]
    wrong = {trial.case.id: trial for trial in failures if is_finite(trial)}
    exact = _passes(evidence(trials))
    found: dict[str, OwnStep] = {}
    for step in steps:
        for id in [id for id, trial in wrong.items() if _is_seen(step, trial)]:
            found[id] = step
            del wrong[id]
    # An output that is the library's own must not hide that the others are exact.
    in_an_output: dict[str, OwnStep] = {}
    for step in (step for step in steps if step.output and not step.ways):
        rest = {id: without_output(trial, step.output) for id, trial in wrong.items()}
        if cured := [id for id, trial in rest.items() if not trial.result.is_failure]:
            in_an_output |= dict.fromkeys(cured, step)
            exact = [_hiding(trial, step.output) for trial in exact]
            exact += [rest[id] for id in cured if rest[id].result.verdict == "pass"]
            wrong = {id: trial for id, trial in rest.items() if trial.result.is_failure}
    for step in (step for step in steps if step.left_open and not measured & {*needed}):
        loose = dependence.profile.with_values(dependence.algorithm, step.left_open or {})
        again = [rejudged(trial, loose, trial.precision) for trial in wrong.values()]
        if len(near := _passes(again)) >= LEAST_EXACT:
            undecided = [t for t in evidence(again) if t.result.verdict == "inconclusive"]
            found |= {trial.case.id: step for trial in near + undecided}
            exact += near
            wrong = {id: trial for id, trial in wrong.items() if id not in found}
    in_an_area = {
        id: step
        for id, trial in wrong.items()
        for step in steps
        if {one.area for one in trial.result.broken} == {step.area}
    }
    left = evidence([trial for id, trial in wrong.items() if id not in in_an_area])
    own = _fewest_steps([step for step in steps if step.ways], left, exact, dependence)
    for id, trial in wrong.items():
        if home := next((step for step in own if dependence.on(step, trial)), None):
            found[id] = home
    strays = [trial for trial in left if trial.case.id not in found]
    if len(exact) >= LEAST_EXACT and len(strays) <= STRAYS * len(exact):
        for id, step in (in_an_output | in_an_area).items():
            wider = (one for one in own if step.output and one.output == step.output)
            found.setdefault(id, next(wider, step))
    return found


def _passes(trials: Iterable[Trial]) -> list[Trial]:
    passes = (trial for trial in trials if trial.result.verdict == "pass" and not trial.case.again)
    return [trial for trial in passes if trial.answers[0].output]


def of_an_option(algorithm: str, failures: Sequence[Trial], runner: Runner) -> dict[str, OwnStep]:
    """The failures that need an option: without it, the same input gets the right answer."""
    found: dict[str, OwnStep] = {}
    for step in (step for step in ALGORITHMS[algorithm].own_steps() if step.option):
        own = [t for t in failures if step.option in t.case.input and size(t.case) <= LARGEST]
        bare = ({k: v for k, v in t.case.input.items() if k != step.option} for t in own)
        again = (runner.run(with_input(t.case, given)) for t, given in zip(own, bare, strict=True))
        cured = [t for t, other in zip(own, again, strict=True) if other.result.verdict == "pass"]
        if len(cured) >= LEAST_WRITTEN:
            found |= {trial.case.id: step for trial in cured}
    return found


def of_another_default(algorithm: str, trials: Sequence[Trial]) -> dict[str, OwnStep]:
    """An input that is bad only under the profile's default need not be refused."""
    steps = [step for step in ALGORITHMS[algorithm].own_steps() if not step.clauses]
    bare = (t for t in failing(trials) if claim_of(t) in CHECKS and not t.result.likely)
    return {t.case.id: step for t in bare for step in steps if _is_seen(step, t)}


def _is_seen(step: OwnStep, trial: Trial) -> bool:
    is_one_fit = len(trial.answers) == 1 or trial.case.random_states
    outputs = (answer.output for answer in trial.answers if answer.output)
    return bool(step.seen and is_one_fit and any(step.seen(trial.case.input, o) for o in outputs))


def _hiding(trial: Trial, output: str) -> Trial:
    return replace(trial, answers=answers_without(trial, output))


def of_a_measured_window(
    wrong: Sequence[Trial], dependence: Dependence, measurements: Sequence[Measurement]
) -> dict[str, Measurement]:
    """The failures on which a window that was measured to be unusual bears."""
    found = {}
    for step in ALGORITHMS[dependence.algorithm].own_steps():
        for one in (m for m in measurements if step.needs_measurement and m.clause in step.clauses):
            for trial in wrong:
                law = law_broken(trial)
                if law.clause in one.laws if law else is_finite(trial):
                    found[trial.case.id] = one
    return found


def refusals_by_step(failures: Sequence[Trial], dependence: Dependence) -> dict[str, OwnStep]:
    """A refusal is the library's way to do a step if its words are given only at that step."""
    by_words: dict[str, list[Trial]] = {}
    for trial in failures:
        if trial.answers[-1].refused:
            by_words.setdefault(words_of(trial.answers[-1].message), []).append(trial)
    found: dict[str, OwnStep] = {}
    for step in ALGORITHMS[dependence.algorithm].own_steps():
        for refused in by_words.values() if step.may_refuse else ():
            # A drawn start may meet the step where the oracle's few starts do not.
            sure = [trial for trial in refused if not draws_its_start(trial.case)] or refused
            is_named = all(trial.result.likely for trial in refused)  # which says more
            if not is_named and all(dependence.on(step, trial) for trial in sure):
                found |= {trial.case.id: step for trial in refused}
    return found


def is_finite(trial: Trial) -> bool:
    """No sound step gives a centre that is not a number."""
    output = trial.answers[-1].output
    centers = numbers((output or {}).get("centers", 0))
    return bool(output) and centers is not None and bool((abs(centers) < float("inf")).all())


def _fewest_steps(
    steps: Sequence[OwnStep], wrong: Sequence[Trial], exact: Sequence[Trial], dependence: Dependence
) -> Sequence[OwnStep]:
    """One step or two. Of several that would do, those on which the fewest passes depend."""
    failures, passes = _sample(wrong), _sample(exact)

    def depends(some: Sequence[OwnStep], trial: Trial) -> bool:
        return any(dependence.on(step, trial) for step in some)

    def covers(some: Sequence[OwnStep]) -> bool:
        strays = 0
        for trial in failures:
            strays += not depends(some, trial)
            if strays > STRAYS * len(failures):
                return False
        return True

    def is_needed(step: OwnStep, some: Sequence[OwnStep]) -> bool:
        others = [other for other in some if other is not step]
        written = (t for t in wrong if t.case.clauses[0] in step.clauses and is_small(t.case))
        shown = (t for t in written if dependence.on(step, t) and not depends(others, t))
        return step.needs_measurement or sum(1 for _ in shown) >= LEAST_WRITTEN

    def right_anyway(some: Sequence[OwnStep]) -> int:
        return sum(depends(some, trial) for trial in passes)

    def is_earned(some: Sequence[OwnStep]) -> bool:
        if not (covers(some) and all(is_needed(step, some) for step in some)):
            return False
        # A rare failure in a large case would depend on every step, and is no rule of its own.
        clauses = {clause for step in some for clause in step.clauses}
        failed, passed = (sum(t.case.clauses[0] in clauses for t in one) for one in (wrong, exact))
        is_common = failed >= LEAST_RATE * (failed + passed)
        return is_common and len(passes) - right_anyway(some) >= LEAST_EXACT

    for count in (1, 2) if failures and passes else ():
        if earned := list(filter(is_earned, combinations(steps, count))):
            measured = [some for some in earned if any(step.needs_measurement for step in some)]
            return min(measured or earned, key=right_anyway)
    return ()


def _sample(trials: Sequence[Trial]) -> list[Trial]:
    """Evenly over the sizes of the small cases."""
    small = sorted((trial for trial in trials if is_small(trial.case)), key=lambda t: size(t.case))
    return small[:: 1 + len(small) // SAMPLE]
