"""How well labels separate the rows, by scikit-learn's three scores."""

from typing import NamedTuple

import numpy as np
from sklearn import metrics

from meanshift_reference.arrays import Indices, Points
from meanshift_reference.fast.neighbors import distinct_rows
from meanshift_reference.splitmix import SplitMix64

from .methods import is_too_many

SAMPLE = 3000  # rows for the silhouette, which takes every pair
MOST_CLUSTERS = 1000  # Davies-Bouldin takes every pair of clusters


class Scores(NamedTuple):
    silhouette: float | None = None
    davies_bouldin: float | None = None
    calinski_harabasz: float | None = None


class Scorer:
    """Every labelling is scored on the same sample, so that the scores can be compared."""

    def __init__(self, points: Points, seed: int) -> None:
        # No score depends on the origin or the unit, but scikit-learn's rounding does.
        centered = points - points.mean(axis=0)
        self.points = centered / (np.abs(centered).max() or 1)
        # Rounded data scores perfectly when each distinct row is a cluster, which says nothing.
        n, self.distinct = len(points), len(distinct_rows(points)[0])
        self.sample = np.sort(SplitMix64(seed).subset(n, SAMPLE)) if n > SAMPLE else np.arange(n)
        self.distances = metrics.pairwise_distances(self.points[self.sample])

    def score(self, labels: Indices) -> Scores:
        count, n = len(np.unique(labels)), len(labels)
        if not 1 < count < n or count > MOST_CLUSTERS or is_too_many(count, self.distinct):
            return Scores()
        sampled, silhouette = labels[self.sample], None
        if len(np.unique(sampled)) > 1:
            silhouette = float(
                metrics.silhouette_score(self.distances, sampled, metric="precomputed")
            )
        return Scores(
            silhouette,
            float(metrics.davies_bouldin_score(self.points, labels)),
            float(metrics.calinski_harabasz_score(self.points, labels)),
        )
