"""Call a Python library's `MeanShift` and `estimate_bandwidth`."""

from ..backends.bindings import (
    Binding,
    Callee,
    Library,
    Unchanged,
    as_array,
    bind_estimator,
    parameters_of,
    stream_option,
)
from ..errors import UnsupportedError
from ..formats.cases import Json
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
    binders = {
        "MeanShift": ("mean_shift", _bind_mean_shift),
        "estimate_bandwidth": ("estimate_bandwidth", _bind_estimate),
    }
    return {
        op: binder(library) for name, (op, binder) in binders.items() if name in library.members
    }


def _bind_mean_shift(library: Library) -> Binding:
    callee = Callee.of(library.members["MeanShift"], PARAMETERS, library, "flat")
    binding = bind_estimator(callee, RESULTS)
    bandwidth = parameters_of(callee.target)[0].get("bandwidth")

    def run(given: Json) -> Json:
        if "bandwidth" not in given and bandwidth and bandwidth.default is not None:
            raise UnsupportedError("it does not estimate its own bandwidth")
        return binding.run(given)

    return Binding(binding.options, run)


def _bind_estimate(library: Library) -> Binding:
    callee = Callee.of(library.members["estimate_bandwidth"], ESTIMATE_PARAMETERS, library, "flat")

    def run(given: Json) -> Json:
        points = as_array(given["X"], given.get("dtype"))
        unchanged = Unchanged(points)
        bandwidth = callee.target(points, **callee.arguments(given))
        return {"bandwidth": bandwidth, "input_unchanged": bool(unchanged)}

    return Binding([*callee.names, "dtype", *stream_option(library)], run)
