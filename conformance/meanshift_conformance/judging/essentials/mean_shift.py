"""The laws of flat and kernel mean shift. Lengths in the constants are in bandwidths.

The rows fall into groups that no window can join. Each group is then tight, or two equal piles, or
a hill, or of a shape about which the laws say nothing.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...formats.cases import Laws
from .fits import NOISE, Fit, Indices, Points, counted, distances, extent, groups_of, text
from .plan import NEAR

GAP = {"mean_shift": 2.5, "kernel_mean_shift": 9.5}
TIGHT = 0.3
NARROWEST_SIGMA = 0.25
SMALL_HILL = 1.5
PULLED = 0.15  # of two piles 1.6 apart, which takes a sigma of about 0.7
BEYOND_REACH = 1.25
PLACES = 8  # of a pair against a grid, one of which puts a cell between its piles
CLOSE, CLOSE_FOR_PILES, CLOSE_FOR_A_HILL = 0.025, 0.05, 0.25
MISNUMBERED = "the labels do not match the order of the centres"
SLACK = 1 + 1e-6  # decimal inputs are not exact


@dataclass(frozen=True)
class Group:
    rows: Points
    labels: Indices
    bandwidth: float

    @cached_property
    def width(self) -> float:
        return extent(self.rows) / self.bandwidth

    @property
    def is_tight(self) -> bool:
        return self.width <= TIGHT * SLACK

    @cached_property
    def is_pair(self) -> bool:
        """Two piles of as many equal rows."""
        if self.is_tight:
            return False
        counts = np.unique(self.rows, axis=0, return_counts=True)[1]
        return bool(len(counts) == 2 and counts[0] == counts[1] > 1)

    @property
    def is_along_a_column(self) -> bool:
        return bool(np.count_nonzero(np.ptp(self.rows, axis=0)) == 1)

    @cached_property
    def clusters(self) -> set[int]:
        return set(self.labels.tolist())

    @property
    def name(self) -> str:
        if len(self.rows) == 1:
            return f"the row {text(self.rows[0])}"
        return f"the {len(self.rows)} rows around {text(self.rows.mean(axis=0))}"


def hold(operation: str, laws: Laws, fit: Fit) -> None:
    h = fit.input["bandwidth"]
    members = groups_of(fit.rows, GAP[operation] * h)
    groups = [Group(fit.rows[own], fit.labels[own], h) for own in members]
    _groups_are_clusters(fit, groups)
    for group in groups:
        if group.is_tight and group.clusters != {NOISE}:
            _centre_is_the_mode(operation, fit, group)
    _no_spare_centre(fit, groups)
    pairs = [group for group in groups if group.is_pair]
    for pair in pairs:
        if pair.width <= NEAR[operation] * SLACK:
            _near_piles_join(fit, pair)
    if operation == "mean_shift":
        _far_piles_part(fit, [pair for pair in pairs if pair.width * SLACK >= BEYOND_REACH])
    # A Gaussian may be narrow, and then a wide hill's foot may have modes of its own.
    is_broad = all(_draw_together(fit, pair) for pair in pairs)
    for group in groups if laws.hills else ():
        if not (group.is_tight or group.is_pair) and (
            is_broad or group.width <= SMALL_HILL * SLACK
        ):
            _hill_is_one_cluster(fit, group)
    _predictions(fit, groups)


def _groups_are_clusters(fit: Fit, groups: list[Group]) -> None:
    owners: dict[int, Group] = {}
    found = counted(len(fit.centers), "cluster")
    for group in groups:
        for label in group.clusters - {NOISE}:
            if (other := owners.setdefault(label, group)) is not group:
                summary = "a group of rows far from all others gets no cluster of its own"
                expected = f"one cluster for {other.name}, and another for {group.name}"
                raise fit.broken("ES-GROUPS", summary, expected, f"{found}; these share a label")
    for group in groups:
        expected = f"one cluster for {group.name}"
        if group.is_tight and len(group.rows) > 1 and NOISE in group.clusters:
            summary = "rows of a tight group are left in no cluster"
            raise fit.broken("ES-GROUPS", summary, expected, "the label -1")
        if group.is_tight and len(group.clusters) > 1:
            summary = "a tight group of rows is split into several clusters"
            raise fit.broken("ES-GROUPS", summary, expected, f"{len(group.clusters)} clusters")


def _centre_is_the_mode(operation: str, fit: Fit, group: Group) -> None:
    mean, h = group.rows.mean(axis=0), group.bandwidth
    allowed = CLOSE * h
    if operation == "kernel_mean_shift":
        allowed += float(np.linalg.norm(_summit(group.rows, NARROWEST_SIGMA * h) - mean))
    off = np.linalg.norm(fit.centers - mean, axis=1)
    if off[group.labels[0]] > allowed:
        summary = MISNUMBERED if off.min() <= allowed else "a centre is not at the mode of its rows"
        expected = f"a centre within {allowed:.2g} of {text(mean)} for the rows there"
        raise fit.broken("ES-MODE", summary, expected, text(fit.centers[group.labels[0]]))


def _summit(rows: Points, sigma: float) -> Points:
    """A tight group's one Gaussian mode. Each move gains a factor of 2.7 or more."""
    position: Points = rows.mean(axis=0)
    for _ in range(8):
        weights = np.exp(-np.square((rows - position) / sigma).sum(axis=1) / 2)
        position = weights @ rows / weights.sum()
    return position


def _no_spare_centre(fit: Fit, groups: list[Group]) -> None:
    if all(group.is_tight for group in groups) and len(fit.centers) > len(groups):
        summary = "there are more centres than groups"
        got = counted(len(fit.centers), "centre")
        raise fit.broken("ES-GROUPS", summary, counted(len(groups), "centre"), got)
    low, high, h = fit.rows.min(axis=0), fit.rows.max(axis=0), fit.input["bandwidth"]
    for center in fit.centers:
        if (np.abs(center - center.clip(low, high)) > CLOSE * h).any():
            expected = f"centres between {text(low)} and {text(high)}"
            raise fit.broken("ES-MODE", "a centre lies outside the data", expected, text(center))


def _departure(fit: Fit, group: Group, close: float) -> str | None:
    """How the group fails to be one cluster with its centre in the middle."""
    if NOISE in group.clusters:
        return "rows with the label -1"
    if len(group.clusters) > 1:
        return f"{len(group.clusters)} clusters"
    center = fit.centers[group.labels[0]]
    off = np.linalg.norm(center - group.rows.mean(axis=0))
    return f"the centre {text(center)}" if off > close * group.bandwidth else None


def _near_piles_join(fit: Fit, pair: Group) -> None:
    if got := _departure(fit, pair, CLOSE_FOR_PILES):
        middle = text(pair.rows.mean(axis=0))
        expected = f"one centre at {middle}, as the piles are {pair.width:.2g} bandwidths apart"
        if pair.is_along_a_column:
            summary = "rows well within a bandwidth of each other do not climb to one mode"
            raise fit.broken("ES-BANDWIDTH", summary, expected, got)
        summary = "a window reaches less far along a diagonal than along a column"
        raise fit.broken("ES-DISTANCE", summary, expected, got)


def _far_piles_part(fit: Fit, pairs: list[Group]) -> None:
    """A grid may join such piles in some places, but not in all."""
    straight = [len(pair.clusters) > 1 for pair in pairs if pair.is_along_a_column]
    slanted = [len(pair.clusters) > 1 for pair in pairs if not pair.is_along_a_column]
    expected = f"two clusters for piles that are {BEYOND_REACH} bandwidths apart or more"
    got = "one cluster for each such pair, wherever it lies"
    if len(straight) >= PLACES and not any(straight):
        summary = "rows well over a bandwidth apart, with none between them, are joined"
        raise fit.broken("ES-BANDWIDTH", summary, expected, got)
    if min(len(straight), len(slanted)) >= PLACES and all(straight) and not any(slanted):
        summary = "a window reaches farther along a diagonal than along a column"
        raise fit.broken("ES-DISTANCE", summary, expected, got + " on a diagonal")


def _draw_together(fit: Fit, pair: Group) -> bool:
    if NOISE in pair.clusters:
        return False
    pulled = np.linalg.norm(fit.centers[pair.labels] - pair.rows, axis=1).max()
    return bool(pulled >= PULLED * pair.bandwidth)


def _hill_is_one_cluster(fit: Fit, hill: Group) -> None:
    if got := _departure(fit, hill, CLOSE_FOR_A_HILL):
        summary = "the rows of one hill do not all climb to its top"
        raise fit.broken("ES-HILL", summary, f"one cluster for {hill.name}, centred there", got)


def _predictions(fit: Fit, groups: list[Group]) -> None:
    if not len(fit.predicted) or not all(g.is_tight and len(g.rows) > 1 for g in groups):
        return
    middles = np.array([group.rows.mean(axis=0) for group in groups])
    new_rows = fit.new_rows()
    for row, away, label in zip(new_rows, distances(new_rows, middles), fit.predicted, strict=True):
        clear = [g for g, far in zip(groups, away, strict=True) if far <= 1.1 * away.min()]
        may_be_noise = away.min() > TIGHT * fit.input["bandwidth"]
        if len(clear) == 1 and label not in clear[0].clusters | (
            {NOISE} if may_be_noise else set()
        ):
            summary = "predict does not give a row the label of the group that it lies by"
            expected = f"the label {clear[0].labels[0]} for {text(row)}, as for {clear[0].name}"
            raise fit.broken("ES-PREDICT", summary, expected, f"the label {label}")
