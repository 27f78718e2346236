"""The laws that hold whatever a library chose, each in a line, the most basic first."""

NAME = "essentials"
# Each operation, and the one option without which it cannot be held to the laws.
NEEDS = {"mean_shift": "bandwidth", "kernel_mean_shift": "bandwidth", "kmeans": "n_clusters"}
LAWS = {
    "ES-ANSWER": "valid input gets an answer, with no crash, hang or refusal",
    "ES-SHAPE": "the centres are finite, and each row has a label that names one",
    "ES-MEAN": "a k-means centre is the mean of its rows, and none lies far outside the data",
    "ES-NEAREST": "a k-means label names the nearest centre",
    "ES-WORK": "k-means uses its centres, and does no worse than the weakest sound library",
    "ES-REST": "a k-means run goes on until it is nearly at rest",
    "ES-GROUPS": "tight groups that are far apart are the clusters",
    "ES-MODE": "the centre that a tight group's label names is that group's mode",
    "ES-REPEATS": "a repeated row counts each time",
    "ES-BANDWIDTH": "the bandwidth is how far a window reaches",
    "ES-DISTANCE": "distance is Euclidean",
    "ES-HILL": "one hill is one cluster, even when it is wider than a window",
    "ES-UNIT": "the result does not depend on the unit",
    "ES-ORIGIN": "the result does not depend on the origin",
    "ES-ORDER": "clear clusters do not depend on the order of the rows",
    "ES-PREDICT": "a new row gets the label of the cluster that it clearly belongs to",
    "ES-REFIT": "a fit owes nothing to another, of the same estimator or of a second one",
    "ES-OPTIONS": "an option does what it is for, and spoils no clear answer",
    "ES-INERTIA": "the inertia is the sum of the squared distances from rows to their centres",
    "ES-SEEDING": "random seeding can draw a row wherever it stands in the data",
    "ES-ESTIMATE": "an estimated bandwidth is a length of the data, and scales with it",
    "ES-UNCHANGED": "the caller's data is left as it was",
    "ES-SIZE": "the laws hold for many rows, clusters and columns",
}
