"""A whole run of `check`: from a target and its cases to a report."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace

from msgspec import structs

from meanshift_reference.choices.profile import PROFILES, Profile
from meanshift_reference.version import SPEC_VERSION

from ..backends.target import Target
from ..diagnosis import hints
from ..diagnosis.findings import Diagnosis, diagnose
from ..errors import CannotJudgeError
from ..formats.cases import Case
from ..formats.protocol import Hello
from ..formats.verdicts import Report
from ..running.known_failures import KnownFailures
from ..running.runner import TIMEOUT, Runner, Trial
from ..running.second_lane import SecondLane
from ..running.suite import Selection, bundled_cases, in_profile
from . import statement, summarizing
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
    always_probe: bool = False  # find out the choices even if no case fails

    def run(self, progress: Progress = iter) -> Report:
        selected, known = self.selection.apply(self.cases), self.known_failures()
        trials: list[Trial] = []
        notes: list[str] = []
        cut_short = ""
        with ExitStack() as stack:
            backend = stack.enter_context(self.target.open())
            runner = Runner.of(backend, self.target.profile, self.target.precision, self.timeout)
            diagnosis = Diagnosis(runner.profile)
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
                peer = second.conclude(trials) if second else []
                # A number in a profile file can change by less than any case shows.
                is_own = runner.profile.name not in PROFILES and self.is_whole
                diagnosis = diagnose(trials, runner, self.always_probe or is_own)
                notes += [*self._advice(trials, diagnosis, runner.profile), *peer]
            except KeyboardInterrupt:
                cut_short = f"interrupted after {len(trials)} of {len(cases)} cases."
            except CannotJudgeError as error:
                cut_short = f"stopped after {len(trials)} of {len(cases)} cases: {error}"
        return self._report(hello, runner.profile, known, trials, diagnosis, notes, cut_short)

    @property
    def is_whole(self) -> bool:
        """Whether it runs every bundled case of its algorithms, or every essential."""
        chosen = self.selection
        return self.cases is bundled_cases() and not (chosen.ids or chosen.clauses or chosen.tier)

    def _advice(self, trials: list[Trial], found: Diagnosis, profile: Profile) -> Iterator[str]:
        yield from hints.narrower_run(trials)
        yield from hints.adapter_slips(trials)
        if self.target.profile is None:
            yield from hints.better_profile(found.own, profile, _offered(trials))
        if found.own != profile and not self.always_probe:
            yield (
                "To be held to your own choices and limits, add --write-profile FILE once, and"
                " from then on --profile FILE."
            )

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
        profile: Profile,
        known: KnownFailures,
        trials: list[Trial],
        diagnosis: Diagnosis,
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
        findings, mistakes = diagnosis.findings, diagnosis.mistakes
        summary = summarizing.tally(result.verdict for result in results)
        status, conclusion = summarizing.conclusion(
            summary, findings, stale, cut_short, profile.name
        )
        choices = statement.choices_of(diagnosis.own, profile, _offered(trials))
        may_state = self.is_whole and status != 2
        return Report(
            spec=SPEC_VERSION,
            backend=hello,
            profile=profile.name,
            status=status,
            conclusion=conclusion,
            statement=statement.statement(trials, findings, choices, profile) * may_state,
            findings=findings,
            choices=choices,
            summary=summary,
            areas=summarizing.areas(results),
            mistakes=mistakes,
            groups=summarizing.groups(trials, mistakes),
            stale=stale,
            notes=notes,
            results=results,
        )


def _offered(trials: Sequence[Trial]) -> set[str]:
    return {trial.result.algorithm for trial in trials if trial.result.verdict != "unsupported"}
