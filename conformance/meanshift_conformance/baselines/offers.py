"""What a library offers, so that less cannot pass for the same."""

from collections.abc import Iterator, Mapping, Sequence

from ..formats.baselines import Offer
from ..formats.protocol import Hello
from ..judging.operations import operations
from ..running.runner import Trial

ON_REQUEST = {"predicted"}


def lost(offers: Mapping[str, Offer], hello: Hello, trials: Sequence[Trial] = ()) -> Iterator[str]:
    """What it offered, and no longer does."""
    for name, offer in offers.items():
        if name not in hello.operations:
            yield f"{name} is no longer offered"
            continue
        if options := [key for key in offer.options if key not in hello.operations[name]]:
            yield f"{name} no longer takes {', '.join(options)}"
        given = _outputs_of_each(name, trials)
        if given and (outputs := [key for key in offer.outputs if key not in set.union(*given)]):
            yield f"{name} no longer gives `{'`, `'.join(outputs)}`"
        if (offer.precision, hello.precisions.get(name, hello.precision)) == ("float64", "float32"):
            yield f"{name} is judged in float32, and was in float64"


def always_given(operation: str, trials: Sequence[Trial]) -> list[str]:
    given = _outputs_of_each(operation, trials)
    always = set.intersection(*given) - ON_REQUEST if given else set()
    return [key for key in operations()[operation].output_type.__struct_fields__ if key in always]


def _outputs_of_each(operation: str, trials: Sequence[Trial]) -> list[set[str]]:
    """The names in each answer."""
    own = (t for t in trials if t.case.operation == operation and t.result.how != "malformed")
    outputs = (trial.answers[0].output for trial in own)
    return [{k for k, value in output.items() if value is not None} for output in outputs if output]
