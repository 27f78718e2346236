"""The `coverage` of a list of format 2, which holds it until the list is written again."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from ..baselines.offers import lost
from ..formats.baselines import Offer
from ..formats.cases import Precision
from ..formats.protocol import Hello
from ..running.runner import Trial


class Covered(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Of one operation: the cases that it took, and the names that it took and gave."""

    cases: int
    options: str = ""
    outputs: str = ""
    float32: bool = False


def shrunk(
    coverage: Mapping[str, Mapping[str, Covered]],
    chosen: str,
    hello: Hello,
    trials: Sequence[Trial],
) -> Iterator[str]:
    """It is by the options that chose a run's cases. All but the options bind only such a run."""
    for key, own in coverage.items():
        for name, old in own.items():
            if key != chosen:
                yield from lost({name: _options_alone(old)}, hello)
                continue
            precision: Precision = "float32" if old.float32 else "float64"
            offer = Offer(old.options.split(), precision, outputs=old.outputs.split())
            yield from lost({name: offer}, hello, trials)
            taken = sum(_is_taken(trial) for trial in trials if trial.case.operation == name)
            if taken < old.cases:
                yield f"{name} takes {taken} cases, and took {old.cases}"


def is_still_offered(covered: Mapping[str, Covered], hello: Hello) -> bool:
    return not any(lost({name: _options_alone(old) for name, old in covered.items()}, hello))


def _options_alone(old: Covered) -> Offer:
    return Offer(old.options.split(), "float32")


def _is_taken(trial: Trial) -> bool:
    again = trial.case.again
    return trial.result.verdict != "unsupported" and not (again and "container" in again.adding)
