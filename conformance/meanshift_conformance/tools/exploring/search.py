"""The search for a bandwidth or a count of clusters, which `cluster` uses and `sweep` shows."""

import math
from typing import NamedTuple

import numpy as np

from meanshift_reference import RefusalError
from meanshift_reference.arrays import Indices, Points
from meanshift_reference.fast import neighbors
from meanshift_reference.splitmix import SplitMix64

from .methods import Fit, Grid, Method, Setting, Value, radius
from .pacing import Show
from .preparing import Preparation
from .structure import FRAGMENTS, Inspector, Shape

USUAL_TRIALS = 30  # for the progress bar
SPARE_TRIALS = 3  # with one cluster, so that it holds for the rows outside the sample too
REMOTE_ROWS = 30
REMOTE = 4  # times the radius of the rows
PROBE_ROWS = 200
PIECES = 2  # main clusters for each group, in a fit whose groups are believed
EXTRA_CLUSTERS = 0.02  # the agreement that e times too many clusters, or too few, will cost


class Attempt(NamedTuple):
    value: Value
    fit: Fit
    shape: Shape

    @property
    def labels(self) -> Indices:
        return self.fit.estimator.labels_


class Search(NamedTuple):
    grid: Grid
    trials: list[Attempt]  # by rising value
    best: Attempt
    inspector: Inspector  # of the rows that were fitted, which may be a sample

    def setting(self, rows: int) -> Setting:
        used = len(self.inspector.rows)
        sample = f" on {used:,} of the rows" if used < rows else ""
        source = f"chosen by a search{sample}, which `sweep` shows"
        return Setting(self.best.value, source, self.best.shape.groups)


def search(method: Method, rows: Points, preparation: Preparation, show: Show) -> Search:
    """Fit ever coarser until there is one cluster, and ever finer until there are fragments."""
    points = preparation.forward(rows)
    grid, sample = method.grid(points, show), _sample(points, method.searched_rows)
    points, inspector = points[sample], Inspector(rows[sample], preparation)
    distinct = len(neighbors.distinct_rows(points)[0])
    trials, refusals = list[Attempt](), list[RefusalError]()

    def attempt(value: Value) -> Shape | None:
        try:
            fit = method.fit(points, value, None)
        except RefusalError as refusal:  # such as when no seed has a row in its window
            refusals.append(refusal)
            return None
        trials.append(Attempt(value, fit, inspector.shape(fit.estimator.labels_)))
        show(min(len(trials) / USUAL_TRIALS, 0.99))
        return trials[-1].shape

    for value in grid.coarser:
        attempt(value)
        if sum(len(trial.shape.sizes) == 1 for trial in trials) == SPARE_TRIALS:
            break
    trials.reverse()
    for value in grid.finer:
        if (shape := attempt(value)) is None:
            break
        if grid.coarser and (shape.flaw == FRAGMENTS or len(shape.sizes) == distinct):
            break
    if not trials:
        raise refusals[0]
    return Search(grid, sorted(trials, key=lambda trial: trial.value), _best(trials), inspector)


def _best(trials: list[Attempt]) -> Attempt:
    """The fit that agrees best with the most groups that any fit shows. The coarsest is first."""
    # Among many pieces, some gap always arises by chance.
    sound = [trial for trial in trials if trial.shape.main <= PIECES * trial.shape.groups]
    most = max((trial.shape.groups for trial in sound), default=0)
    if most < 2:
        return trials[0]
    groupings = [trial.shape.joined for trial in sound if trial.shape.groups == most]

    def merit(trial: Attempt) -> float:
        agreement = np.mean([_agreement(trial.labels, joined) for joined in groupings])
        return float(agreement - EXTRA_CLUSTERS * abs(math.log(len(trial.shape.sizes) / most)))

    merits = [(merit(trial), trial) for trial in trials if trial.shape.groups > 1]
    top = max(score for score, _ in merits)
    equals = [trial for score, trial in merits if math.isclose(score, top)]
    return equals[(len(equals) - 1) // 2]


def _agreement(one: Indices, two: Indices) -> float:
    """The adjusted Rand index, on the rows that have a label in `two`.

    scikit-learn has it too, but takes longer to load than the search takes to run.
    """
    one, two = one[two >= 0], two[two >= 0]

    def pairs(labels: Indices) -> float:
        counts = np.unique(labels, return_counts=True)[1]
        return float(counts @ (counts - 1.0))

    chance = pairs(one) * pairs(two) / (len(one) * (len(one) - 1))
    both = pairs(one * (two.max() + 1) + two)
    most = (pairs(one) + pairs(two)) / 2
    return (both - chance) / (most - chance) if most > chance else 0.0


def _sample(points: Points, size: int | None) -> Indices:
    """A fixed sample, with remote rows added so that no small far group is missed."""
    if size is None or len(points) <= size:
        return np.arange(len(points))
    drawn = SplitMix64(0).subset(len(points), size - REMOTE_ROWS)
    # By two sets of rows, since one may hold a row of that group.
    probes = (points[drawn[start :: len(drawn) // PROBE_ROWS]] for start in (0, 1))
    remoteness = np.maximum(*(neighbors.nearest(probe, points)[1] for probe in probes))
    remoteness[drawn] = -1
    farthest = np.argsort(remoteness, kind="stable")[-REMOTE_ROWS:]
    return np.union1d(drawn, farthest[remoteness[farthest] > (REMOTE * radius(points)) ** 2])
