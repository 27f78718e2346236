"""Each clause in a line, for reports."""

TITLE = "k-means"
PROFILES = ("standard", "rustyml", "sklearn")
SINCE = {"KM-WEIGHTS": "1.1"}
CLAUSES = {
    "kmeans": {
        "KM-PARAMS": "a parameter outside its range is refused, and one inside it is accepted",
        "KM-INPUT": "empty and non-finite data are refused, and so are fewer rows than clusters",
        "KM-TYPES": "integer and float32 data are computed in float64",
        "KM-RANGE": "the rules hold in any unit and at any distance from the origin",
        "KM-INIT": "given centres start the one run, and keep their numbers",
        "KM-SEEDING": "the first centre is a uniform row, and later ones go by squared distance",
        "KM-STREAMS": "with the portable stream, each restart has its own mixed seed",
        "KM-DRAW": "with the portable stream, a draw is one word against the running sums",
        "KM-ASSIGN": "a row goes to its nearest centre, the lowest number on a tie",
        "KM-UPDATE": "a centre moves to the plain mean of its rows",
        "KM-EMPTY": "a centre with no rows moves to the row that is farthest from its own centre",
        "KM-STOP": "a run stops once the centres' summed squared shift is at most the tolerance",
        "KM-TOL": "the tolerance is tol times the mean population variance of the columns",
        "KM-LIMIT": "a run stops after max_iter passes, and still counts",
        "KM-FINISH": "the last update is the profile's, and the labels are for the final centres",
        "KM-INERTIA": "the inertia is the summed squared distance to the final centres",
        "KM-ITERATIONS": "n_iter counts the passes of the kept run, the last one included",
        "KM-RESTARTS": "of n_init independent runs, the first with the lowest inertia is kept",
        "KM-PREDICT": "predict labels new rows by the fitted centres, and needs their columns",
        "KM-DETERMINISM": "the same seeded input gives the same bytes, and is never changed",
        "KM-GLOBAL-SEED": "only an unseeded fit takes its seed from the global one",
        "KM-SAVE": "a loaded model has the saved results and predicts as it did",
        "KM-WEIGHTS": "a row with a whole sample weight counts as that many equal rows",
    },
}
