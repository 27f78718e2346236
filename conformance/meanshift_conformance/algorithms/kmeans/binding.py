"""Call a Python library's `KMeans`."""

from ...backends.bindings import (
    Binding,
    Callee,
    Library,
    bind_estimator,
    parameters_of,
    stream_option,
)
from ...formats.cases import Json
from .messages import PARAMETERS

RESULTS = {
    "centers": "cluster_centers_",
    "labels": "labels_",
    "inertia": "inertia_",
    "n_iter": "n_iter_",
}
GLOBAL_SEED = ("set_global_seed", "clear_global_seed")


def role_of(estimator: type) -> str | None:
    """The member that a lone class stands for."""
    return "KMeans" if "n_clusters" in parameters_of(estimator)[0] else None


def bind(library: Library) -> dict[str, Binding]:
    members = library.members
    if "KMeans" not in members:
        return {}
    callee = Callee.of(members["KMeans"], PARAMETERS, library, "kmeans")
    binding = bind_estimator(callee, RESULTS, per_row=["sample_weight"])

    def run(given: Json) -> Json:
        if "global_seed" not in given:
            return binding.run(given)
        members["set_global_seed"](given["global_seed"])
        try:
            return binding.run(given)
        finally:
            members["clear_global_seed"]()

    seeding = ["global_seed"] if all(name in members for name in GLOBAL_SEED) else []
    return {"kmeans": Binding([*binding.options, *seeding, *stream_option(library)], run)}
