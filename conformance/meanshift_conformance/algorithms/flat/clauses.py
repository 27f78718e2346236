"""Each clause in a line, for reports."""

TITLE = "mean shift"
PROFILES = ("standard", "rustyml", "sklearn")
CORRECTED = {"MS-AUTO": ("sklearn",)}
CLAUSES = {
    "flat": {
        "MS-PARAMS": "a parameter outside its range is refused, and one inside it is accepted",
        "MS-INPUT": "empty and non-finite data are refused, and one row is enough",
        "MS-TYPES": "integer and float32 data are computed in float64",
        "MS-RANGE": "the rules hold in any unit and at any distance from the origin",
        "MS-AUTO": "with no bandwidth the default estimate is used; standard refuses one of 0",
        "MS-SEEDS": "the seeds are the given ones, else the bin seeds, else every row",
        "MS-BINS": "each occupied grid cell of side h gives one seed",
        "MS-BIN-FREQ": "a cell with fewer than min_bin_freq rows gives no seed",
        "MS-WINDOW": "the window is every row within h, one at exactly h included",
        "MS-MOVE": "a seed moves to the plain mean of its window",
        "MS-EMPTY": "an empty window ends the climb, and a seed that never moved gives no mode",
        "MS-STOP": "a seed stops after a move shorter than the tolerance",
        "MS-TOL": "a given tol is a distance, and the default is the profile's",
        "MS-LIMIT": "a seed stops when it runs out of moves, and still gives a mode",
        "MS-ITERATIONS": "n_iter comes from the most moves that any seed made",
        "MS-INTENSITY": "a mode's intensity is the size of the window that made its last move",
        "MS-NO-MODE": "a fit with no mode is refused",
        "MS-EQUAL-MODES": "modes at one position count as one, with the profile's intensity",
        "MS-RANK": "modes are ranked by intensity, then by coordinates, highest first",
        "MS-SUPPRESS": "a kept mode discards every later one within h, and is never moved",
        "MS-LABEL": "a row's label is its nearest centre, the lowest number on a tie",
        "MS-NOISE": "with cluster_all off, a row beyond h of every centre is labelled -1",
        "MS-COUNTS": "a centre's count is the number of rows with its label",
        "MS-PREDICT": "predict labels new rows by the fitted centres, and needs their columns",
        "MS-DETERMINISM": "the same input gives the same bytes, and is never changed",
        "MS-SAVE": "a loaded model has the saved results and predicts as it did",
    },
    "bandwidth": {
        "BW-PARAMS": "a quantile or sample size outside its range is refused",
        "BW-SAMPLE": "n_samples takes a random subset, which random_state fixes",
        "BW-K": "k is rows times quantile in float64, rounded down, and at least 1",
        "BW-ESTIMATE": "the estimate is the mean distance to the k-th nearest row, itself included",
    },
    "random": {
        "RNG-STREAM": "the portable stream is SplitMix64",
        "RNG-DRAW": "a draw is the top 53 bits of one word",
        "RNG-SUBSET": "a subset is the start of a Fisher-Yates shuffle",
    },
}
