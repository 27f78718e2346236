"""Call a Python library's `KernelMeanShift`, `select_bandwidth` and `mode_hierarchy`."""

from ..backends.bindings import (
    Binding,
    Callee,
    Library,
    Unchanged,
    as_array,
    bind_estimator,
    parameters_of,
)
from ..errors import UnsupportedError
from ..formats.cases import Json
from ..formats.json_text import unspell
from .messages import DENSITY_PARAMETERS, PARAMETERS

RESULTS = {
    "centers": "cluster_centers_",
    "labels": "labels_",
    "counts": "n_samples_per_center_",
    "end_points": "end_points_",
    "n_iter": "n_iter_",
    "bandwidth": "bandwidth_",
}
DENSITY_METHODS = {"density": "density", "gradient": "gradient", "moved": "move"}


def role_of(estimator: type) -> str | None:
    """The member that a lone class stands for."""
    named = parameters_of(estimator)[0]
    return "KernelMeanShift" if "kernel" in named and "bin_seeding" not in named else None


def bind(library: Library) -> dict[str, Binding]:
    members, bindings = library.members, {}
    if "KernelMeanShift" in members:
        bindings["kernel_mean_shift"] = _bind_fit(library)
        if any(hasattr(members["KernelMeanShift"], name) for name in DENSITY_METHODS.values()):
            bindings["kernel_density"] = _bind_density(library)
    if "select_bandwidth" in members:
        bindings["select_bandwidth"] = _bind_select(library)
    if "mode_hierarchy" in members:
        bindings["mode_hierarchy"] = _bind_hierarchy(library)
    return bindings


def _bind_fit(library: Library) -> Binding:
    callee = Callee.of(library.members["KernelMeanShift"], PARAMETERS, library, "kernel")
    binding = bind_estimator(callee, RESULTS)
    bandwidth = parameters_of(callee.target)[0].get("bandwidth")

    def run(given: Json) -> Json:
        if "rule" in given:
            given = given | {"bandwidth": given["rule"]}
        if "bandwidth" not in given and bandwidth and bandwidth.default is not None:
            raise UnsupportedError("it does not choose its own bandwidth")
        return binding.run(given)

    return Binding(binding.options + ["rule"] * ("select_bandwidth" in library.members), run)


def _bind_density(library: Library) -> Binding:
    callee = Callee.of(library.members["KernelMeanShift"], DENSITY_PARAMETERS, library, "kernel")

    def run(given: Json) -> Json:
        points = as_array(given["X"], given.get("dtype"))
        model = callee.target(**callee.arguments(given))
        model.fit(points)
        at = as_array(given["at"], columns=points.shape[-1])
        offered = {key: name for key, name in DENSITY_METHODS.items() if hasattr(model, name)}
        return {key: getattr(model, name)(at) for key, name in offered.items()}

    return Binding([name for name in [*callee.names, "dtype"] if name != "bandwidth"], run)


def _bind_select(library: Library) -> Binding:
    callee = Callee.of(library.members["select_bandwidth"], ("rule", "kernel"), library, "kernel")

    def run(given: Json) -> Json:
        points = as_array(given["X"], given.get("dtype"))
        unchanged = Unchanged(points)
        bandwidth = callee.target(points, **callee.arguments(given))
        return {"bandwidth": bandwidth, "input_unchanged": bool(unchanged)}

    return Binding([*callee.names, "dtype"], run)


def _bind_hierarchy(library: Library) -> Binding:
    wanted = ("kernel", "standardize")
    callee = Callee.of(library.members["mode_hierarchy"], wanted, library, "kernel")

    def run(given: Json) -> Json:
        points = as_array(given["X"], given.get("dtype"))
        bandwidths = [unspell(bandwidth) for bandwidth in given["bandwidths"]]
        hierarchy = callee.target(points, bandwidths, **callee.arguments(given))
        levels = map(hierarchy.cut, range(len(bandwidths)))
        return {"levels": [{"centers": cut.centers, "labels": cut.labels} for cut in levels]}

    return Binding([*callee.names, "dtype"], run)
