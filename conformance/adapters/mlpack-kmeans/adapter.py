"""mlpack's `kmeans`, in scikit-learn's style. A parameter that is `None` is not passed on."""

import mlpack

__version__ = mlpack.__version__
SPEC_NAME = "mlpack kmeans"


class KMeans:
    def __init__(self, n_clusters=None, max_iter=None, init=None, random_state=None):
        if n_clusters is None:
            raise NotImplementedError("it has no default number of clusters")
        if random_state is not None and random_state >= 2**31:
            raise NotImplementedError("a seed has 31 bits")
        if max_iter == 0:
            raise NotImplementedError("a limit of 0 is its way to have none")
        self.options = {"clusters": n_clusters, "max_iterations": max_iter, "seed": random_state}
        self.init = init

    def fit(self, X):
        try:
            found = mlpack.kmeans(
                input_=X,
                initial_centroids=self.init,
                labels_only=True,
                check_input_matrices=True,
                copy_all_inputs=True,  # or it overwrites the given centres, as its docs warn
                **self.options,
            )
        except RuntimeError as error:  # its way of refusing
            raise ValueError(str(error)) from None
        self.cluster_centers_ = found["centroid"]
        self.labels_ = found["output"].ravel().astype(int)  # a column of floats
        return self
