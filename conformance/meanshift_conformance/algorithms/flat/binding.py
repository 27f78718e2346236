"""Call a Python library's `MeanShift` and `estimate_bandwidth`."""

from ...backends.bindings import (
    Binding,
    Callee,
    Library,
    bind_bandwidth,
    bind_mean_shift,
    stream_option,
)
from .messages import PARAMETERS

RESULTS = {
    "centers": "cluster_centers_",
    "labels": "labels_",
    "counts": "n_samples_per_center_",
    "n_iter": "n_iter_",
    "bandwidth": "bandwidth_",
}
ESTIMATE_PARAMETERS = ("quantile", "n_samples", "random_state")


def role_of(estimator: type) -> str | None:
    """The member that a lone class stands for. Later algorithms are asked first."""
    return "MeanShift"


def bind(library: Library) -> dict[str, Binding]:
    members, bindings = library.members, {}
    if "MeanShift" in members:
        callee = Callee.of(members["MeanShift"], PARAMETERS, library, "flat")
        bindings["mean_shift"] = bind_mean_shift(callee, RESULTS)
    if "estimate_bandwidth" in members:
        callee = Callee.of(members["estimate_bandwidth"], ESTIMATE_PARAMETERS, library, "flat")
        bindings["estimate_bandwidth"] = bind_bandwidth(callee, *stream_option(library))
    return bindings
