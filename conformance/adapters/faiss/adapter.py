"""faiss's `Kmeans`, in scikit-learn's style. A parameter that is `None` is not passed on."""

import faiss
import numpy as np

__version__ = faiss.__version__
SPEC_NAME = "faiss"
SPEC_PRECISION = "float32"


class KMeans:
    """It gives no labels of its own: its users call `assign`, as this does."""

    def __init__(self, n_clusters=8, max_iter=None, n_init=None, init=None, random_state=None):
        given = {"niter": max_iter, "nredo": n_init, "seed": random_state}
        self.options = {name: value for name, value in given.items() if value is not None}
        self.n_clusters = n_clusters
        self.init = None if init is None else np.asarray(init, np.float32)

    def fit(self, X):
        try:
            self.model = faiss.Kmeans(X.shape[1], self.n_clusters, **self.options)
            self.model.train(X, init_centroids=self.init)
        except (RuntimeError, AssertionError) as error:  # its ways of refusing
            raise ValueError(str(error)) from None
        self.cluster_centers_ = self.model.centroids
        self.labels_ = self.predict(X)
        return self

    def predict(self, X):
        try:
            return self.model.assign(X)[1]
        except AssertionError as error:
            raise ValueError(str(error)) from None
