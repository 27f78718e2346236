"""Find out a backend's choices, by small questions that each isolate one step."""

from contextlib import suppress
from typing import Any

from ....registry.record import Questioner
from . import kernels, limit, merging, radius, results, stopping
from .survey import Survey, Unreadable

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


def probe(backend: Questioner) -> dict[str, Any]:
    if not backend.offers("kernel_mean_shift", "bandwidth"):
        return {}
    survey = Survey(backend)
    with suppress(Unreadable):
        kernels.read_bandwidth_per_column(survey)
    try:
        kernels.read_gaussian(survey)
    except Unreadable:  # every other question is measured in its sigma
        return survey.found
    for step in STEPS:
        with suppress(Unreadable):
            step(survey)
    return survey.found
