"""The steps of flat mean shift that a library may do in a way that no choice describes."""

from ....interface.steps import OwnStep

OWN_STEPS = (
    OwnStep(
        "Only n_iter differs: it counts moves in a way of its own.",
        ["MS-ITERATIONS"],
        output="n_iter",
    ),
    OwnStep(
        "It chooses its seeds in a way of its own.",
        ["MS-SEEDS", "MS-BINS", "MS-BIN-FREQ"],
        [
            {"seeds": "rows"},
            {"seeds": "bins", "bin_seed": "first_row"},
            {"seeds": "bins", "bin_seed": "grid_point"},
            "visited-rows-not-seeded",
            "bin-seed-is-cell-mean",
        ],
    ),
    OwnStep(
        "It stops by a rule of its own.",
        ["MS-STOP", "MS-TOL", "MS-LIMIT", "MS-ITERATIONS"],
        [
            {"tolerance": 0.01, "tolerance_unit": "absolute"},
            {"max_iter": 20},
            {"stopping": "together"},
            "climb-to-a-fixed-point",
            "squared-shift",
            "mode-before-last-move",
            "one-move-too-many",
        ],
        output="n_iter",
    ),
    OwnStep(
        "It merges modes by a rule of its own.",
        ["MS-SUPPRESS", "MS-RANK", "MS-EQUAL-MODES", "MS-INTENSITY"],
        [
            {"merge_radius": 1e-9},
            {"merge_radius": 1.0, "merge_edge": "closed", "merge_keeps": "strongest"},
            "suppression-within-double",
            "lone-modes-dropped",
        ],
    ),
    OwnStep(
        "It labels rows by a rule of its own.",
        ["MS-LABEL", "MS-NOISE", "MS-PREDICT"],
        ["label-by-basin", "label-by-nearest-seed", "label-ties-to-highest"],
    ),
    OwnStep(
        "With `cluster_all` off, it finds noise by a rule of its own.",
        ["MS-NOISE"],
        option="cluster_all",
    ),
    OwnStep("It counts a cluster's rows in a way of its own.", ["MS-COUNTS"], output="counts"),
    OwnStep(
        "It estimates the bandwidth by a rule of its own.",
        ["BW-ESTIMATE", "BW-K", "BW-SAMPLE", "MS-AUTO"],
        [{"quantile": 0.9}, "estimate-by-pairwise-quantile", "estimate-without-itself"],
    ),
    OwnStep(
        "Its window is its own.",
        ["MS-WINDOW", "MS-MOVE"],
        ["bandwidth-as-diameter", "window-of-three-bandwidths", "gaussian-weights"],
        needs_measurement=True,
    ),
)
