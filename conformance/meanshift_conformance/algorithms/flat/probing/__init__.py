"""Find out a library's choices with small questions, each of which isolates one step."""

from typing import Any

from ....registry.record import Questioner
from . import climbing, estimate, labelling, merging, seeding
from .inquiry import Inquiry

# Each needs only the answers to those before it.
PROBES = (
    estimate.neighbor,
    estimate.zero,
    seeding.seeds,
    seeding.lone_row,
    climbing.window_edge,
    climbing.tolerance,
    climbing.stop_edge,
    climbing.number_type,
    merging.radius,
    merging.order,
    labelling.labels,
    climbing.counting,
    climbing.joining,
    merging.numbering,
    labelling.ties,
    labelling.noise_in_predict,
    climbing.limit,
    merging.equal_modes,
    climbing.default_limit,
    estimate.quantile_ends,
)


def probe(backend: Questioner) -> dict[str, Any]:
    """A step that cannot be read, or whose answer fits no option, is left out."""
    inquiry = Inquiry(backend)
    for one in PROBES:
        one(inquiry)
    return inquiry.found
