"""Mistakes in ranking, merging and labelling."""

from dataclasses import replace

import numpy as np

from meanshift_reference import KernelMeanShift
from meanshift_reference.arrays import Indices, Points
from meanshift_reference.climbing import Watcher
from meanshift_reference.kernel.chosen import NOISE, ChosenRules
from meanshift_reference.kernel.rules import Clustering, Landmarks, Rules

from ....interface.catalogue import Choosing
from .catalogue import CATALOGUE


@CATALOGUE.add("kernel-seed-order", "KS-RANK", defensible=True)
class SeedOrder(Rules):
    """Modes are in the order in which they were found, and not by density."""

    def rank(self, points: Points, summits: Points) -> Indices:
        return np.arange(len(summits))


@CATALOGUE.add("kernel-merges-within-bandwidth", "KS-MERGE", defensible=True)
class MergesWithinBandwidth(Rules):
    """Gaussian modes within a bandwidth are merged, though a valley parts them."""

    def merge_radius(self) -> float:
        return 1.0


@CATALOGUE.add("kernel-keeps-ripples", "KS-MERGE", defensible=True)
class KeepsRipples(Choosing, merges_ripples=False):
    """Each small summit that a window's edge leaves is a cluster of its own."""


@CATALOGUE.add("kernel-splits-plateaus", "KS-PLATEAU", defensible=True)
class SplitsPlateaus(Choosing, joins_plateaus=False):
    """Each summit on a level top is a cluster of its own."""


@CATALOGUE.add("kernel-always-nearest", "KS-BASIN", defensible=True)
class AlwaysNearest(Rules):
    """A row takes the nearest centre, and not the one that it climbs to."""

    def labelled_by(self) -> str:
        return "nearest"


@CATALOGUE.add("kernel-always-basin", "KS-NEAREST")
class AlwaysBasin(KernelMeanShift):
    """Rows are labelled by basin even when nearest labelling is asked for."""

    def rules(self) -> ChosenRules:
        return replace(super().rules(), labeling="basin")


@CATALOGUE.add("kernel-predicts-nearest", "KS-PREDICT", defensible=True)
class PredictsNearest(Rules):
    """A new row takes the nearest centre without climbing, so predict disagrees with fit."""

    def predict(
        self, points: Points, new: Points, centers: Points, landmarks: Landmarks
    ) -> Indices:
        return self.nearest(centers, new)[0] if len(centers) else np.full(len(new), NOISE)


@CATALOGUE.add("kernel-hierarchy-of-centers", "KS-HIERARCHY", defensible=True)
class HierarchyOfCenters(Rules):
    """Each level climbs the density of the centres below it, and not that of the rows."""

    def fit(self, points: Points, rows: Points, watch: Watcher | None = None) -> Clustering:
        return super().fit(rows, rows, watch)
