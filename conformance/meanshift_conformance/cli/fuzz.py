"""meanshift-spec fuzz"""

import math
import random
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..formats.cases import Tier
from ..formats.verdicts import Mistake
from ..registry.algorithms import ALGORITHMS
from .options import FILE, FOLDER, POSITIVE, TargetCommand, algorithm_option, target_options

if TYPE_CHECKING:
    from ..backends.target import Target
    from ..checks.fuzzing import Fuzzer

EXAMPLES = 500


@click.command(cls=TargetCommand)
@target_options
@click.option("--seed", type=int, help="Reproduce a run. By default a new one is drawn and shown.")
@click.option("--examples", type=click.IntRange(1), help=f"Inputs to try ({EXAMPLES}).")
@click.option("--seconds", type=POSITIVE, help="Time to search for.")
@click.option(
    "--out", type=FOLDER, default="fuzz-failures", help="Where failures go (fuzz-failures)."
)
@algorithm_option
@click.option(
    "--tier",
    type=click.Choice(["core", "robust"]),
    default="robust",
    help="With core, what the norm identity can lose is allowed for (robust).",
)
@click.option("--essentials", is_flag=True, help="Search only the laws that every choice keeps.")
@click.option("--known-failures", type=FILE, help="Accept the failures that this file lists.")
@click.option(
    "--baseline",
    "folder",
    type=FOLDER,
    help="Accept its known bugs, and judge by the laws alone unless --profile is given too.",
)
def fuzz(
    target: "Target",
    timeout: float,
    seed: int | None,
    examples: int | None,
    seconds: float | None,
    out: Path,
    algorithms: tuple[str, ...],
    tier: Tier,
    essentials: bool,
    known_failures: Path | None,
    folder: Path | None,
) -> None:
    """Search generated inputs for failures, and shrink them.

    One witness of each kind of failure is written to --out, as a fixture that `check --fixtures`
    replays. BACKEND is as for `check`.

    Exit status: 0 nothing new was found, 1 something was, 2 could not judge.
    """
    from hypothesis.configuration import set_hypothesis_home_dir

    from ..baselines.folder import Baseline
    from ..checks.fuzzing import Fuzzer
    from ..errors import CannotJudgeError
    from ..judging.operations import operations
    from ..known_failures.entries import KnownFailures
    from ..reports import console, wording
    from ..running.runner import Runner
    from ..tools.outputs import check_folder

    check_folder([], "--out", out, {})
    if folder and known_failures:
        raise click.UsageError("a baseline has its own known bugs, so leave out --known-failures")
    baseline = Baseline.read(folder) if folder else None
    profile = target.profile or (baseline.profile if baseline else None)
    by_laws = bool(baseline) and not target.profile
    algorithms = algorithms or tuple(baseline.answers if baseline else ALGORITHMS)
    known = KnownFailures.read(known_failures) if known_failures else KnownFailures()
    seed = random.randrange(10**6) if seed is None else seed
    budget = examples or (math.inf if seconds else EXAMPLES), seconds or math.inf
    mistakes: list[Mistake] = []
    cut_short = ""
    with target.open() as backend, tempfile.TemporaryDirectory() as scratch:
        set_hypothesis_home_dir(scratch)  # or it leaves a cache in the user's folder
        runner = Runner.of(backend, profile, target.precision, timeout)
        fuzzer = Fuzzer(runner, seed, *budget, tier, known, essentials, by_laws, baseline)
        names = [n for n in fuzzer.fuzzable() if operations()[n].algorithm in algorithms]
        if not names:
            raise CannotJudgeError("the backend has no such operation to fuzz")
        rules = (
            "against the essentials"
            if essentials or by_laws
            else f"in {wording.profile_text(runner.profile.name)}"
        )
        console.say(f"Fuzzing {', '.join(names)} {rules}, with --seed {seed}")
        try:
            with console.progress("Fuzzing", 1) as show:
                fuzzer.watch = lambda: show(fuzzer.spent())
                fuzzer.run(names)
            mistakes = fuzzer.mistakes()
            cut_short = fuzzer.unjudged().removesuffix(".")
        except KeyboardInterrupt:
            cut_short = "interrupted"
        except CannotJudgeError as error:
            cut_short = str(error)
    sys.exit(_report(fuzzer, mistakes, target, out, cut_short))


def _report(
    fuzzer: "Fuzzer", mistakes: list[Mistake], target: "Target", out: Path, cut_short: str
) -> int:
    from ..checks.summarizing import tally
    from ..diagnosis.mistakes import blamed_on
    from ..errors import CannotJudgeError
    from ..files import write_text
    from ..formats.json_text import readable
    from ..reports import wording
    from ..reports.console import say
    from ..tools.file_kinds import FIXTURE
    from ..tools.outputs import check_folder

    witnesses = blamed_on(mistakes, [t for t in fuzzer.witnesses() if t.result.is_failure])
    unwritten = None
    under = (
        ["--baseline", str(fuzzer.baseline.folder)] if fuzzer.baseline and fuzzer.by_laws else []
    )
    for place, trial in enumerate(witnesses):
        path = out / f"{trial.case.id.removeprefix('fuzz/')}.json"
        try:
            check_folder([], "--out", out, {path: FIXTURE})
            write_text(path, readable(trial.case))
            rerun = target.command_line("check", *under, "--case", str(path))
            witnesses[place] = trial.with_result(rerun=rerun)
        except CannotJudgeError as error:  # what was found is shown all the same
            unwritten = error
    for mistake in mistakes:
        say(wording.mistake_text(mistake), "bold red")
    for trial in witnesses:
        say("\n" + wording.failure_text(trial.result, mistakes))
    for reason in dict.fromkeys(trial.result.reason for trial in fuzzer.witnesses()):
        if reason:
            say(f"Known: {wording.value_text(reason)}", "yellow")
    for line in (worse := list(fuzzer.worse())):
        say(line, "red")
    for note in fuzzer.runner.hangs.notes():
        say(note)
    new = len(witnesses) + len(worse)
    say("\nTried: " + ", ".join(f"{count} of {name}" for name, count in fuzzer.tried.items()) + ".")
    say(f"Examples: {wording.tally_text(tally(fuzzer.tally.elements())) or 'none'}.")
    if unwritten:
        raise unwritten
    if witnesses:
        say(f"Wrote {wording.counted(len(witnesses), 'fixture')} to {out}.")
    if witnesses and fuzzer.baseline:
        say(fuzzer.baseline.how_to_accept(map(fuzzer.as_bug, witnesses)))
    if new:
        say(f"Does not conform: {wording.counted(new, 'kind')} of failure.", "bold red")
        return 1
    if cut_short:
        say(f"Could not judge: {cut_short}.", "bold red")
        return 2
    say("No new failure was found.", "bold green")
    return 0
