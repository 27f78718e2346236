"""Put the fixtures to a variant of the oracle, in this process."""

from collections.abc import Iterable, Iterator
from functools import cache

from meanshift_reference.choices.profile import ProfileLike

from ..backends.loading import variant_library
from ..backends.python import PythonBackend
from ..formats.cases import Case
from ..formats.verdicts import Result
from ..interface.catalogue import Variant
from ..running.runner import Runner
from ..running.suite import Selection, bundled_cases, in_profile, size

SIZE = 70  # of the large inputs: hundreds of variants are tried, and each alike on any machine


def runner_of(variant: Variant, profile: ProfileLike | None = None) -> Runner:
    runner = Runner.of(PythonBackend(variant_library([variant], profile or variant.profile)))
    runner.sizes.fixed = SIZE
    return runner


@cache
def cases_of(algorithm: str, profile: ProfileLike) -> list[Case]:
    """Smallest first."""
    own = Selection(algorithms=[algorithm]).apply(bundled_cases())
    return sorted(in_profile(own, profile), key=size)


def failures(runner: Runner, cases: Iterable[Case]) -> Iterator[Result]:
    return (result for case in cases if (result := runner.run(case).result).is_failure)


def catching_case(mistake: Variant) -> str | None:
    """The smallest fixture of its own clause that it fails, else the smallest of any clause.

    A crash does not count: it would show that the variant is broken, not that the suite is keen.
    A refusal that is reported as a restriction does, since the report and the statement name it.
    """
    cases = cases_of(mistake.algorithm, mistake.profile)
    own_first = sorted(cases, key=lambda case: mistake.clause not in case.clauses)
    for trial in map(runner_of(mistake).run, own_first):
        is_restricted = trial.case.design is not None and trial.answers[0].refused
        verdict = trial.result.verdict
        if verdict == "fail" or (verdict == "unsupported" and is_restricted):
            return trial.case.id
    return None
