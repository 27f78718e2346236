"""The suite as tests in your own pytest file, one test a case."""

import atexit
from collections.abc import Callable, Sequence
from os import PathLike, fspath
from pathlib import Path

import pytest

from .backends.target import Target
from .checks.checking import Check
from .checks.statement import too_few_essentials
from .errors import CannotJudgeError
from .formats.cases import Case, Precision, Tier
from .reports.wording import failure_text
from .running import chance
from .running.coverage import coverage_of, is_telling, unjudged
from .running.known_failures import KnownFailures
from .running.runner import TIMEOUT, Runner, Trial
from .running.suite import Selection, bundled_cases, in_profile, read_cases, size


def conformance_tests(
    backend: str | Sequence[str],
    profile: str | PathLike[str] | None = None,
    *,
    tier: Tier | None = None,
    essentials: bool = False,
    options: Sequence[str] = (),
    precision: Precision | None = None,
    known_failures: str | PathLike[str] | None = None,
    fixtures: Sequence[str | PathLike[str]] = (),
    timeout: float = TIMEOUT,
) -> Callable[[Case], None]:
    """A parametrised test function: assign it to a name that starts with `test_`.

    What is unsupported or inconclusive is skipped, and a known failure is an expected failure.

    Args:
        backend: A name as `check` takes it, or a command as a list of words.
        profile: The rules to hold it to, as a name or a file. By default, the backend's own.
        tier: Only `core` or only `robust` cases.
        essentials: Only what is right whatever a library chose.
        options: A Python library's own parameters, each as `NAME=VALUE`.
        precision: `float32` for a backend that computes in it.
        known_failures: A known-failures file.
        fixtures: Files or folders of your own fixtures, to run in place of the bundled ones.
        timeout: Seconds allowed for each case.
    """
    target = Target(backend, fspath(profile) if profile else None, precision, options=options)
    check = Check(
        target,
        read_cases(map(Path, fixtures)) if fixtures else bundled_cases(),
        Selection(tier=tier, essentials=essentials),
        KnownFailures.read(Path(known_failures)) if known_failures else None,
    )
    process = target.open()
    atexit.register(process.close)
    runner, hello = Runner.of(process, profile, precision, timeout), process.start()
    known = check.known_failures(hello.version)
    excusing = known if check.known else known.for_any_version()
    cases = in_profile(check.selection.apply(check.cases), runner.profile)
    if all(runner.lacks(case) for case in cases):
        raise CannotJudgeError("the backend supports none of these cases")
    if unmatched := known.unmatched([case.id for case in (*check.cases, *bundled_cases())]):
        raise CannotJudgeError(f"the known failure {unmatched[0]} matches no case")
    trials: dict[str, Trial] = {}

    def trial_of(case: Case) -> Trial:
        if case.id not in trials:
            trials[case.id] = check.annotated(runner.run(case), excusing)
            chance.excuse(trials[case.id], excusing, runner)
        return trials[case.id]

    def told(operation: str) -> bool:
        """A test that is skipped looks green, so this is settled before any is run."""
        own = sorted((case for case in cases if case.operation == operation), key=size)
        return any(is_telling(trial_of(case)) for case in own)

    if why := "" if check.is_narrowed else unjudged(cases, told, hello):
        raise CannotJudgeError(why)
    needs_many = essentials and check.is_whole
    is_counted = needs_many or (check.known and known.coverage)
    whole = [pytest.param(None, id="coverage")] if is_counted else []

    @pytest.mark.parametrize("case", [*(pytest.param(case, id=case.id) for case in cases), *whole])
    def test_conformance(case: Case | None) -> None:
        if case is None:
            if needs_many and (why := too_few_essentials([*map(trial_of, cases)])):
                pytest.fail(why, pytrace=False)
            counted = map(trial_of, cases if check.chosen in known.coverage else ())
            if lost := known.shrunk(hello, check.chosen, coverage_of([*counted], hello)):
                pytest.fail(f"less is judged than before: {'; '.join(lost)}", pytrace=False)
            return
        result = trial_of(case).result
        if result.is_failure:
            pytest.fail(failure_text(result), pytrace=False)
        if check.known and (outdated := next(known.outdated([result]), None)):
            pytest.fail(f"{outdated}: take it off the known failures", pytrace=False)
        if result.verdict == "known":
            pytest.xfail(result.reason)
        if result.verdict != "pass":
            why = next(c.summary for c in result.comparisons if c.verdict == result.verdict)
            pytest.skip(f"{result.verdict}: {why}")

    return test_conformance
