"""KM-EMPTY: the options that fill an empty cluster from another cluster."""

import numpy as np

from ..arrays import Indices, Points
from ..splitmix import SplitMix64
from .data import Data

PARTING = 2.0**-10


def from_largest(data: Data, centers: Points, labels: Indices) -> Indices:
    """Each takes, of the largest cluster, the last row that is farthest from its mean."""
    labels = labels.copy()
    for empty in np.flatnonzero(np.bincount(labels, minlength=len(centers)) == 0):
        donor = np.bincount(labels).argmax()
        labels[_farthest(data, labels, len(centers), donor)[-1]] = empty
    return labels


def from_widest(data: Data, centers: Points, labels: Indices) -> Indices:
    """Each takes, of the widest cluster, the first row that is farthest from its mean.

    A cluster's width is its rows' mean squared distance to its old centre, or 0 if it has one row.
    """
    labels = labels.copy()
    for empty in np.flatnonzero(np.bincount(labels, minlength=len(centers)) == 0):
        counts = np.bincount(labels)
        widths = np.bincount(labels, data.squared_to_own(centers, labels)) / counts.clip(min=1)
        widths[counts == 1] = 0
        if widths.any():
            labels[_farthest(data, labels, len(centers), widths.argmax())[0]] = empty
    return labels


BEFORE_UPDATE = {"from-largest": from_largest, "from-widest": from_widest}


def _farthest(data: Data, labels: Indices, clusters: int, donor: np.intp) -> Indices:
    rows = np.flatnonzero(labels == donor)
    squared = data.squared_to_own(data.means(labels, clusters)[0], labels)[rows]
    return np.compress(squared == squared.max(), rows)


def split(data: Data, labels: Indices, means: Points, empty: Indices, chance: SplitMix64) -> None:
    """Each copies the centre of a random row's cluster, and the two are moved a little apart."""
    for center in empty:
        donor = labels[chance.below(len(labels))]
        step = PARTING * (data.high - data.low)
        means[[center, donor]] = (means[donor] + [step, -step]).clip(data.low, data.high)
