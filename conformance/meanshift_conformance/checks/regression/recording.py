"""A whole run of `record`: a library's profile, its known bugs and its own answers."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from msgspec import structs

from meanshift_reference.choices.profile import Profile
from meanshift_reference.version import SPEC_VERSION

from ...backends.target import Target
from ...baselines.folder import Answers, Baseline
from ...baselines.holding import Holder, checksum, has_a_question
from ...baselines.spread import is_a
from ...baselines.statistics import is_more_often
from ...diagnosis.rejudging import law_broken
from ...errors import CannotJudgeError
from ...formats.baselines import Heading, Held, KnownBug, Offer
from ...formats.cases import Case
from ...formats.verdicts import Finding, Report, Result
from ...judging.claiming import unclaimed
from ...judging.operations import operations
from ...known_failures.entries import KnownFailures
from ...running.laws import by_laws, causes_of
from ...running.runner import TIMEOUT, Runner, Trial
from ...running.sizes import Sizes, recipe_of
from ...running.suite import Selection, algorithm_of, bundled_cases, is_small, size
from ..checking import Announce, Check
from ..fuzzing import Fuzzer
from . import explaining
from .watching import all_cases, asked_as

Track = Callable[[Sequence[Case], str], Iterable[Case]]
QUICK = 0.5  # seconds for a large input, after which no larger one is recorded
SLOW = 2.0  # seconds for one answer to a stored case, beyond which a first record leaves it out
OFTEN = 10  # small essential cases that hang, after which a first record tries no larger input
SEARCHED = 400  # generated inputs of each algorithm, in which to meet the bugs that `fuzz` will


@dataclass
class Recording:
    """`earlier` is what the folder holds. Cases that are not chosen stay as it has them."""

    target: Target
    earlier: Baseline
    selection: Selection = field(default_factory=Selection)
    timeout: float = TIMEOUT
    jobs: int | None = None
    size: int | None = None
    track: Track = lambda cases, _: cases
    announce: Announce = lambda text: None

    new_bugs: list[Finding] = field(default_factory=list, init=False)
    mended: list[KnownBug] = field(default_factory=list, init=False)
    changed: list[str] = field(default_factory=list, init=False)  # ids
    _trials: dict[str, Trial] = field(default_factory=dict, init=False)
    _hung: Counter[str] = field(default_factory=Counter, init=False)  # small cases, by operation
    _witnesses: dict[str, Trial] = field(default_factory=dict, init=False)  # by cause

    def find_choices(self, earlier: Profile | None) -> Report:
        """The first half: a plain `check`, which also finds the bugs that it can name."""
        ids = {case.id for case in self.selection.apply(all_cases())}
        cases = [case for case in bundled_cases() if case.id in ids]
        if not cases:
            raise CannotJudgeError("choose some bundled cases too, since they show the profile")
        selection = replace(self.selection, ids=(), clauses=())
        check = Check(self.target, cases, selection, KnownFailures(), self.timeout)
        check.cross_check, check.always_probe = False, True
        check.earlier, check.jobs, check.size = earlier, self.jobs, self.size
        report = check.run(lambda cases: self.track(cases, "Checking"), self.announce)
        if report.status == 2:
            raise CannotJudgeError(f"nothing was recorded. {report.conclusion}")
        if why := check.why_unlisted(report.backend):
            raise CannotJudgeError(f"nothing was recorded: {why}")
        self._trials = {trial.case.id: trial for trial in check.trials}
        return report

    def record(self, report: Report, profile: Profile) -> Baseline:
        """The second half, under the profile that the first has found."""
        chosen = self.selection.apply(all_cases())
        baseline = Baseline(self.earlier.folder, dict(self.earlier.answers))
        with self.target.open() as backend:
            exact = Runner.of(backend, profile, self.target.precision, self.timeout)
            hung = [t.case for t in self._trials.values() if t.answers[-1].timed_out]
            exact.hangs.listed = {case.id for case in hung}
            self._hung = Counter(c.operation for c in hung if c.is_essential and is_small(c))
            exact.hangs.counts.update(
                self._hung
            )  # so that it is not waited for as if it never hung
            holder = Holder(by_laws(exact))
            for algorithm in dict.fromkeys(map(algorithm_of, chosen)):
                own = [case for case in chosen if algorithm_of(case) == algorithm]
                if taken := [c for c in own if not exact.lacks(c) and not unclaimed(c, profile)]:
                    held = self._hold_all(holder, taken)
                    kept = self._not_chosen(algorithm, own)
                    heading = self._heading(algorithm, exact, holder, held)
                    baseline.answers[algorithm] = Answers(heading, kept | held)
                elif not _offered(algorithm, exact):
                    baseline.answers.pop(algorithm, None)
        self._list_bugs(baseline, report.findings)
        return baseline

    def _hold_all(self, holder: Holder, cases: Sequence[Case]) -> dict[str, Held]:
        found: dict[str, Held] = {}
        slow: set[str] = set()  # operations
        for operation in dict.fromkeys(case.operation for case in cases):
            holder.look_for_chance(operation)
        for case in self.track(cases, "Recording"):
            is_too_large = self.size and len(case.input.get("X") or ()) > self.size
            if is_a("large", case) and (case.operation in slow or is_too_large):
                continue
            if self._is_too_slow(case) or self._may_hang_for_long(case):
                found[case.id] = Held(case.id, does="unasked")
                continue
            found[case.id], seconds = self._hold(holder, case)
            if is_a("large", case) and self._is_the_last(case, cases, seconds):
                slow.add(case.operation)
        for case in (case for case in cases if case.id in found and has_a_question(case)):
            question = holder.question(case)
            held = holder.settle(question, found[case.id])
            held = structs.replace(held, breaks=found[case.id].breaks)
            found[case.id], has_changed = holder.renewed(question, self._old(case), held)
            if has_changed:
                self.changed.append(case.id)
        return found

    def _hold(self, holder: Holder, case: Case) -> tuple[Held, float]:
        """And how long its answer took."""
        asked, question = asked_as(case, holder), holder.question(case)
        started = time.monotonic()
        trial = self._trials.get(case.id) if case.is_essential else None
        trial = self._as_far_as_before(trial or holder.runner.run(asked), asked, holder.runner)
        seconds, result = time.monotonic() - started, trial.result
        # A case that is declined is held to that, but not one that the runner left out.
        is_left_out = case.is_essential or result.verdict == "inconclusive"
        if trial.answers[-1].error == "unsupported" and is_left_out:
            return Held(case.id, does="unasked"), seconds
        for cause in causes_of(result):
            self._witness(cause, trial)
        recipe = recipe_of(trial.case)
        held = Held(case.id, checksum(question), "varies", size=recipe.count if recipe else 0)
        is_slow = case.is_essential and result.seconds > SLOW and not is_small(case)
        if has_a_question(case) and (self._was_held(case) or not is_slow):
            is_own = not (case.is_essential or case.again)
            held = holder.hold(question, trial.answers[-1] if is_own else holder.ask(question))
        return structs.replace(held, breaks=causes_of(result)), seconds

    def _as_far_as_before(self, trial: Trial, case: Case, runner: Runner) -> Trial:
        """A case that grows stops sooner on a slower machine, which must not hold less."""
        recipe, old = recipe_of(trial.case), self._old(case)
        if self.size or trial.result.verdict != "pass":
            return trial
        if recipe and old and old.size > recipe.count:
            return replace(runner, sizes=Sizes(fixed=old.size)).run(case)
        return trial

    def _old(self, case: Case) -> Held | None:
        answers = self.earlier.answers.get(algorithm_of(case))
        return answers.held.get(case.id) if answers else None

    def _is_too_slow(self, case: Case) -> bool:
        """Holding an answer takes many more. One that shows a bug, or was held before, stays."""
        trial = self._trials.get(case.id)
        if not trial or is_small(case) or case.is_essential or len(trial.answers) > 1:
            return False
        shows_a_bug = law_broken(trial) or not trial.answers[-1].output
        return trial.result.seconds > SLOW and not (shows_a_bug or self._was_held(case))

    def _may_hang_for_long(self, case: Case) -> bool:
        """To wait out a hang takes long on a larger input, and a small one shows the same bug."""
        if case.is_essential or is_small(case) or self._was_held(case):
            return False
        return self._hung[case.operation] >= OFTEN

    def _was_held(self, case: Case) -> bool:
        old = self._old(case)
        return old is not None and old.does not in ("unasked", "varies")

    def _is_the_last(self, case: Case, cases: Sequence[Case], seconds: float) -> bool:
        """Recording again on a slower machine must not hold less."""
        later = (other for other in cases[cases.index(case) + 1 :] if is_a("large", other))
        return seconds > QUICK and not self.size and not any(map(self._old, later))

    def _not_chosen(self, algorithm: str, chosen: Sequence[Case]) -> dict[str, Held]:
        answers = self.earlier.answers.get(algorithm)
        left = {case.id for case in all_cases()} - {case.id for case in chosen}
        return {id: held for id, held in answers.held.items() if id in left} if answers else {}

    def _heading(
        self, algorithm: str, exact: Runner, holder: Holder, ids: Iterable[str]
    ) -> Heading:
        """A run that leaves out the ordinary generated inputs makes no search either."""
        old = self.earlier.answers.get(algorithm)
        met = old.heading.met if old else {}
        if any(fnmatchcase(id, "generated/*/[0-9]*") for id in ids):
            met = self._search(algorithm, exact)
        hello = exact.backend.start()
        offers = {
            name: Offer(hello.operations[name], holder.precision_of(name), name in holder.by_chance)
            for name in _offered(algorithm, exact)
        }
        return Heading(
            format=1,
            spec=SPEC_VERSION,
            backend=hello.name,
            version=hello.version,
            operations=offers,
            choices=explaining.choices(algorithm, exact),
            met=met,
        )

    def _search(self, algorithm: str, exact: Runner) -> dict[str, float]:
        """The share of a short `fuzz` that meets each cause."""
        fuzzer = Fuzzer(exact, 0, SEARCHED, by_laws=True, shrinks=False)
        names = [name for name in fuzzer.fuzzable() if operations()[name].algorithm == algorithm]
        if not (names and SEARCHED):
            return {}
        fuzzer.run(names)
        for trial in fuzzer.witnesses():
            for cause in causes_of(trial.result):
                self._witness(cause, trial)
        return {cause: round(fuzzer.share_of(cause), 3) for cause in sorted(fuzzer.met)}

    def _witness(self, cause: str, trial: Trial) -> None:
        """Keep the smallest. One that `fuzz` drew has no id that a user could ask for."""
        both = trial, self._witnesses.get(cause, trial)
        self._witnesses[cause] = min(both, key=lambda t: (t.case.id[:5] == "fuzz/", size(t.case)))

    def _list_bugs(self, baseline: Baseline, findings: Sequence[Finding]) -> None:
        lines = {id: held for own in baseline.answers.values() for id, held in own.held.items()}
        baseline.bugs = list(self.earlier.bugs)
        for finding, causes in self._bugs(lines, findings):
            old = next(filter(None, map(baseline.bug_of, causes)), None)
            new = [cause for cause in causes if not baseline.bug_of(cause)]
            if old:
                place = baseline.bugs.index(old)
                baseline.bugs[place] = structs.replace(old, causes=[*old.causes, *new])
            else:
                example = finding.cases[0] if finding.cases else ""
                baseline.bugs.append(KnownBug(finding.summary, new, example))
            if new:
                self.new_bugs.append(finding)
            held = baseline.answers[finding.algorithm].held
            for id in (id for id in finding.cases if id in held and not held[id].breaks):
                held[id] = structs.replace(held[id], shows=causes[0])
        before, now = _counts(self.earlier), _counts(baseline)
        bugs, baseline.bugs = baseline.bugs, []
        for bug in bugs:
            causes = [c for c in bug.causes if now[c] or self._may_linger(c, before[c], baseline)]
            if causes or not bug.causes:
                baseline.bugs.append(structs.replace(bug, causes=causes))
            else:
                self.mended.append(bug)

    def _may_linger(self, cause: str, before: int, baseline: Baseline) -> bool:
        """One run cannot show that a rare bug is gone: one that came by chance, or in `fuzz`."""
        algorithm = cause.partition(":")[0]
        old = self.earlier.answers.get(algorithm)
        if old is None or algorithm not in baseline.answers:
            return algorithm in baseline.answers
        own = [held for held in old.held.values() if cause in (*held.breaks, held.shows)]
        is_by_chance = any(offer.by_chance for offer in old.heading.operations.values())
        is_sure = any(map(old.is_sure_of, own)) or is_more_often(before, 0)
        return not (is_sure or (own and not is_by_chance))

    def _bugs(
        self, lines: dict[str, Held], findings: Sequence[Finding]
    ) -> Iterator[tuple[Finding, list[str]]]:
        """Those that the diagnosis named, and then one for each cause that is left."""
        left = dict(self._witnesses)
        bugs = [f for f in findings if f.kind == "bug" and lines.keys() & f.cases]
        counts = [
            Counter(c for id in f.cases if id in lines for c in lines[id].breaks) for f in bugs
        ]
        for finding, own in zip(bugs, counts, strict=True):
            # A case may show a second bug too, whose cause belongs where it is commonest.
            mainly = [cause for cause in own if own[cause] == max(one[cause] for one in counts)]
            causes = mainly or list(own)
            yield finding, causes or [f"{finding.algorithm}: {finding.clause or 'exact cases'}"]
            left = {cause: trial for cause, trial in left.items() if cause not in causes}
        for cause, trial in left.items():
            result, first = trial.result, trial.result.broken[0]
            ids = [id for id, held in lines.items() if cause in held.breaks and id != result.case]
            ids = [result.case, *ids] if result.case in lines else ids
            summary = explaining.sentence(_summary(result))
            yield (
                Finding("bug", result.algorithm, first.clause, summary, ids, False, result),
                [cause],
            )


def _summary(result: Result) -> str:
    return ": ".join(filter(None, [result.broken[0].summary, result.message[:200]]))


def _offered(algorithm: str, runner: Runner) -> list[str]:
    offered = runner.backend.start().operations
    return [name for name in offered if operations()[name].algorithm == algorithm]


def _counts(baseline: Baseline) -> Counter[str]:
    """How often each cause is recorded."""
    counts: Counter[str] = Counter()
    for own in baseline.answers.values():
        counts.update(cause for held in own.held.values() for cause in (*held.breaks, held.shows))
        counts.update(own.heading.met.keys())
    return counts
