"""Find out a library's choices with small questions, each of which isolates one step."""

from typing import Any

from ....interface.record import Questioner
from . import climbing, equal_modes, estimate, labelling, limiting, merging, seeding
from .subject import FlatSubject

# Each needs only the answers to those before it.
PROBES = (
    estimate.neighbor,
    seeding.seeds,
    seeding.lone_row,
    climbing.window_edge,
    climbing.stopping,
    climbing.tolerance,
    climbing.stop_edge,
    climbing.number_type,
    merging.radius,
    climbing.joining,
    merging.order,
    labelling.labels,
    climbing.counting,
    merging.numbering,
    limiting.limit,
    limiting.default_limit,
    equal_modes.equal_modes,
    labelling.ties,
    labelling.noise_in_predict,
    estimate.zero,
    estimate.quantile_ends,
)


def probe(backend: Questioner) -> dict[str, Any]:
    """A step that cannot be read, or whose answer fits no option, is left out."""
    subject = FlatSubject(backend)
    for one in PROBES:
        one(subject)
    return subject.found
