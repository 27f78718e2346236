"""From a run's trials to its findings: the precision, then the choices, then what is left."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from meanshift_reference.choices.profile import Profile

from ..errors import CannotJudgeError, raised_at
from ..formats.verdicts import Finding, Kind, Mistake, Result
from ..running import chance
from ..running.runner import Runner, Trial
from . import choices
from .causes import cause_findings
from .crashes import crashes_on_valid_input
from .limits import CHECKS, claim_of, has_float32_digits
from .mistakes import name_mistakes
from .rejudging import failing, rejudged

FLOAT32 = (
    "It is right only to the digits of float32. If it computes in that, declare so or add"
    " --precision float32; if not, print all 17 digits."
)


@dataclass
class Diagnosis:
    """`own` is the profile that the backend turned out to follow."""

    own: Profile
    findings: list[Finding] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    unread: dict[str, list[str]] = field(default_factory=dict)  # choices, by algorithm
    faults: list[str] = field(default_factory=list)  # of the diagnosis itself


def diagnose(
    trials: Sequence[Trial],
    runner: Runner,
    always_probe: bool = False,
    earlier: Profile | None = None,
) -> Diagnosis:
    """Choices are probed where an exact case fails, or with `always_probe` wherever one ran.

    What the run does not show stays as the `earlier` profile has it, or else as the runner's does.
    """
    found = Diagnosis(earlier or runner.profile)
    for algorithm in dict.fromkeys(trial.result.algorithm for trial in trials):
        own = [
            trial
            for trial in trials
            if trial.result.algorithm == algorithm and trial.result.verdict != "unsupported"
        ]
        if not own:
            continue
        before = replace(found, findings=[*found.findings], mistakes=[*found.mistakes])
        try:
            _Examination(algorithm, own, runner, found).run(always_probe)
        except CannotJudgeError:
            raise
        except Exception as error:  # the verdicts stand, and the user must still get them
            found = before
            found.findings += undiagnosed(own)
            found.faults.append(f"{type(error).__name__}: {error}{raised_at(error)}")
    found.findings.sort(key=lambda one: (one.known, get_args(Kind).index(one.kind)))
    return found


def plain_findings(trials: Sequence[Trial]) -> list[Finding]:
    """Of a run that was cut short: the bugs that need no more questions to the backend."""
    return [finding for finding in undiagnosed(trials) if finding.kind == "bug"]


def undiagnosed(trials: Sequence[Trial]) -> list[Finding]:
    """The failures, grouped by nothing more than the judge's own words."""
    groups: dict[tuple[Kind, str, str | None, str], list[Result]] = {}
    for trial in failing(trials):
        first = trial.result.broken[0]
        is_bug = trial.case.is_essential or crashes_on_valid_input(trial)
        kind: Kind = "bug" if is_bug else "unexplained"
        key = kind, trial.result.algorithm, first.clause, first.summary
        groups.setdefault(key, []).append(trial.result)
    return [
        Finding(*key, [result.case for result in results], example=results[0])
        for key, results in groups.items()
    ]


@dataclass
class _Examination:
    """Of one algorithm. Each step judges `trials` again under what it has learnt."""

    algorithm: str
    trials: list[Trial]
    runner: Runner
    found: Diagnosis

    def run(self, always_probe: bool) -> None:
        original = {trial.case.id: trial.result for trial in self.trials}
        if failing(self.trials) and has_float32_digits(self.trials):
            self.allow_float32(need_all=False)
        exact = [trial for trial in self.trials if not trial.case.is_essential]
        is_due = any(always_probe or trial.result.verdict == "fail" for trial in exact)
        mistakes = self.allow_choices(is_due)
        if not mistakes:
            self.allow_float32(need_all=True)
        self.found.mistakes += mistakes
        for trial in self.trials:
            original[trial.case.id].likely = trial.result.likely
        for finding, claims in cause_findings(self.trials, mistakes, self.is_steady):
            self.found.findings.append(finding)
            self.narrow_claims(claims)

    def allow_float32(self, need_all: bool) -> None:
        wrong = [t for t in self.trials if t.result.verdict == "fail" and t.precision == "float64"]
        ordinary = [trial for trial in wrong if claim_of(trial) is None]
        again = (rejudged(trial, trial.profile, "float32").result for trial in ordinary)
        if need_all:
            fits = bool(ordinary) and all(result.verdict == "pass" for result in again)
        else:
            fits = any(result.verdict == "pass" for result in again)
        if not fits:
            return
        narrow = {t.case.id: rejudged(t, t.profile, "float32") for t in wrong}
        cured = [trial for trial in wrong if not narrow[trial.case.id].result.is_failure]
        cases = [trial.case.id for trial in cured]
        self.found.findings.append(Finding("limit", self.algorithm, None, FLOAT32, cases))
        self.trials = [
            narrow.get(t.case.id) or replace(t, precision="float32") for t in self.trials
        ]
        self.runner = replace(self.runner, precision="float32", precisions={})

    def allow_choices(self, is_due: bool) -> list[Mistake]:
        """Adopt the choices that the cases bear out, and name the mistakes that are left."""
        declared, before = self.runner.profile, self.trials
        own = declared.with_values(self.algorithm, vars(self.found.own.record(self.algorithm)))
        if is_due:
            values = choices.read(self.algorithm, replace(self.runner, profile=own))
            own = own.with_values(self.algorithm, values)
            names = vars(own.record(self.algorithm))
            self.found.unread[self.algorithm] = [name for name in names if name not in values]
        self.trials = [rejudged(trial, own, trial.precision) for trial in before]
        left = [trial for trial in failing(self.trials) if claim_of(trial) is None]
        if refuted := choices.refuted_numbers(self.algorithm, own, declared, left):
            own = choices.reverted(self.algorithm, own, declared, refuted)
            self.trials = [rejudged(trial, own, trial.precision) for trial in before]
        # That bad input is accepted needs no explaining.
        valid = [t for t in self.trials if not (t.result.is_failure and claim_of(t) in CHECKS)]
        mistakes = name_mistakes(valid, replace(self.runner, profile=own))
        own = choices.without_echoes(self.algorithm, own, declared, mistakes)
        pairs = zip(before, self.trials, strict=True)
        explained = [old for old, new in pairs if not new.result.is_failure]
        self.found.findings += choices.choice_findings(self.algorithm, own, declared, explained)
        values = vars(own.record(self.algorithm))
        self.found.own = self.found.own.with_values(self.algorithm, values)
        return mistakes

    def is_steady(self, failure: Trial) -> bool:
        return not chance.comes_and_goes([failure], replace(self.runner, profile=failure.profile))

    def narrow_claims(self, claims: dict[str, Any]) -> None:
        for name, value in claims.items():
            narrower = max if name == "smallest_length" else min
            narrowest = narrower(value, getattr(self.found.own.claims, name))
            self.found.own = self.found.own.with_values("claims", {name: narrowest})
