"""The installed OpenCV's `kmeans`, in scikit-learn's style and with its habits left in."""

from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray


class KMeans:
    """It takes only float32, and reports no iteration count.

    It has no `tol`: its epsilon is a distance, which is left at the default. It has no `init`
    either, as it can start only from labels.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        max_iter: int = 300,
        n_init: int = 1,
        random_state: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.max_iter = max_iter
        self.n_init = n_init
        self.random_state = random_state

    def fit(self, X: NDArray[Any]) -> Self:
        points = np.asarray(X, np.float32)
        if len(points) == 1:  # it documents a matrix of one row as a list of points, in channels
            points = points[None]
        criteria = cv2.TERM_CRITERIA_MAX_ITER, self.max_iter, 0.0
        try:
            if self.random_state is not None:
                cv2.setRNGSeed(self.random_state)
            self.inertia_, labels, self.cluster_centers_ = cv2.kmeans(
                points, self.n_clusters, None, criteria, self.n_init, cv2.KMEANS_PP_CENTERS
            )
        except cv2.error as error:  # its way of refusing
            raise ValueError(str(error)) from None
        if self.inertia_ < 0:  # its documented way of failing
            raise ValueError("it did not succeed, most likely because of NaN or an infinity")
        if self.cluster_centers_ is None and not points.size:  # OpenCV 4's empty matrix
            self.cluster_centers_ = np.empty((self.n_clusters, 0), np.float32)
        self.labels_ = labels.ravel()
        return self
