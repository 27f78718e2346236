"""A whole run of `check`: from a target and its cases to a report."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace

from msgspec import structs

from meanshift_reference.version import SPEC_VERSION

from ..backends.target import Target
from ..diagnosis import hints
from ..diagnosis.acquitting import diagnose_with_fixtures
from ..diagnosis.diagnosis import diagnose
from ..errors import CannotJudgeError
from ..formats.cases import Case
from ..formats.protocol import Hello
from ..formats.verdicts import Mistake, Report
from ..running.known_failures import KnownFailures
from ..running.runner import TIMEOUT, Runner, Trial
from ..running.second_lane import SecondLane
from ..running.suite import Selection, bundled_cases, in_profile
from . import summarizing
from .cross_check import CrossCheck

Progress = Callable[[Sequence[Case]], Iterable[Case]]
FEW_CASES = 300  # quicker to run than another process is to start


@dataclass
class Check:
    """Without `known`, a bundled backend's own list applies, and may be out of date unpunished."""

    target: Target
    cases: Sequence[Case] = field(default_factory=bundled_cases)
    selection: Selection = field(default_factory=Selection)
    known: KnownFailures | None = None
    timeout: float = TIMEOUT
    cross_check: bool = True
    rerun_options: Sequence[str] = ()

    def run(self, progress: Progress = iter) -> Report:
        selected, known = self.selection.apply(self.cases), self.known_failures()
        trials: list[Trial] = []
        mistakes: list[Mistake] = []
        notes: list[str] = []
        cut_short = ""
        with ExitStack() as stack:
            backend = stack.enter_context(self.target.open())
            runner = Runner.of(backend, self.target.profile, self.target.precision, self.timeout)
            hello = structs.replace(backend.start(), precision=runner.precision)
            cases = in_profile(selected, runner.profile)
            if not cases:
                raise CannotJudgeError(
                    f"no case that was chosen is in the {runner.profile.name} profile"
                )
            second = lane = None
            if self.target.is_bundled and len(cases) > FEW_CASES:
                twin = replace(runner, backend=self.target.open())
                lane = stack.enter_context(closing(SecondLane(twin, cases)))
            if self.cross_check and self.target.backend != "sklearn":
                supported = [case for case in cases if not runner.lacks(case)]
                second = stack.enter_context(closing(CrossCheck(supported, runner.profile)))
            try:
                for case in progress(cases):
                    trial = (lane and lane.take(case)) or runner.run(case)
                    trials.append(self.annotated(trial, known))
                is_whole = len(selected) == len(bundled_cases())
                mistakes = diagnose(trials) if is_whole else diagnose_with_fixtures(trials, runner)
                if any(trial.result.is_failure for trial in trials):
                    notes += hints.adapter_slips(trials)
                    if self.target.profile is None:
                        notes += hints.better_profile(trials, runner.profile.name)
                notes += second.conclude(trials) if second else []
            except KeyboardInterrupt:
                cut_short = f"interrupted after {len(trials)} of {len(cases)} cases."
            except CannotJudgeError as error:
                cut_short = f"stopped after {len(trials)} of {len(cases)} cases: {error}"
        return self._report(hello, runner.profile.name, known, trials, mistakes, notes, cut_short)

    def known_failures(self) -> KnownFailures:
        bundled = self.target.bundled_known_failures
        return self.known or (KnownFailures.read(bundled) if bundled else KnownFailures())

    def annotated(self, trial: Trial, known: KnownFailures) -> Trial:
        if trial.result.is_failure:
            options = (*self.rerun_options, "--case", trial.case.id)
            trial.result.rerun = self.target.command_line("check", *options)
            known.excuse(trial.result)
        return trial

    def _report(
        self,
        hello: Hello,
        profile: str,
        known: KnownFailures,
        trials: list[Trial],
        mistakes: list[Mistake],
        notes: list[str],
        cut_short: str,
    ) -> Report:
        results = [trial.result for trial in trials]
        passing, stale = known.now_passing(results), []
        if self.known:
            ids = [case.id for case in (*self.cases, *bundled_cases())]
            stale = [f"{id} now passes" for id in passing]
            stale += [f"{pattern} matches no case" for pattern in known.unmatched(ids)]
        elif known.failure and (passing or known.version != hello.version):
            notes.append(
                f"The known failures were confirmed on {known.backend} {known.version};"
                f" {len(passing)} of them pass here."
            )
        summary = summarizing.tally(result.verdict for result in results)
        status, conclusion = summarizing.conclusion(summary, stale, cut_short)
        return Report(
            spec=SPEC_VERSION,
            backend=hello,
            profile=profile,
            status=status,
            conclusion=conclusion,
            summary=summary,
            areas=summarizing.areas(results),
            mistakes=mistakes,
            groups=summarizing.groups(trials, mistakes),
            stale=stale,
            notes=notes,
            results=results,
        )
