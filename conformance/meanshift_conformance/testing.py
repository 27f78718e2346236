"""The suite as tests in your own pytest file, one test a case."""

import atexit
from collections.abc import Callable, Sequence
from os import PathLike, fspath
from pathlib import Path

import pytest

from meanshift_reference.choices.profile import PROFILES

from .backends.base import Backend
from .backends.target import Target
from .baselines.folder import Baseline
from .checks.checking import Check
from .checks.regression.checking import BaselineCheck
from .errors import CannotJudgeError
from .formats.cases import Case, Precision, Tier
from .formats.verdicts import Report, Result
from .known_failures.entries import KnownFailures
from .reports import wording
from .running.judged import judges_valid_input, unjudged
from .running.runner import TIMEOUT, Trial
from .running.suite import Selection, bundled_cases, in_profile, read_cases, size

Test = Callable[[Case], None]
WHOLE_RUN = "coverage-and-choices"


def conformance_tests(
    backend: str | Sequence[str],
    profile: str | PathLike[str] | None = None,
    *,
    baseline: str | PathLike[str] | None = None,
    tier: Tier | None = None,
    essentials: bool = False,
    options: Sequence[str] = (),
    precision: Precision | None = None,
    known_failures: str | PathLike[str] | None = None,
    fixtures: Sequence[str | PathLike[str]] = (),
    timeout: float = TIMEOUT,
) -> Test:
    """A parametrised test function: assign it to a name that starts with `test_`.

    What is unsupported or inconclusive is skipped, and a known failure is an expected failure.
    Together the tests give the verdict that `check` gives.

    Args:
        backend: A name as `check` takes it, or a command as a list of words.
        profile: The rules to hold it to, as a name or a file. By default, the backend's own.
        baseline: A folder that `record` wrote, to hold it to in place of a profile.
        tier: Only `core` or only `robust` cases.
        essentials: Only what is right whatever a library chose.
        options: A Python library's own parameters, each as `NAME=VALUE`.
        precision: `float32` for a backend that computes in it.
        known_failures: A known-failures file.
        fixtures: Files or folders of your own fixtures, to run in place of the bundled ones.
        timeout: Seconds allowed for each case.
    """
    if baseline and (profile or known_failures):
        raise ValueError("a baseline has its own profile and known bugs")
    target = Target(backend, fspath(profile) if profile else None, precision, options=options)
    selection = Selection(tier=tier, essentials=essentials)
    own = read_cases(map(Path, fixtures)) if fixtures else None
    process = target.open()
    atexit.register(process.close)
    if baseline:
        held = BaselineCheck(target, Baseline.read(Path(baseline)), own, selection, timeout)
        return _under_a_baseline(held, process)
    known = KnownFailures.read(Path(known_failures)) if known_failures else None
    cases = bundled_cases() if own is None else own
    check = Check(target, cases, selection, known, timeout, cross_check=False)
    return _under_a_profile(check, process)


def _under_a_baseline(check: BaselineCheck, backend: Backend) -> Test:
    watch = check.watch(backend)
    cases, trial_of = check.chosen(watch), _once(lambda case: check.annotated(watch.run(case)))

    def whole() -> Report:
        return check.report(watch, backend.start(), [*map(trial_of, cases)])

    return _tests(cases, lambda case: _conclude(trial_of(case).result), whole)


def _under_a_profile(check: Check, backend: Backend) -> Test:
    runner, hello = check.runner_of(backend), backend.start()
    known = check.known_failures(hello.version)
    cases = in_profile(check.selection.apply(check.cases), runner.profile)
    if all(runner.lacks(case) for case in cases):
        raise CannotJudgeError("the backend supports none of these cases")
    if unmatched := known.unmatched([case.id for case in (*check.cases, *bundled_cases())]):
        raise CannotJudgeError(f"the known failure {unmatched[0]} matches no case")
    trial_of = _once(lambda case: check.excused(runner.run(case), known, runner))

    def told(operation: str) -> bool:
        """A test that is skipped looks green, so this is settled before any is run."""
        own = sorted((case for case in cases if case.operation == operation), key=size)
        return any(judges_valid_input(trial_of(case)) for case in own)

    if why := "" if check.is_narrowed else unjudged(cases, told, hello):
        raise CannotJudgeError(why)

    def test(case: Case) -> None:
        result = trial_of(case).result
        if check.known and not result.is_failure:
            for outdated in known.outdated([result]):
                pytest.fail(f"{outdated}: take it off the known failures", pytrace=False)
        _conclude(result)

    def whole() -> Report:
        return check.run(done=[*map(trial_of, cases)])

    # Only in these can `check` fail with no case that fails.
    is_own = runner.profile.name not in PROFILES
    is_counted = check.known or (check.selection.essentials and check.is_whole)
    return _tests(cases, test, whole if is_own or is_counted else None)


def _tests(cases: Sequence[Case], test: Test, whole: Callable[[], Report] | None) -> Test:
    each = [pytest.param(case, id=case.id) for case in cases]

    @pytest.mark.parametrize("case", [*each, pytest.param(None, id=WHOLE_RUN)] if whole else each)
    def test_conformance(case: Case | None) -> None:
        if case is not None:
            test(case)
        elif whole and (report := whole()).status:
            new = [wording.finding_line(one) for one in report.findings if not one.known]
            pytest.fail("\n".join([report.conclusion, *new, *report.stale]), pytrace=False)

    return test_conformance


def _once(run: Callable[[Case], Trial]) -> Callable[[Case], Trial]:
    trials: dict[str, Trial] = {}

    def trial_of(case: Case) -> Trial:
        if case.id not in trials:
            trials[case.id] = run(case)
        return trials[case.id]

    return trial_of


def _conclude(result: Result) -> None:
    if result.is_failure:
        pytest.fail(wording.failure_text(result), pytrace=False)
    if result.verdict == "known":
        pytest.xfail(result.reason)
    if result.verdict != "pass":
        why = next(c.summary for c in result.comparisons if c.verdict == result.verdict)
        pytest.skip(f"{result.verdict}: {why}")
