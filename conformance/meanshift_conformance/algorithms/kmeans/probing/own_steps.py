"""The steps of k-means that a library may do in a way that no choice describes."""

from ....judging.comparing import ITERATIONS
from ....registry.steps import OwnStep
from ..judge import SAMPLES

OWN_STEPS = (
    OwnStep("It counts its passes in a way of its own.", ["KM-ITERATIONS"], areas=[ITERATIONS]),
    OwnStep(
        "It draws its start in a way of its own.",
        ["KM-SEEDING", "KM-RESTARTS"],
        areas=[SAMPLES],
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
        areas=[ITERATIONS],
    ),
)
