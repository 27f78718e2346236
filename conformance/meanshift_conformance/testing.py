"""The suite as tests in your own pytest file, one test a case."""

import atexit
from collections.abc import Callable, Sequence
from functools import cache
from os import PathLike
from pathlib import Path

import pytest

from .backends.target import Target
from .checks.checking import Check
from .errors import CannotJudgeError
from .formats.cases import Case, Precision, Tier
from .reports.wording import failure_text
from .running.known_failures import KnownFailures
from .running.runner import TIMEOUT, Runner
from .running.suite import Selection, bundled_cases, in_profile, read_cases


def conformance_tests(
    backend: str | Sequence[str],
    profile: str | None = None,
    *,
    tier: Tier | None = None,
    precision: Precision | None = None,
    known_failures: str | PathLike[str] | None = None,
    fixtures: Sequence[str | PathLike[str]] = (),
    timeout: float = TIMEOUT,
) -> Callable[[Case], None]:
    """A parametrised test function: assign it to a name that starts with `test_`.

    What is unsupported or inconclusive is skipped, and a known failure is an expected failure.

    Args:
        backend: A name as `check` takes it, or a command as a list of words.
        profile: The rules to hold it to. By default, the backend's own.
        tier: Only `core` or only `robust` cases.
        precision: `float32` for a backend that computes in it.
        known_failures: A known-failures file.
        fixtures: Files or folders of your own fixtures, to run in place of the bundled ones.
        timeout: Seconds allowed for each case.
    """
    check = Check(
        Target(backend, profile, precision),
        read_cases(map(Path, fixtures)) if fixtures else bundled_cases(),
        known=KnownFailures.read(Path(known_failures)) if known_failures else None,
    )
    known = check.known_failures()

    @cache
    def runner() -> Runner:
        process = check.target.open()
        atexit.register(process.close)
        return Runner.of(process, profile, precision, timeout)

    cases = in_profile(Selection(tier=tier).apply(check.cases), runner().profile)
    if all(runner().lacks(case) for case in cases):
        raise CannotJudgeError("the backend supports none of these cases")
    if unmatched := known.unmatched([case.id for case in (*check.cases, *bundled_cases())]):
        raise CannotJudgeError(f"the known failure {unmatched[0]} matches no case")

    @pytest.mark.parametrize("case", cases, ids=[case.id for case in cases])
    def test_conformance(case: Case) -> None:
        result = check.annotated(runner().run(case), known).result
        if result.is_failure:
            pytest.fail(failure_text(result), pytrace=False)
        if result.verdict == "known":
            pytest.xfail(result.reason)
        if result.verdict != "pass":
            why = next(c.summary for c in result.comparisons if c.verdict == result.verdict)
            pytest.skip(f"{result.verdict}: {why}")
        if check.known and known.now_passing([result]):
            pytest.fail(f"{case.id} now passes: take it off the known failures", pytrace=False)

    return test_conformance
