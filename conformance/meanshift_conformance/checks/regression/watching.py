"""Hold each case to a baseline: its answer to the recorded one, and its breaks to known bugs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ...baselines.folder import Baseline
from ...baselines.holding import Holder, checksum
from ...baselines.spread import generated_cases, is_a
from ...baselines.statistics import is_more_often
from ...formats.baselines import Held
from ...formats.cases import Case
from ...formats.protocol import Answer
from ...formats.verdicts import Comparison
from ...judging.claiming import unclaimed
from ...judging.operations import operations
from ...judging.sameness import OUTCOME, Difference, outcome
from ...running.hangs import UNJUDGED
from ...running.laws import by_laws, causes_of
from ...running.runner import Runner, Trial
from ...running.sizes import Sizes, recipe_of
from ...running.suite import algorithm_of, bundled_cases

AREA = "recorded answers"
NOT_RECORDED = "it is not recorded, and breaks no law"
NOT_HELD = "rounding or chance decides its answer, and it breaks no law"
TRIES = 3  # of a case that fails by chance in a way that is not listed


def all_cases() -> list[Case]:
    return [*bundled_cases(), *(case for name in operations() for case in generated_cases(name))]


def asked_as(case: Case, holder: Holder) -> Case:
    """The laws need all the requests of these cases. Of any other, one is enough."""
    return case if case.is_essential or case.again else holder.question(case)


@dataclass
class Watch:
    """`exact` runs under the baseline's profile, which serves only to explain."""

    baseline: Baseline
    exact: Runner
    holder: Holder = field(init=False)
    changes: dict[str, Difference] = field(default_factory=dict)  # by case
    broken: dict[str, list[str]] = field(default_factory=dict)  # the causes, by case
    seen: dict[str, Held] = field(default_factory=dict)  # the recorded cases that have run

    def __post_init__(self) -> None:
        offers = self.baseline.offers
        self.holder = Holder(
            by_laws(self.exact),
            {name for name, offer in offers.items() if offer.by_chance},
            {name: offer.precision for name, offer in offers.items()},
        )
        hangs = self.exact.hangs
        for algorithm, own in self.baseline.answers.items():
            for id, held in own.held.items():
                is_a_hang = held.does == "hangs" or f"{algorithm}: hangs" in held.breaks
                (hangs.listed if is_a_hang else hangs.unlisted).add(id)

    def cases(self, chosen: Sequence[Case]) -> list[Case]:
        """Those to run, in the form in which they are run."""
        return [asked_as(case, self.holder) for case in chosen if self._is_due(case)]

    def run(self, case: Case) -> Trial:
        return self.hold(self.by_laws(case))

    def by_laws(self, case: Case) -> Trial:
        """A case that grows goes as far as it was recorded, however quick this machine is."""
        runner = self.holder.runner
        if recipe_of(case):
            held = self._held(case)
            runner = replace(runner, sizes=Sizes(fixed=held.size if held else 1))
        return runner.run(case)

    def hold(self, trial: Trial) -> Trial:
        """Turn the verdict of the laws into that of the baseline."""
        case, result = trial.case, trial.result
        if case.operation not in self.exact.backend.start().operations:
            return trial
        held, causes = self._held(case), causes_of(result)
        if trial.answers[-1].message in UNJUDGED:
            return trial
        if held:
            causes = [_as_recorded(cause, held) for cause in causes]
            self.seen[case.id], self.broken[case.id] = held, causes
        if result.is_failure:
            trial = self._excused(trial, held, causes)
        if held and (held.does != "varies" or held.sample):
            return self._compared(trial, held)
        if result.verdict == "pass" and not (case.is_essential or case.again):
            return _inconclusive(trial, NOT_HELD if held else NOT_RECORDED)
        return trial

    def outdated(self) -> Iterator[str]:
        """The known bugs that the run has shown to be mended, or to come more often."""
        before = Counter(cause for held in self.seen.values() for cause in held.breaks)
        now = Counter(cause for causes in self.broken.values() for cause in causes)
        steady = {
            cause
            for own in self.baseline.answers.values()
            for id, held in own.held.items()
            if id in self.seen and own.is_sure_of(held)
            for cause in held.breaks
        }
        for cause in dict.fromkeys([*before, *now]):
            if not (bug := self.baseline.bug_of(cause)):
                continue
            counts = f"in {now[cause]} cases, and did in {before[cause]}"
            if is_more_often(now[cause], before[cause]):
                yield f"a known bug is worse. It shows {counts}: {bug.reason}"
            elif is_more_often(before[cause], now[cause]) or (cause in steady and not now[cause]):
                yield f"a known bug is mended. It shows {counts}: {bug.reason}"

    def _is_due(self, case: Case) -> bool:
        if algorithm_of(case) not in self.baseline.answers:
            return False
        if held := self.baseline.answers[algorithm_of(case)].held.get(case.id):
            return held.does != "unasked"
        if is_a("large", case) or self.exact.lacks(case):
            return False
        return not unclaimed(case, self.exact.profile)

    def _held(self, case: Case) -> Held | None:
        """A case whose input has changed since is a new one."""
        held = self.baseline.answers[algorithm_of(case)].held.get(case.id)
        return held if held and held.input == checksum(self.holder.question(case)) else None

    def _excused(self, trial: Trial, held: Held | None, causes: list[str]) -> Trial:
        """A known bug excuses the cases that it met, and any that rounding or chance decides."""
        case, result = trial.case, trial.result
        is_by_chance = case.operation in self.holder.by_chance
        is_steady = bool(held and held.is_whole) and not is_by_chance
        bugs = [bug for cause in causes if (bug := self.baseline.bug_of(cause))]
        if len(bugs) == len(causes):
            is_new_here = is_steady and held and {*causes} - {*held.breaks}
            return trial if is_new_here else trial.as_known(bugs[0].reason, "bug")
        if case.again and held and not held.is_whole and result.how.startswith("wrong"):
            return _inconclusive(trial, NOT_HELD)
        if is_by_chance and (reason := self._rare_form_of(trial, causes)):
            return trial.as_known(reason, "bug")
        return trial

    def _rare_form_of(self, trial: Trial, causes: list[str]) -> str:
        """A known bug that comes by chance now and then breaks a law that the record never saw."""
        own = self.baseline.answers[trial.result.algorithm].held.values()
        recorded = (c for held in own if not held.is_whole for c in held.breaks)
        bug = next(filter(None, map(self.baseline.bug_of, recorded)), None)
        if not bug or sum(causes == other for other in self.broken.values()) > TRIES:
            return ""
        again = (self.by_laws(trial.case).result for _ in range(TRIES))
        return "" if all(causes_of(result) == causes for result in again) else bug.reason

    def _compared(self, trial: Trial, held: Held) -> Trial:
        case, result = self.holder.question(trial.case), trial.result
        is_own = not (trial.case.is_essential or trial.case.again)
        answer = trial.answers[-1] if is_own else self.holder.ask(case)
        if not (found := self.holder.change(case, held, answer)):
            bug = self.baseline.bug_of(held.shows)
            if held.does != "declines":
                trial = trial.with_result(
                    comparisons=[*result.comparisons, Comparison(AREA, "pass")]
                )
            return trial.as_known(bug.reason, "bug") if bug and result.verdict == "pass" else trial
        self.changes[case.id] = found
        change = self._comparison(case, held, answer, found)
        if result.is_failure:
            return trial.with_result(comparisons=[*result.comparisons, change])
        return trial.with_result(
            verdict="fail",
            comparisons=[change],
            reason="",
            kind=None,
            input=case.input,
            message=answer.message,
            stderr=answer.stderr,
        )

    def _comparison(self, case: Case, held: Held, answer: Answer, found: Difference) -> Comparison:
        if found.output == "sample":
            return Comparison(AREA, "fail", None, found.summary, where=found.where)
        sketcher = self.holder.sketcher(case)
        now = sketcher.short(sketcher.parts(answer.output or {}, like=held.output))
        if found.output == OUTCOME:
            summary = f"it {outcome(answer)}, and the baseline says that it {held.does}"
            found = Difference(OUTCOME, summary)
        before, after = _shown(held.output) or None, _shown(now) or answer.message or None
        where = found.where.replace(" against ", " has become ")
        return Comparison(AREA, "fail", None, found.summary, before, after, where)


def _as_recorded(cause: str, held: Held) -> str:
    """An error's later words may come by chance, so on the same case its first word will do."""
    alike = (old for old in held.breaks if old.split()[:3] == cause.split()[:3])
    return cause if cause in held.breaks else next(alike, cause)


def _shown(parts: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in parts.items() if value is not True}


def _inconclusive(trial: Trial, why: str) -> Trial:
    passed = [found for found in trial.result.comparisons if found.verdict == "pass"]
    left_open = Comparison(AREA, "inconclusive", summary=why)
    return trial.with_result(verdict="inconclusive", comparisons=[*passed, left_open])
