"""Mistakes in what a finished run reports."""

from dataclasses import replace

import numpy as np

from meanshift_reference.arrays import Indices, Points
from meanshift_reference.kmeans.data import Data
from meanshift_reference.kmeans.rules import Pass, Rules, Run

from ....interface.catalogue import Choosing
from .catalogue import CATALOGUE


@CATALOGUE.add("kmeans-stale-labels", "KM-FINISH", defensible=True)
class StaleLabels(Choosing, labels="last-pass"):
    """The labels are those of the last pass, with no assignment to the final centres."""


@CATALOGUE.add("kmeans-stale-labels-after-stop", "KM-FINISH", "sklearn", defensible=True)
class StaleLabelsAfterStop(Rules):
    """After a stop on unchanged labels they are not assigned again, though a centre moved."""

    def run(self, data: Data, centers: Points, restart: int, watch: object) -> Run:
        passes: list[Pass] = []
        run = super().run(data, centers, restart, passes.append)
        labels = passes[-1].labels
        if len(passes) < 2 or not np.array_equal(labels, passes[-2].labels):
            return run
        return replace(run, labels=labels, inertia=self.inertia(data, run.centers, labels))


@CATALOGUE.add("kmeans-last-update-discarded", "KM-FINISH", defensible=True)
class LastUpdateDiscarded(Choosing, last_update="discarded"):
    """The update that meets the stop rule is discarded, as in the rustyml profile."""


@CATALOGUE.add("kmeans-last-update-kept", "KM-FINISH", "rustyml", defensible=True)
class LastUpdateKept(Choosing, last_update="kept"):
    """The update that meets the stop rule is kept, where this profile discards it."""


@CATALOGUE.add("kmeans-stale-inertia", "KM-INERTIA", defensible=True)
class StaleInertia(Choosing, inertia="last-pass"):
    """The inertia is that of the centres before the last update."""


@CATALOGUE.add("kmeans-inertia-not-squared", "KM-INERTIA")
class InertiaNotSquared(Rules):
    """The inertia sums distances, and not their squares."""

    def inertia(self, data: Data, centers: Points, labels: Indices) -> float:
        return float(np.sqrt(data.squared_to_own(centers, labels)).sum())


@CATALOGUE.add("kmeans-mean-inertia", "KM-INERTIA", defensible=True)
class MeanInertia(Rules):
    """The inertia is divided by the number of rows."""

    def inertia(self, data: Data, centers: Points, labels: Indices) -> float:
        return super().inertia(data, centers, labels) / len(labels)


@CATALOGUE.add("kmeans-last-pass-uncounted", "KM-ITERATIONS", defensible=True)
class LastPassUncounted(Rules):
    """n_iter leaves out the last pass."""

    def n_iter(self, last: Pass, stopped: bool) -> int:
        return last.number - 1


@CATALOGUE.add("kmeans-iterations-of-last-restart", "KM-ITERATIONS")
class IterationsOfLastRestart(Rules):
    """n_iter is that of the last run, and not of the one that is kept."""

    def better(self, earlier: Run, later: Run) -> Run:
        return replace(super().better(earlier, later), n_iter=later.n_iter)


@CATALOGUE.add("kmeans-predict-tie-to-highest", "KM-PREDICT", defensible=True)
class PredictTieToHighest(Rules):
    """In predict, a row that is equally near to two centres goes to the higher number."""

    def predict(self, data: Data, centers: Points) -> Indices:
        return len(centers) - 1 - data.nearest(centers[::-1])
