"""The steps of kernel mean shift that a library may do in a way that no choice describes."""

from ....interface.steps import OwnStep

OWN_STEPS = (
    OwnStep("Only n_iter differs: it counts moves in a way of its own.", [], output="n_iter"),
    OwnStep(
        "It merges modes by a rule of its own.",
        ["KS-MERGE", "KS-PLATEAU", "KS-SNAP", "KS-RANK"],
        [
            {"merge_radius": 1e-9, "merges_ripples": False, "joins_plateaus": False},
            {"merge_radius": 1.0, "merging": "first"},
            {"merge_radius": 1.0, "merging": "snap"},
            {"leaves_saddles": False},
        ],
    ),
    OwnStep(
        "It stops by a rule of its own.",
        ["KS-STOP", "KS-LIMIT", "KS-SUMMIT"],
        [
            {"centers": "end_point", "accuracy": 0.01},
            {"centers": "end_point", "accuracy": 1e-12, "max_iter": 1000},
        ],
        output="n_iter",
        left_open={"centers": "end_point", "accuracy": 0.01},
    ),
    OwnStep(
        "It labels rows by a rule of its own.",
        ["KS-BASIN", "KS-NEAREST", "KS-PREDICT"],
        [{"labels": "basin"}, {"labels": "nearest"}],
    ),
    OwnStep(
        "Its kernel is its own.",
        ["KS-KERNEL", "KS-WEIGHTS", "KS-WINDOW"],
        [{"sigmas": 2.0}, {"sigmas": 0.5}],
        needs_measurement=True,
    ),
)
