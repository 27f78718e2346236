"""Call a Python library's `KernelMeanShift`, `select_bandwidth` and `mode_hierarchy`."""

from functools import cache

from ...backends.bindings import (
    Binding,
    Callee,
    Library,
    as_array,
    bind_bandwidth,
    bind_mean_shift,
    parameters_of,
)
from ...errors import UnsupportedError
from ...formats.cases import Json
from ...formats.json_text import unspell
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
RULES = ("gradient", "silverman", "scott", "cross-validation", "plug-in", "self-coverage")
TRIAL = [[0.0], [1], [2], [3], [20], [21], [22], [23]]  # every rule has an answer for these rows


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
        callee = Callee.of(members["select_bandwidth"], ("rule", "kernel"), library, "kernel")
        bindings["select_bandwidth"] = bind_bandwidth(callee)
    if "mode_hierarchy" in members:
        bindings["mode_hierarchy"] = _bind_hierarchy(library)
    return bindings


def _bind_fit(library: Library) -> Binding:
    callee = Callee.of(library.members["KernelMeanShift"], PARAMETERS, library, "kernel")
    binding = bind_mean_shift(callee, RESULTS)
    default = parameters_of(callee.target)[0].get("bandwidth")

    @cache
    def knows(rule: str) -> bool:
        """No signature says whether `bandwidth` takes a rule's name, so it is tried."""
        try:
            binding.run({"X": TRIAL, "bandwidth": rule})
        except Exception:
            return False
        return True

    def run(given: Json) -> Json:
        chooses = default is None or default.default is None
        if "rule" not in given and ("bandwidth" in given or chooses):
            return binding.run(given)
        rule = given.get("rule", RULES[0])
        promised = "select_bandwidth" in library.members and "rule" in given
        if not (promised or any(map(knows, [rule] if rule in RULES else RULES))):
            raise UnsupportedError(f"its `bandwidth` does not take the rule {rule!r}")
        return binding.run(given | {"bandwidth": rule})

    return Binding([*binding.options, "rule"], run)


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
