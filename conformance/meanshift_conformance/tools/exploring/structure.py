"""Whether a clustering describes the bulk of the rows, in groups with real gaps between them."""

from typing import NamedTuple

import numpy as np

from meanshift_reference.arrays import Distances, Indices, Points

from .preparing import Preparation

STRAY = 0.04  # of the largest cluster's rows, below which a cluster is a few stray rows
FRINGE = 0.15  # of them, below which a cluster is a main one only if it is apart
BULK = 0.8  # of the rows, which the main clusters must hold
NEARLY_ALL = 0.9
MOST_MAIN = 100
WINDOW = 0.3  # of the distance between two clusters' means, in which rows are counted
DIP = 0.7  # a gap holds at most this share of the rows at the lower peak,
ERRORS = 2  # and falls short of it by this many standard errors


class Shape(NamedTuple):
    sizes: list[int]  # largest first
    main: int  # how many of the clusters are more than a few stray rows
    flaw: str  # empty if the clusters are real structure


class Inspector:
    def __init__(self, rows: Points, preparation: Preparation) -> None:
        self.rows, self.points = rows, preparation.forward(_unrounded(rows))

    def shape(self, labels: Indices) -> Shape:
        counts = np.bincount(labels[labels >= 0], minlength=1)
        main = np.flatnonzero(counts >= max(2, STRAY * counts.max()))
        sizes = sorted(counts[counts > 0].tolist(), reverse=True)
        if len(main) == 1 and counts.max() >= BULK * len(labels):
            return Shape(sizes, 1, "one cluster" + " and strays" * (sizes[0] < len(labels)))
        if len(main) > MOST_MAIN or counts[main].sum() < BULK * len(labels):
            return Shape(sizes, len(main), "fragments")
        # A few rows at a group's edge must not hide the gaps between the groups.
        groups = sorted((self.points[labels == each] for each in main), key=len, reverse=True)
        while sum(map(len, groups)) >= BULK * len(labels):
            if _are_apart(groups):
                return Shape(sizes, len(groups), "")
            if len(groups.pop()) >= FRINGE * sizes[0]:
                break
        return Shape(sizes, len(main), "no gap")

    def deciding_column(self, labels: Indices) -> int | None:
        """A column of a few codes that the clusters only repeat."""
        for at, column in enumerate(self.rows.T if self.rows.shape[1] > 1 else []):
            levels, codes = np.unique(column, return_inverse=True)
            is_mixed = np.bincount(codes).max() < NEARLY_ALL * len(labels)
            if is_mixed and len(levels) <= min(10, len(labels) // 5):
                counts = np.zeros((labels.max() + 2, len(levels)))
                np.add.at(counts, (labels, codes), 1)
                if min(counts.max(0).sum(), counts.max(1).sum()) >= 0.97 * len(labels):
                    return at
        return None


def _unrounded(rows: Points) -> Points:
    """Each value spread over the usual step: the space between 3 and 4 children is no gap."""
    steps = []
    for column in rows.T:
        gaps = np.diff(np.unique(column))
        is_count = len(gaps) > 1 and gaps.min() == 1
        steps.append(np.quantile(gaps, 0.5, method="lower") if len(gaps) >= 4 else float(is_count))
    return rows + np.random.default_rng(0).uniform(-0.5, 0.5, rows.shape) * steps


def _are_apart(groups: list[Points]) -> bool:
    """Each from its two nearest, along the direction that parts them best, column by column."""
    means = np.array([group.mean(axis=0) for group in groups])
    for own, mean in enumerate(means):
        for other in np.argsort(((means - mean) ** 2).sum(axis=1))[1:3]:
            line, pair = means[other] - mean, np.vstack([groups[own], groups[other]])
            within = groups[own].var(axis=0) + groups[other].var(axis=0) + 0.01 * pair.var(axis=0)
            across = np.divide(line, within, out=np.zeros_like(line), where=within > 0)
            if not _dips(np.sort((pair - mean) @ across / (line @ across or 1))):
                return False
    return len(groups) > 1


def _dips(along: Distances) -> bool:
    """The two means are at 0 and 1."""

    def rows_near(places: Distances, width: float = WINDOW) -> Indices:
        return np.searchsorted(along, places + width / 2) - np.searchsorted(
            along, places - width / 2
        )

    around = np.linspace(-0.2, 0.2, 5)
    peak = min(rows_near(around).max(), rows_near(1 + around).max())
    valley = rows_near(0.5 + 1.25 * around).min()
    is_plain = rows_near(np.array([0.5]), 0.7)[0] == 0  # however few the rows
    return bool(is_plain or valley <= min(DIP * peak, peak - ERRORS * np.sqrt(peak + valley)))
