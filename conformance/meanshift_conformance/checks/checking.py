"""A whole run of `check`: from a target and its cases to a report."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from meanshift_reference.choices.profile import PROFILES, Profile
from meanshift_reference.version import SPEC_VERSION

from ..backends.base import Backend
from ..backends.target import Target
from ..diagnosis.crashes import crashes_on_valid_input
from ..diagnosis.findings import Diagnosis, DiagnosisInterrupted, diagnose, plain_findings
from ..diagnosis.mistakes import blamed_on
from ..diagnosis.repeating import repeated
from ..errors import CannotJudgeError
from ..formats.cases import Case
from ..formats.protocol import PROTOCOL_VERSION, Hello
from ..formats.verdicts import Report
from ..known_failures import chance, coverage
from ..known_failures.entries import KnownFailures
from ..known_failures.listed_answers import answers_to_list, held_to_its_answer, less_offered
from ..known_failures.listing import update_list
from ..running.judged import has_answer_judged, judges_valid_input, unjudged
from ..running.lanes import run_in_lanes
from ..running.runner import TIMEOUT, Runner, Trial
from ..running.suite import Selection, bundled_cases, in_profile
from . import advice, scope, statement, summarizing
from .cross_check import CrossCheck

Progress = Callable[[Sequence[Case]], Iterable[Case]]
Announce = Callable[[str], None]
FEW_CASES = 300  # quicker to run than another process is to start
FEW_FAILURES = 50  # diagnosed in a moment
MOST_JOBS = 4
UNPINNED = (
    "The known failures do not all say how each case fails, so one failure could hide another."
    " Run once with --write-known-failures on the same file, which keeps your reasons."
)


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
    earlier: Profile | None = None  # that of the file which is being written again
    jobs: int | None = None
    size: int | None = None  # of the largest inputs, however long they take
    trials: list[Trial] = field(default_factory=list, init=False)  # of the last run

    def run(
        self,
        progress: Progress = iter,
        announce: Announce = lambda text: None,
        done: Sequence[Trial] = (),
    ) -> Report:
        """With `done`, the cases have been run and excused already."""
        selected = self.selection.apply(self.cases)
        trials = list(done)
        notes: list[str] = []
        less: list[str] = []
        cut_short = ""
        with ExitStack() as stack:
            backend = stack.enter_context(self.target.open())
            runner, known = self.runner_of(backend), self.known_failures(backend.start().version)
            runner.hangs.announce, diagnosis = announce, Diagnosis(runner.profile)
            hello = structs.replace(
                backend.start(), precision=runner.precision, precisions=dict(runner.precisions)
            )
            cases = in_profile(selected, runner.profile)
            if not cases:
                raise CannotJudgeError(
                    f"no case that was chosen is in the {runner.profile.name} profile"
                )
            second = None
            if self.cross_check and self.target.backend != "sklearn":
                supported = [case for case in cases if not runner.lacks(case)]
                second = stack.enter_context(closing(CrossCheck(supported, runner.profile)))
            try:
                if not done:
                    with closing(run_in_lanes(runner, cases, self._jobs(cases))) as finished:
                        for _, trial in zip(progress(cases), finished, strict=True):
                            trials.append(self.annotated(trial, known))
                    # Only now is no lane using the backend.
                    trials = [self.excused(trial, known, runner) for trial in trials]
                self._require_accepted_options(trials)
                if self.known:
                    less += less_offered(known, hello, trials, runner)
                    less += coverage.shrunk(known.coverage, self.chosen, hello, trials)
                if sum(trial.result.is_failure for trial in trials) > FEW_FAILURES:
                    announce("Every case has run. Finding the causes of the failures.")
                trials, peer = second.conclude(trials) if second else (trials, [])
                # A number in a profile file can change by less than any case shows.
                is_own = runner.profile.name not in PROFILES and len(cases) > 1
                diagnosis = diagnose(trials, runner, self.always_probe or is_own, self.earlier)
                diagnosis.findings, trials = repeated(diagnosis.findings, trials, runner)
                notes += [
                    *advice.remarks(
                        trials, diagnosis, runner.profile, self.target, self.always_probe
                    ),
                    *peer,
                ]
            except DiagnosisInterrupted as interrupt:
                diagnosis, cut_short = interrupt.found, "interrupted while finding the causes."
            except KeyboardInterrupt:
                cut_short = f"interrupted after {len(trials)} of {len(cases)} cases."
            except CannotJudgeError as error:
                stopped = f"stopped after {len(trials)} of {len(cases)} cases: " if trials else ""
                cut_short = f"{stopped}{error}"
        self.trials = trials = blamed_on(diagnosis.mistakes, trials)
        if cut_short and not diagnosis.findings:
            diagnosis.findings = plain_findings(trials)
        notes = [*runner.hangs.notes(), *notes, *advice.about_options(self.target, hello)]
        return self._report(hello, runner.profile, known, trials, diagnosis, notes, less, cut_short)

    def runner_of(self, backend: Backend) -> Runner:
        runner = Runner.of(backend, self.target.profile, self.target.precision, self.timeout)
        known = self.known_failures(backend.start().version)
        runner.hangs.listed = known.hanging()
        runner.sizes.fixed = self.size
        runner.sizes.listed = {id for entry in known.failure for id in entry.cases}
        return runner

    def _require_accepted_options(self, trials: list[Trial]) -> None:
        """A mistyped value is the user's slip, and no fault of the library."""
        answered = {trial.case.operation for trial in trials if trial.answers[0].output}
        for trial in trials if self.target.options else ():
            if trial.result.how == "refuses" and trial.case.operation not in answered:
                trials.clear()
                raise CannotJudgeError(
                    f"with --option {', '.join(self.target.options)} it refuses every"
                    f" {trial.case.operation} request: {trial.result.message}"
                )

    def _jobs(self, cases: Sequence[Case]) -> int:
        """Two copies of a user's program might fight over a file, a port or a device."""
        is_worth_it = self.target.is_bundled and len(cases) > FEW_CASES
        return self.jobs or (min(os.cpu_count() or 1, MOST_JOBS) if is_worth_it else 1)

    @property
    def chosen(self) -> str:
        """The options that chose the cases, under which a list of format 2 has its coverage."""
        chosen, own = self.selection, self.cases is not bundled_cases()
        words = [
            *(f"--algorithm {name}" for name in sorted(chosen.algorithms)),
            *(f"--case {id}" for id in sorted(chosen.ids)),
            *(f"--clause {id}" for id in sorted(chosen.clauses)),
            f"--tier {chosen.tier}" if chosen.tier else "",
            "--essentials" if chosen.essentials else "",
            f"--fixtures ({len(self.cases)})" if own else "",
        ]
        return " ".join(filter(None, words)) or "all"

    def unjudged(self, judged: Sequence[Trial], hello: Hello) -> str:
        """Why the run cannot be a pass, if no case in `judged` is of some offered algorithm."""
        told, cases = {t.case.operation for t in judged}, (t.case for t in self.trials)
        return "" if self.is_narrowed else unjudged(cases, told.__contains__, hello)

    @property
    def is_narrowed(self) -> bool:
        """Whether the user picked the cases, and so may have picked none with an answer."""
        picked = {case.id for case in self.selection.apply(self.cases)}
        unpicked = replace(self.selection, ids=(), clauses=()).apply(bundled_cases())
        return any(case.id not in picked for case in unpicked)

    def why_unlisted(self, hello: Hello) -> str:
        """After `run`: why its failures are not worth listing, if it judged nothing."""
        answered = [trial for trial in self.trials if has_answer_judged(trial)]
        if not answered and any(map(crashes_on_valid_input, self.trials)):
            return "the backend crashed, and no answer was judged."
        return self.unjudged(answered, hello)

    def write_known_failures(self, path: Path, report: Report) -> None:
        if (why := self.why_unlisted(report.backend)) or report.status == 2:
            raise CannotJudgeError(f"{path} was not written: {why or 'the run could not judge.'}")
        earlier = KnownFailures.read(path) if path.is_file() else KnownFailures()
        with self.target.open() as backend:
            answers = answers_to_list(self.trials, earlier, self.runner_of(backend))
        ids = dict.fromkeys(case.id for case in (*self.cases, *bundled_cases()))
        # The list holds the cases that the report leaves open too.
        report = structs.replace(report, results=[trial.result for trial in self.trials])
        update_list(path, report, list(ids), self.chosen, *answers)

    @property
    def is_whole(self) -> bool:
        """Whether it runs every bundled case of its algorithms, or every essential."""
        chosen = self.selection
        return self.cases is bundled_cases() and not (chosen.ids or chosen.clauses or chosen.tier)

    def known_failures(self, version: str) -> KnownFailures:
        """`version` is the library's."""
        bundled = self.target.bundled_known_failures
        if self.known or not bundled:
            return self.known or KnownFailures()
        known = KnownFailures.read(bundled)
        if besides := self.target.bundled_known_failures_of(version):
            more = KnownFailures.read(besides).failure
            return structs.replace(known, failure=[*known.failure, *more])
        return known

    def annotated(self, trial: Trial, known: KnownFailures) -> Trial:
        if not trial.result.is_failure:
            return trial
        wait = ("--timeout", f"{self.timeout:g}") if self.timeout != TIMEOUT else ()
        rerun = self.target.command_line(
            "check", *self.rerun_options, *wait, "--case", trial.case.id
        )
        return self._excusing(known).excused(trial.with_result(rerun=rerun))

    def excused(self, trial: Trial, known: KnownFailures, runner: Runner) -> Trial:
        """All that the known failures say of it, for which the backend may be asked again."""
        if not trial.result.broken:
            return trial
        excusing = self._excusing(known)
        trial = chance.excused(self.annotated(trial, known), excusing, runner)
        return held_to_its_answer(trial, excusing, runner)

    def _excusing(self, known: KnownFailures) -> KnownFailures:
        return known if self.known else known.for_any_version()

    def _report(
        self,
        hello: Hello,
        profile: Profile,
        known: KnownFailures,
        trials: list[Trial],
        diagnosis: Diagnosis,
        notes: list[str],
        less: list[str],
        cut_short: str,
    ) -> Report:
        results = [trial.result for trial in trials]
        passing = known.now_passing(results)
        stale: list[str] = []
        if self.known:
            ids = [case.id for case in (*self.cases, *bundled_cases())]
            stale += known.outdated(results)
            stale += [f"{pattern} matches no case" for pattern in known.unmatched(ids)]
            stale += dict.fromkeys(less)
            if any(entry.cases and isinstance(entry.cases, list) for entry in known.failure):
                notes.append(UNPINNED)
        elif known.failure and (passing or known.version != hello.version):
            notes.append(
                f"The known failures were confirmed on {known.backend} {known.version};"
                f" {len(passing)} of them pass here."
            )
        cut_short = cut_short or self.unjudged([*filter(judges_valid_input, trials)], hello)
        if self.is_whole and self.selection.essentials:
            cut_short = cut_short or statement.too_few_essentials(trials)
        findings, mistakes = diagnosis.findings, diagnosis.mistakes
        trials = summarizing.left_open(trials, findings)
        results, judged = [trial.result for trial in trials], results
        opened = sum(old.verdict != new.verdict for old, new in zip(judged, results, strict=True))
        summary = summarizing.tally(result.verdict for result in results)
        status, conclusion = summarizing.conclusion(
            summary, findings, stale, cut_short, profile.name, opened
        )
        choices = statement.choices_of(diagnosis.own, profile, summarizing.offered(results))
        claim = statement.statement(trials, findings, choices, profile, hello, self.target.options)
        return Report(
            spec=SPEC_VERSION,
            backend=hello,
            profile=profile.name,
            status=status,
            conclusion=conclusion,
            statement=claim if self.is_whole and status != 2 else "",
            scope=[*scope.restrictions(trials), *scope.sizes_reached(trials)],
            next_step=advice.next_step(findings, self.target, self.always_probe),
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


def unstarted(target: Target, why: str) -> Report:
    """The report of a run that never reached its first case."""
    hello = Hello(
        id=0, protocol=PROTOCOL_VERSION, spec="", name=target.label, version="", operations={}
    )
    return Report(
        spec=SPEC_VERSION,
        backend=hello,
        profile=target.profile or "standard",
        status=2,
        conclusion=f"Could not judge: {why}",
        summary=summarizing.tally([]),
        areas=[],
        mistakes=[],
        groups=[],
        stale=[],
        notes=[],
        results=[],
    )
