"""The groups that a fit shows: its clusters, joined wherever there is no gap between them."""

from typing import NamedTuple

import numpy as np

from meanshift_reference.arrays import Distances, Indices, Points
from meanshift_reference.fast.neighbors.distances import by_column, squared_between

from .preparing import Preparation

MAIN_ROWS = 5  # that a main cluster has, or fewer in a small table. Other clusters are strays
BULK = 0.8  # of the rows, which the main clusters must hold
MOST_MAIN = 200
NEARLY_ALL = 0.9
NEIGHBORS = 3
DIP = 0.75  # a gap is at most this dense, beside the lower of its two peaks,
ERRORS = 2.5  # and falls short of that peak by this many standard errors
# The widths in which rows are counted, at a peak and in a gap, where two clusters are 1 apart.
# Groups that touch need the first pair, and far groups of a few rows need the others.
WINDOWS = ((0.35, 0.35), (0.2, 0.55), (0.05, 0.9))
REACH = 0.15  # in that unit, the radius in which rows are counted at a border
PROBES, MOST_COUNTED = 100, 3000  # rows of each cluster to count around, and rows to count

ONE_CLUSTER, FRAGMENTS, NO_GAP = "one cluster", "fragments", "no gap"


class Shape(NamedTuple):
    sizes: list[int]  # of the clusters, largest first
    main: int
    groups: int  # 0 for fragments
    joined: Indices  # each row's group, or -1 if it is in none

    @property
    def flaw(self) -> str:
        if not self.groups:
            return FRAGMENTS
        if self.main == 1:
            return ONE_CLUSTER if len(self.sizes) == 1 else f"{ONE_CLUSTER} and strays"
        return NO_GAP if self.groups < self.main else ""


class Inspector:
    def __init__(self, rows: Points, preparation: Preparation) -> None:
        self.rows, self.points = rows, preparation.forward(_unrounded(rows))

    def shape(self, labels: Indices) -> Shape:
        counts = np.bincount(labels[labels >= 0], minlength=1)
        main = np.flatnonzero(counts >= np.clip(len(labels) ** 0.5 / 2, 2, MAIN_ROWS)).tolist()
        groups, joined = {}, np.full(len(labels), -1)
        if len(main) <= MOST_MAIN and counts[main].sum() >= BULK * counts.sum():
            groups = self._join({label: np.flatnonzero(labels == label) for label in main})
        for label, rows in groups.items():
            joined[rows] = label
        sizes = sorted(counts[counts > 0].tolist(), reverse=True)
        return Shape(sizes, len(main), len(groups), joined)

    def _join(self, groups: dict[int, Indices]) -> dict[int, Indices]:
        """From the smallest up, each joins a larger neighbour from which no gap parts it."""
        means = {label: self.points[rows].mean(axis=0) for label, rows in groups.items()}
        waiting = set(groups)
        while waiting:
            own = min(waiting, key=lambda label: (len(groups[label]), label))
            waiting.remove(own)
            others = [label for label in groups if label != own]
            places = np.reshape([means[label] for label in others], (-1, len(means[own])))
            order = np.argsort(np.square(places - means[own]).sum(axis=1), kind="stable")
            for other in (others[at] for at in order[:NEIGHBORS]):
                one, two = self.points[groups[own]], self.points[groups[other]]
                if len(one) <= len(two) and not _are_apart(one, two):
                    groups[other] = np.concatenate([groups[other], groups.pop(own)])
                    means[other] = self.points[groups[other]].mean(axis=0)
                    waiting.add(other)
                    break
        return groups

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


def _are_apart(one: Points, two: Points) -> bool:
    return _has_gap(_along_line(one, two)) and not _touch(one, two)


def _touch(one: Points, two: Points) -> bool:
    """Whether they meet where rows are as dense as within both, as two arcs of a ring do."""
    step = (len(one) + len(two)) // MOST_COUNTED + 1
    probes = [rows[:: len(rows) // PROBES + 1] for rows in (one, two)]
    reach = REACH**2 * np.square(two.mean(axis=0) - one.mean(axis=0)).sum()
    places = by_column(np.vstack(probes))
    own, other = (
        np.count_nonzero(squared_between(places, by_column(rows[::step])) <= reach, axis=1)
        for rows in (one, two)
    )
    counts = own + other
    at_border = counts[3 * np.minimum(own, other) >= counts].max(initial=0)
    within = max(np.median(part) for part in np.split(counts, [len(probes[0])]))
    return bool(at_border >= max(within, MAIN_ROWS))


def _along_line(one: Points, two: Points) -> Distances:
    """The rows' places from one mean, at 0, to the other, at 1. Narrow columns count for more."""
    line, pair = two.mean(axis=0) - one.mean(axis=0), np.vstack([one, two])
    within = one.var(axis=0) + two.var(axis=0) + 0.01 * pair.var(axis=0)
    across = np.divide(line, within, out=np.zeros_like(line), where=within > 0)
    return np.sort((pair - one.mean(axis=0)) @ across / (line @ across or 1))


def _has_gap(along: Distances) -> bool:
    def rows_near(places: Distances, width: float) -> Indices:
        starts, ends = np.searchsorted(along, [places - width / 2, places + width / 2])
        return np.asarray(ends - starts)

    around = np.linspace(-0.2, 0.2, 5)
    for at_peak, in_gap in WINDOWS:
        peak = min(rows_near(around, at_peak).max(), rows_near(1 + around, at_peak).max())
        gap = rows_near(0.5 + np.linspace(-0.5, 0.5, 5) * (0.9 - in_gap), in_gap).min()
        # The likelihood ratio against one even density, which holds for few rows too.
        even = (peak + gap) / (at_peak + in_gap)
        counts = (peak, at_peak), (gap, in_gap)
        deviance = 2 * sum(rows * np.log(rows / width / even) for rows, width in counts if rows)
        if gap / in_gap <= DIP * peak / at_peak and deviance >= ERRORS**2:
            return True
    return False
