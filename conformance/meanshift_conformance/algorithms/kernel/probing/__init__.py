"""Find out a backend's choices, by small questions that each isolate one step."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from ....interface.record import Questioner
from ...questioning import Unreadable
from . import kernels, limit, merging, radius, results, stopping
from .subject import KernelSubject

# Each step may rely on those before it.
STEPS = (
    kernels.read_parameters,
    kernels.read_flat_kernels,
    results.read_seeds,
    results.read_numbering,
    results.read_lone_row,
    results.read_saddles,
    stopping.read_stopping,
    limit.read_limit,
    results.read_plateaus,
    radius.read_radius,
    radius.read_ripples,
    merging.read_ties,
    merging.read_merging,
    merging.read_ties,  # they can show in what merging keeps
    kernels.read_flat_edge,
)
ANY_KERNEL = (kernels.read_parameters, kernels.read_flat_kernels)


def probe(backend: Questioner) -> dict[str, Any]:
    if not backend.offers("kernel_mean_shift", "bandwidth"):
        return {}
    subject = KernelSubject(backend)
    with suppress(Unreadable):
        kernels.read_bandwidth_per_column(subject)
    try:
        kernels.read_gaussian(subject)
    except Unreadable:  # most questions are measured in its sigma
        steps: Sequence[Callable[[KernelSubject], None]] = ANY_KERNEL
    else:
        steps = STEPS
    for step in steps:
        with suppress(Unreadable):
            step(subject)
    return subject.found
