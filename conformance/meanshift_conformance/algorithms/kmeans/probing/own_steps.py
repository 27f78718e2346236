"""The steps of k-means that a library may do in a way that no choice describes."""

from ....formats.cases import Json
from ....interface.steps import OwnStep
from ..judge import SAMPLES

DEFAULT = 8  # KM-PARAMS


def _has_another_default(given: Json, output: Json) -> bool:
    return "n_clusters" not in given and "init" not in given and len(output["centers"]) != DEFAULT


def _drops_a_cluster(given: Json, output: Json) -> bool:
    """The laws, which these answers keep, hold the library to how many it may drop."""
    return bool(len(set(output["labels"])) == len(output["centers"]) < given.get("n_clusters", 0))


OWN_STEPS = (
    OwnStep(
        f"Its default number of clusters is not {DEFAULT}.",
        [],
        seen=_has_another_default,
    ),
    OwnStep(
        "It drops a cluster that has no rows, and so gives fewer than k centres.",
        ["KM-EMPTY"],
        seen=_drops_a_cluster,
    ),
    OwnStep(
        "Only n_iter differs: it counts passes in a way of its own.",
        ["KM-ITERATIONS"],
        output="n_iter",
    ),
    OwnStep(
        "It draws its start in a way of its own.",
        ["KM-SEEDING", "KM-RESTARTS"],
        area=SAMPLES,
    ),
    OwnStep(
        "It has a rule of its own for a cluster with no rows.",
        ["KM-EMPTY"],
        [{"empty": "stays"}, {"empty": "farthest"}, "kmeans-needs-distinct-rows"],
        may_refuse=True,
    ),
    OwnStep(
        "It breaks ties in a way of its own.",
        ["KM-ASSIGN"],
        [{"tie": "lowest"}, {"tie": "highest"}],
    ),
    OwnStep(
        "It stops by a rule of its own.",
        ["KM-STOP", "KM-TOL", "KM-LIMIT", "KM-FINISH", "KM-ITERATIONS"],
        [
            {"tolerance": "none", "stops_on_labels": True, "default_max_iter": 1000},
            {"tolerance": "relative", "default_tol": 0.05, "last_update": "discarded"},
            {"tolerance": "squared-distance", "default_tol": 0.01, "last_update": "discarded"},
            {"default_max_iter": 5},
            "kmeans-shift-not-squared",
            "kmeans-one-pass-more",
        ],
        output="n_iter",
    ),
)
