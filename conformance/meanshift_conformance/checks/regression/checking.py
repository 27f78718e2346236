"""A whole run of `check --baseline`: from a target and its baseline to a report."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from msgspec import structs

from meanshift_reference.version import SPEC_VERSION

from ...backends.base import Backend
from ...backends.target import Target
from ...baselines.folder import Baseline
from ...baselines.offers import lost
from ...errors import CannotJudgeError
from ...formats.cases import Case
from ...formats.protocol import Hello
from ...formats.verdicts import Finding, Kind, Report
from ...registry.algorithms import ALGORITHMS
from ...reports.wording import counted
from ...running.lanes import run_in_lanes
from ...running.laws import causes_of
from ...running.runner import TIMEOUT, Runner, Trial
from ...running.sizes import recipe_of
from ...running.suite import Selection, algorithm_of, size
from .. import summarizing
from ..checking import Announce, Progress
from . import explaining
from .watching import AREA, Watch, all_cases


@dataclass
class BaselineCheck:
    """`cases` replace the bundled and the generated ones."""

    target: Target
    baseline: Baseline
    cases: Sequence[Case] | None = None
    selection: Selection = field(default_factory=Selection)
    timeout: float = TIMEOUT
    jobs: int | None = None
    rerun_options: Sequence[str] = ()

    def watch(self, backend: Backend) -> Watch:
        profile = self.target.profile or self.baseline.profile
        return Watch(
            self.baseline, Runner.of(backend, profile, self.target.precision, self.timeout)
        )

    def chosen(self, watch: Watch) -> list[Case]:
        if not (cases := watch.cases(self.selection.apply(self.cases or all_cases()))):
            raise CannotJudgeError(f"no case that was chosen is in {self.baseline.folder}")
        return cases

    def run(self, progress: Progress = iter, announce: Announce = lambda text: None) -> Report:
        trials: list[Trial] = []
        with self.target.open() as backend:
            watch, hello = self.watch(backend), backend.start()
            watch.exact.hangs.announce, cases = announce, self.chosen(watch)
            try:
                done = self._in_lanes(watch, cases)
                for case in progress(cases):
                    trial = done.get(case.id) or watch.by_laws(case)
                    trials.append(self.annotated(watch.hold(trial)))
                return self.report(watch, hello, trials)
            except (KeyboardInterrupt, CannotJudgeError) as error:
                why = f"after {len(trials)} of {len(cases)} cases: {str(error) or 'interrupted.'}"
                return self.report(watch, hello, trials, f"stopped {why}")

    def _in_lanes(self, watch: Watch, cases: Sequence[Case]) -> dict[str, Trial]:
        """With several jobs, the first answers are all fetched before any is asked again."""
        if not self.jobs or self.jobs == 1:
            return {}
        plain = [case for case in cases if not recipe_of(case)]
        with closing(run_in_lanes(watch.holder.runner, plain, self.jobs)) as finished:
            return {trial.case.id: trial for trial in finished}

    def annotated(self, trial: Trial) -> Trial:
        if not trial.result.is_failure:
            return trial
        under = "--baseline", str(self.baseline.folder), *self.rerun_options
        rerun = self.target.command_line("check", *under, "--case", trial.case.id)
        return trial.with_result(rerun=rerun)

    def report(
        self, watch: Watch, hello: Hello, trials: Sequence[Trial], cut_short: str = ""
    ) -> Report:
        results, ran = [t.result for t in trials], {algorithm_of(t.case) for t in trials}
        algorithms = [name for name in self.baseline.answers if name in ran]
        offers = (self.baseline.answers[name].heading.operations for name in algorithms)
        stale = [line for own in offers for line in lost(own, hello)]
        stale += watch.outdated()
        findings = list(_findings(trials))
        notes = [*watch.exact.hangs.notes(), *self._notes(watch, hello, trials)]
        # A broken law can mislead the probes.
        changed = {one.algorithm for one in findings if one.kind == "change"}
        changed -= {one.algorithm for one in findings if one.kind == "bug" and not one.known}
        for name in (name for name in algorithms if name in changed and not cut_short):
            before = self.baseline.answers[name].heading.choices
            notes += explaining.changed_steps(name, before, explaining.choices(name, watch.exact))
        status, conclusion = self._conclusion(watch, findings, stale)
        return Report(
            spec=SPEC_VERSION,
            backend=structs.replace(hello, precision=watch.exact.precision),
            profile=watch.exact.profile.name,
            baseline=str(self.baseline.folder),
            status=2 if cut_short else status,
            conclusion=f"Could not judge: {cut_short}" if cut_short else conclusion,
            findings=findings,
            summary=summarizing.tally(result.verdict for result in results),
            areas=summarizing.areas(results),
            mistakes=[],
            groups=summarizing.groups([t for t in trials if t.result.verdict != "known"], []),
            stale=stale,
            notes=notes,
            results=results,
        )

    def _notes(self, watch: Watch, hello: Hello, trials: Sequence[Trial]) -> Iterator[str]:
        yield from explaining.how_much_is_held(list(watch.seen.values()))
        sent = (t for t in trials if t.answers[-1].error != "unsupported")
        judged = (t for t in sent if t.result.verdict != "unsupported")
        if new := sum(t.case.id not in watch.seen for t in judged):
            yield f"Not recorded, and so judged by the laws alone: {counted(new, 'case')}."
        for name, algorithm in ALGORITHMS.items():
            is_offered = any(one.name in hello.operations for one in algorithm.operations())
            if is_offered and name not in self.baseline.answers:
                yield f"The baseline has no record of {algorithm.title}, so that was not judged."

    def _conclusion(
        self, watch: Watch, findings: Sequence[Finding], stale: Sequence[str]
    ) -> tuple[int, str]:
        breaks = sum(one.kind == "bug" and not one.known for one in findings)
        again = replace(self.target, profile=None).command_line(
            "record", "--out", str(self.baseline.folder)
        )
        if breaks or watch.changes or stale:
            what = [f"{counted(len(watch.changes), 'answer')} changed"] if watch.changes else []
            what += [f"it has {counted(breaks, 'new bug')}"] if breaks else []
            what += ["the baseline is out of date"] if stale else []
            return 1, f"Not as recorded: {', and '.join(what)}. To accept that, run: {again}"
        if not (watch.seen or self.cases):
            return 2, f"Could not judge: none of these cases is recorded. Run: {again}"
        return 0, "As recorded: no answer has changed, and no law newly breaks."


def _findings(trials: Sequence[Trial]) -> Iterator[Finding]:
    """New bugs by their cause, then changes by what differs, then known bugs by their reason."""
    groups: dict[tuple[int, str, str], list[Trial]] = {}
    for trial in sorted(trials, key=lambda trial: size(trial.case)):
        result = trial.result
        if result.verdict == "known":
            key = 2, result.algorithm, result.reason
        elif not result.is_failure:
            continue
        elif result.broken[0].area == AREA:
            key = 1, result.algorithm, result.broken[0].summary
        else:
            key = 0, result.algorithm, causes_of(result)[0]
        groups.setdefault(key, []).append(trial)
    for (rank, algorithm, text), own in sorted(groups.items(), key=lambda item: item[0][0]):
        ids, example = [trial.case.id for trial in own], own[0].result
        if rank == 2:
            yield Finding("bug", algorithm, None, text, ids, known=True)
            continue
        kind: Kind = "change" if rank else "bug"
        first = example.broken[0]
        summary = explaining.sentence(first.summary)
        summary += explaining.shared([trial.result.input or {} for trial in own])
        yield Finding(kind, algorithm, first.clause, summary, ids, example=example)
