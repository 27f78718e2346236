"""Each clause in a line, for reports."""

TITLE = "kernel mean shift"
PROFILES = ("standard", "accord")
CORRECTED = {"KS-LIMIT": ("accord",), "BR-SELF-COVERAGE": PROFILES}
CLAUSES = {
    "kernels": {
        "KS-PARAMS": "a parameter outside its range is refused, and one inside it is accepted",
        "KS-INPUT": "bad data is refused, and the same input gives the same bytes",
        "KS-BANDWIDTH": "the bandwidth is a number, one for each column, or a rule's",
        "KS-STANDARDIZE": "the bandwidth is in sample standard deviations, and results are not",
        "KS-SCALE": "lengths are in bandwidths, so that unit and offset change nothing",
        "KS-KERNEL": "each kernel has its profile, and uniform is another name for epanechnikov",
        "KS-ADAPTIVE": "a row's bandwidth goes as one over the root of the pilot density there",
        "KS-WINDOW": "the window is every row within the radius, one exactly at it included",
        "KS-CUTOFF": "a cut-off is in bandwidths, and the profile is lowered to reach 0 there",
        "KS-CAP": "the cap keeps the nearest rows, the earliest on a tie",
        "KS-DENSITY": "the density is the normalised mean of the rows' profiles",
        "KS-WEIGHTS": "weights are the slope of the profile, not the profile",
        "KS-GRADIENT": "the gradient is the weighted sum of offsets, in the data's units",
        "KS-MOVE": "a seed moves to the weighted mean of its window",
        "KS-FAR": "a Gaussian far from all rows moves towards the nearest ones",
        "KS-STOP": "a climb ends after a move of fewer than tol bandwidths",
        "KS-LIMIT": "a climb ends after max_iter moves, and n_iter is the most that any made",
        "KS-SUMMIT": "a mode is where the moves lead, not where the climb was stopped",
        "KS-SADDLE": "a saddle or a minimum is no mode, even when a row sits on it",
        "KS-RANK": "summits are ranked by density, and by their first seed on a tie",
        "KS-MERGE": "a summit joins the first kept one within the merge radius",
        "KS-PLATEAU": "summits on one level top are one mode",
        "KS-BASIN": "by default a row's label is the mode that it climbs to",
        "KS-NEAREST": "with nearest labelling it is the nearest centre, in bandwidths",
        "KS-PREDICT": "a new row is labelled as a fitted row would be, and needs the same columns",
        "KS-WARN": "a single mode, or half as many modes as rows, gives a warning",
        "KS-HIERARCHY": "the centres of each level are the seeds of the next",
        "KS-GRID": "grid seeds are two bandwidths apart, and rounded towards zero",
        "KS-SNAP": "with snapping, a seed joins a known mode as soon as it is in reach",
    },
    "bandwidth-rules": {
        "BR-COLUMNS": "each column gets its scale times one sigma, and a constant one gets 1",
        "BR-CONVERT": "a Gaussian sigma is converted to the kernel in use",
        "BR-SILVERMAN": "sigma is (4 / ((d + 2) n)) ^ (1 / (d + 4))",
        "BR-SCOTT": "sigma is n ^ (-1 / (d + 4))",
        "BR-GRADIENT": "sigma is (4 / ((d + 4) n)) ^ (1 / (d + 6))",
        "BR-CROSS-VALIDATION": "sigma is the lowest dip of the leave-one-out squared error",
        "BR-PLUG-IN": "sigma comes from a two-stage estimate of the density's roughness",
        "BR-SELF-COVERAGE": "sigma is the sharpest bend among the new highs of coverage",
    },
}
