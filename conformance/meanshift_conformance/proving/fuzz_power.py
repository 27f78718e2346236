"""How many of the catalogued mistakes `fuzz` finds."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from ..backends.loading import load
from ..backends.python import PythonBackend
from ..checks.fuzzing import Fuzzer
from ..diagnosis.catching import runner_of
from ..interface.catalogue import Variant
from ..judging.operations import operations
from ..running.runner import Runner, Trial


def found(
    algorithm: str, mistakes: Sequence[Variant], examples: int, seed: int
) -> Iterator[tuple[Variant, bool]]:
    """Until its first failure a search draws the same inputs for any backend, so one serves all."""
    searches: dict[tuple[str, str], list[Trial]] = {}  # by the profile, and by what is offered
    for mistake in mistakes:
        runner = runner_of(mistake)
        hello = runner.backend.start()
        key = runner.profile.name, str(hello.operations)
        if key not in searches:
            oracle = PythonBackend(load("reference", runner.profile.name))
            oracle.hello = structs.replace(oracle.hello, operations=hello.operations)
            fuzzer = Fuzzer(Runner.of(oracle), seed, examples, kept=examples)
            fuzzer.run([n for n in fuzzer.fuzzable() if operations()[n].algorithm == algorithm])
            searches[key] = fuzzer.evidence
        yield mistake, any(_fails(runner, right) for right in searches[key])


def _fails(runner: Runner, right: Trial) -> bool:
    """An answer that is the oracle's own needs no judge."""
    if not right.case.is_essential and runner.answers(right.case) == right.answers:
        return False
    return runner.run(right.case).result.is_failure
