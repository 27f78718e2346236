"""From a run's trials to its findings: the precision, then the choices, then what is left."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from msgspec import structs

from meanshift_reference.choices.profile import PROFILES, STANDARD, Profile
from meanshift_reference.choices.record import Step

from ..errors import CannotJudgeError, raised_at
from ..formats.verdicts import Finding, Kind, Mistake, Result
from ..interface.steps import Measurement, OwnStep
from ..registry.algorithms import variants
from ..running.runner import Runner, Trial
from . import choices, confirming, limits, own_steps, precision
from .aside import Aside
from .causes import Evidence, Group, groups_of, is_accounted_for
from .crashes import crashes_on_valid_input
from .limits import CHECKS, claim_of
from .mistakes import blamed_on, name_mistakes
from .naming import finding_of, kind_of
from .rejudging import failing, law_broken, main_failure, rejudged
from .repeating import unrepeatable


@dataclass
class Diagnosis:
    """`own` is the profile that the backend turned out to follow."""

    own: Profile
    findings: list[Finding] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    unread: dict[str, list[str]] = field(default_factory=dict)  # choices, by algorithm
    measured: dict[str, list[str]] = field(default_factory=dict)  # and shown by no finding
    faults: list[str] = field(default_factory=list)  # of the diagnosis itself


class DiagnosisInterrupted(KeyboardInterrupt):
    """`found` has all of the finished algorithms, the choices so far, and the other plain bugs."""

    def __init__(self, found: Diagnosis) -> None:
        self.found = found


def diagnose(
    trials: Sequence[Trial],
    runner: Runner,
    always_probe: bool = False,
    earlier: Profile | None = None,
) -> Diagnosis:
    """Choices are probed where an exact case fails, or with `always_probe` wherever one ran.

    What the run does not show stays as the `earlier` profile has it, or else as the runner's does.
    """
    found, left = Diagnosis(earlier or runner.profile), _by_algorithm(trials)
    for algorithm, own in dict(left).items():
        examination = _Examination(algorithm, own, runner, found)
        try:
            examination.run(always_probe, _has_unjudged_start(algorithm, trials))
        except KeyboardInterrupt:
            with suppress(Exception):
                examination.keep_choices()
            found.findings += plain_findings([trial for own in left.values() for trial in own])
            raise DiagnosisInterrupted(_in_order(found)) from None
        except CannotJudgeError:
            raise
        except Exception as error:  # the verdicts stand, and the user must still get them
            found.findings += _undiagnosed(own)
            found.faults.append(f"{type(error).__name__}: {error}{raised_at(error)}")
        del left[algorithm]
    return _in_order(found)


def plain_findings(trials: Sequence[Trial]) -> list[Finding]:
    """Of a run that was cut short: what needs no more questions to the backend."""
    found, evidence = [], Evidence()
    for own in _by_algorithm(trials).values():
        try:
            found += [finding_of(group, evidence, None) for group in groups_of(own, evidence)]
        except Exception:
            found += _undiagnosed(own)
    return [finding for finding in found if finding.kind in ("bug", "unchecked")]


def _by_algorithm(trials: Sequence[Trial]) -> dict[str, list[Trial]]:
    found: dict[str, list[Trial]] = {}
    for trial in trials:
        if trial.result.verdict != "unsupported":
            found.setdefault(trial.result.algorithm, []).append(trial)
    return found


def _has_unjudged_start(algorithm: str, trials: Sequence[Trial]) -> bool:
    """The cases on seeding need a seed, so only the probes see how a library with none starts."""
    samples = (t for t in trials if t.case.random_states and t.result.algorithm == algorithm)
    return {trial.result.verdict for trial in samples} == {"unsupported"}


def _in_order(found: Diagnosis) -> Diagnosis:
    found.findings.sort(key=lambda one: (one.known, get_args(Kind).index(one.kind)))
    return found


def _is_defensible(mistake: Mistake) -> bool:
    return variants("mistakes")[mistake.id].defensible


def _undiagnosed(trials: Sequence[Trial]) -> list[Finding]:
    """The failures, grouped by nothing more than the judge's own words."""
    groups: dict[tuple[Kind, str, str | None, str], list[Result]] = {}
    for trial in failing(trials):
        first = main_failure(trial)
        kind: Kind = "bug" if law_broken(trial) or crashes_on_valid_input(trial) else "unexplained"
        key = kind, trial.result.algorithm, first.clause, first.summary
        groups.setdefault(key, []).append(trial.result)
    return [
        Finding(*key, [result.case for result in results], example=results[0])
        for key, results in groups.items()
    ]


class _Examination:
    """Of one algorithm. `trials` are judged under `own`, the choices that hold so far."""

    def __init__(
        self, algorithm: str, trials: list[Trial], runner: Runner, found: Diagnosis
    ) -> None:
        self.algorithm, self.runner, self.found = algorithm, runner, found
        self.declared, self.as_declared = runner.profile, trials
        self.start = self.with_choices_of(found.own)
        self.own, self.trials = self.declared, trials
        self.findings: list[Finding] = []
        self.mistakes: list[Mistake] = []
        self.evidence = Evidence()
        self.of_bugs: set[str] = set()  # case ids
        self.is_adopted = False  # whether the cases have borne out `own`

    def run(self, always_probe: bool, has_unjudged_start: bool) -> None:
        self.allow_float32()
        exact = [trial for trial in self.trials if not trial.case.is_essential]
        is_due = any(
            always_probe or has_unjudged_start or t.result.verdict == "fail" for t in exact
        )
        whole, runner = self.as_declared, self.runner
        interview, read = self.read_choices(is_due, always_probe)
        if (aside := Aside.of(self.trials)).witnesses:
            self.begin_again_without(aside)
            _, read = self.read_choices(is_due, always_probe)
        self.evidence.unrepeatable = unrepeatable(self.trials, self.runner)
        self.measure(bool(aside.witnesses or self.evidence.unrepeatable))
        self.locate_own_steps()
        self.drop_unconfirmed()
        self.find_limits()
        trials = self.with_outputs_at_fault(aside, whole)
        groups = groups_of([*trials, *self.lawless_answers(trials, interview)], self.evidence)
        for group in groups:
            is_whole = group.trials[0].case.id in self.evidence.outputs
            asked = runner if is_whole else self.runner
            self.findings.append(finding_of(group, self.evidence, asked))
        self.conclude(groups, read if is_due else None)

    def read_choices(
        self, is_due: bool, is_written: bool
    ) -> tuple[choices.Interview, dict[str, Any]]:
        interview = choices.Interview(self.runner_under(self.start))
        read = choices.read(self.algorithm, interview.runner, interview) if is_due else {}
        self.adopt(read, is_written)
        self.is_adopted = True
        self.name_mistakes()
        return interview, read

    def begin_again_without(self, aside: Aside) -> None:
        self.is_adopted, self.mistakes, self.own = False, [], self.declared
        self.as_declared = self.trials = list(map(aside.hidden, self.as_declared))
        self.runner = aside.runner(self.runner)

    def with_outputs_at_fault(self, aside: Aside, whole: Sequence[Trial]) -> list[Trial]:
        trials = list(self.trials)
        for place, trial in enumerate(whole):
            if found := aside.at_fault(trial, trials[place], self.own):
                self.evidence.outputs[trial.case.id], trials[place] = found
        return trials

    def keep_choices(self) -> None:
        """After an interrupt: those that are confirmed, for which the backend is asked no more."""
        if self.is_adopted:
            self.trials = blamed_on(self.mistakes, self.judged_under(self.own))
            self.drop_unconfirmed()
            self.findings = []
            self.conclude([], None)

    def with_choices_of(self, other: Profile) -> Profile:
        return self.declared.with_values(self.algorithm, vars(other.record(self.algorithm)))

    def runner_under(self, profile: Profile) -> Runner:
        return replace(self.runner, profile=profile)

    def judged_under(self, profile: Profile) -> list[Trial]:
        return [rejudged(trial, profile, trial.precision) for trial in self.as_declared]

    def hold_to(self, profile: Profile) -> None:
        if profile != self.own:
            self.own, self.trials = profile, blamed_on(self.mistakes, self.judged_under(profile))

    def blame(self, mistakes: list[Mistake]) -> None:
        self.mistakes, self.trials = mistakes, blamed_on(mistakes, self.trials)

    def without(self, steps: Sequence[Step]) -> Profile:
        return choices.reverted(self.algorithm, self.own, self.start, steps)

    def allow_float32(self) -> None:
        if cured := precision.cured_by_float32(self.trials, self.runner):
            self.findings.append(Finding("limit", self.algorithm, None, precision.FLOAT32, cured))
            self.as_declared = self.trials = list(map(precision.in_float32, self.trials))
            self.runner = replace(self.runner, precision="float32", precisions={})

    def adopt(self, read: dict[str, Any], is_written: bool) -> None:
        """The readings, but for those that the cases, or the probes themselves, speak against."""
        self.hold_to(self.start.with_values(self.algorithm, read))
        if self.start.name not in PROFILES or self.start != self.declared:
            # A probe may give a mere bound, and so read the value in the user's file as this too.
            same = choices.read_alike(self.algorithm, self.own, self.start, self.runner)
            self.prefer(self.without(same))
        steps = confirming.contradicted(self.algorithm, self.own, self.start, self.trials)
        self.hold_to(self.without(list(steps)))
        for values in confirming.suggested(self.algorithm, self.own, read, self.trials):
            self.prefer(self.own.with_values(self.algorithm, values), by=confirming.FEWEST_CURED)
        if failing(self.trials):
            fallbacks = [self.start, self.with_choices_of(STANDARD)] if is_written else []
            for other in self.declared, *fallbacks:
                self.prefer(other, by=1)

    def prefer(self, other: Profile, by: int = 0) -> None:
        """Take another profile if at least so many fewer cases fail under it."""
        if other != self.own:
            counts = [len(failing(one)) for one in (self.trials, self.judged_under(other))]
            self.hold_to(other if counts[1] + by <= counts[0] else self.own)

    def name_mistakes(self) -> None:
        # That bad input is accepted needs no explaining.
        valid = [t for t in self.trials if not (t.result.is_failure and claim_of(t) in CHECKS)]
        self.blame(name_mistakes(valid, self.runner_under(self.own)))

    def wrong(self) -> list[Trial]:
        """The valid cases that have no cause yet."""
        left = (t for t in self.trials if t.result.verdict == "fail" and not t.result.likely)
        return [trial for trial in left if claim_of(trial) not in CHECKS]

    def measure(self, is_due: bool) -> None:
        if is_due or any(claim_of(t) is None and not t.case.again for t in self.wrong()):
            self.evidence.measurements = choices.measure(self.algorithm, self.runner)
        if self.another_algorithm():  # the probes take the algorithm for granted
            self.blame([])
            steps = choices.differing(self.algorithm, self.own, self.start)
            self.hold_to(self.without([s for s in steps if not s.clause.endswith("-PARAMS")]))

    def another_algorithm(self) -> Measurement | None:
        return next((one for one in self.evidence.measurements if one.is_another_algorithm), None)

    def locate_own_steps(self) -> None:
        self.evidence.own_steps = own_steps.of_another_default(self.algorithm, self.trials)
        if not self.wrong():
            return
        dependence = own_steps.Dependence(self.algorithm, self.own)
        self.evidence.measured = own_steps.of_a_measured_window(
            self.wrong(), dependence, self.evidence.measurements
        )
        # What shares the cause of a bug is no step of the library's own.
        bugs = (group for group in groups_of(self.trials, self.evidence) if kind_of(group) == "bug")
        self.of_bugs = {trial.case.id for group in bugs for trial in group.trials}
        left = [trial for trial in self.wrong() if trial.case.id not in self.of_bugs]
        lawful = [trial for trial in left if not trial.case.again]
        # A mistake that a sound library may intend can be a part of a step of its own.
        intended = [
            trial
            for trial in failing(self.trials)
            if trial.result.likely and trial.case.id not in self.of_bugs and not trial.case.again
        ]
        if other := self.another_algorithm():
            step = OwnStep("It is another algorithm.", [other.clause])
            found = {trial.case.id: step for trial in lawful if own_steps.is_finite(trial)}
        else:
            measurements = self.evidence.measurements
            found = own_steps.of_an_option(self.algorithm, lawful, self.runner_under(self.own))
            lawful = [trial for trial in lawful if trial.case.id not in found]
            found |= own_steps.locate(lawful, self.trials, dependence, measurements)
            if intended and lawful:
                wider = own_steps.locate(lawful + intended, self.trials, dependence, measurements)
                found = wider | found
        found |= own_steps.refusals_by_step(left + intended, dependence)
        for trial in (trial for trial in intended if trial.case.id in found):
            clause = variants("mistakes")[trial.result.likely[0]].clause
            if not (trial.answers[-1].refused or clause in found[trial.case.id].clauses):
                del found[trial.case.id]
        self.blame(
            [
                structs.replace(mistake, explains=cases)
                for mistake in self.mistakes
                if (cases := [id for id in mistake.explains if id not in found])
            ]
        )
        # A step in which a bug was named is done by no sound rule.
        mistaken = {one.clause for one in self.mistakes if not _is_defensible(one)}
        self.evidence.own_steps |= {
            id: step
            for id, step in found.items()
            if not {*step.clauses} or {*step.clauses} - mistaken
        }

    def drop_unconfirmed(self) -> None:
        """No choice describes a step that is the library's own, or one whose cases still fail."""
        located = self.evidence.own_steps
        for own_step in {step.sentence: step for step in located.values()}.values():
            before = {trial.case.id for trial in failing(self.trials)}
            steps = choices.differing(self.algorithm, self.own, self.start)
            self.hold_to(self.without([step for step in steps if step.clause in own_step.clauses]))
            new = (t.case.id for t in failing(self.trials) if t.case.id not in before)
            located |= dict.fromkeys(new, own_step)
        steps = choices.differing(self.algorithm, self.own, self.start)
        explained = {*located, *self.of_bugs, *(t.case.id for t in self.trials if t.result.likely)}
        self.hold_to(self.without(list(confirming.unconfirmed(steps, self.trials, explained))))
        if len(failing(self.trials)) > len(failing(self.as_declared)):
            self.hold_to(self.declared)

    def find_limits(self) -> None:
        left = [trial for trial in self.trials if trial.case.id not in self.evidence.own_steps]
        for claim, (value, cases) in limits.shown(left, self.runner_under(self.own)).items():
            self.evidence.limits[claim] = value
            self.evidence.beyond |= dict.fromkeys(cases, claim)

    def lawless_answers(self, trials: Sequence[Trial], interview: choices.Interview) -> list[Trial]:
        """Where a case breaks a law, an answer to a probe would only show that bug again.

        A measured fault that no case has met is shown by an input of its own.
        """
        like, lawless = trials[0].case, list(filter(law_broken, trials))
        unmet = (
            choices.as_case(like, *one.witness)
            for one in self.evidence.measurements
            if one.witness and not any(is_accounted_for(t, one, self.evidence) for t in lawless)
        )
        shown = list(filter(law_broken, map(self.runner_under(self.own).run, unmet)))
        return shown if shown or lawless else choices.lawless(interview, like)

    def claims_that_leave_out(self, group: Group) -> dict[str, Any]:
        sort, name, _ = group.cause
        if sort == "limit":
            return {name: self.evidence.limits[name]}
        # A mistake of another rule may show only in extreme cases, and is still no limit to claim.
        is_of_range = sort == "mistake" and limits.is_of_range(variants("mistakes")[name].clause)
        if sort == "unchecked" or (is_of_range and kind_of(group) == "limit"):
            return limits.claims_left(group.trials, self.trials)
        return {}

    def conclude(self, groups: Sequence[Group], read: dict[str, Any] | None) -> None:
        """Only now does `found` change, so an examination that is cut short leaves no half."""
        algorithm, declared, found = self.algorithm, self.declared, self.found
        own = choices.without_side_effects(algorithm, self.own, declared, self.mistakes)
        pairs = zip(self.as_declared, self.trials, strict=True)
        explained = [old for old, new in pairs if not new.result.is_failure]
        findings = choices.choice_findings(algorithm, own, declared, explained) + self.findings
        for group in groups:
            found.own = limits.narrowed(found.own, self.claims_that_leave_out(group))
        found.own = found.own.with_values(algorithm, values := vars(own.record(algorithm)))
        found.findings += findings
        found.mistakes += self.mistakes
        chosen = {step.clause for step in choices.differing(algorithm, own, STANDARD)}
        texts = [one.text for one in self.evidence.measurements if one.clause not in chosen]
        found.measured[algorithm] = [t for t in texts if not any(t in f.summary for f in findings)]
        if read is not None:
            start = vars(self.start.record(algorithm))
            found.unread[algorithm] = [
                name for name, value in values.items() if read.get(name) != value == start[name]
            ]
