"""The laws of flat and kernel mean shift. Lengths in the constants are in bandwidths.

The rows fall into groups that no window can join. Each group is then tight, or two equal piles, or
a hill, or of a shape about which the laws say nothing.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...formats.cases import Json, Laws
from .fits import (
    NOISE,
    Clustering,
    Indices,
    Points,
    counted,
    distances,
    extent,
    groups_of,
    nearest,
    text,
    texts,
)

# How far apart two piles can be and still be one cluster under every choice.
NEAR = {"mean_shift": 0.9, "kernel_mean_shift": 0.4}
GAP = {"mean_shift": 2.5, "kernel_mean_shift": 9.5}
TIGHT = 0.3
NARROWEST_SIGMA = 0.25
SMALL_HILL = 1.5
PULLED = 0.15  # of two piles 1.6 apart, which takes a sigma of about 0.7
BEYOND_REACH = 1.25
PLACES = 8  # of a pair against a grid, one of which puts a cell between its piles
CLOSE, CLOSE_FOR_PILES, CLOSE_FOR_A_HILL = 0.025, 0.05, 0.25
MISNUMBERED = "the labels do not match the order of the centres"
SMALL_UNIT = 0.25  # a bandwidth under which an absolute tolerance may end a climb at once
FEWEST_MOVES, SMALL_TOLERANCE = 100, 1e-4
EDGE = 0.05  # on either side of a window's edge, where a row may be in or out
# With these, the window is not the one that the laws speak of.
OTHER_WINDOWS = ("adaptive", "cutoff", "max_neighbors", "standardize")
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


def hold(operation: str, laws: Laws, fit: Clustering) -> None:
    given, h = fit.input, fit.input["bandwidth"]
    if any(map(given.get, OTHER_WINDOWS)):
        return
    members = groups_of(fit.rows, GAP[operation] * h)
    groups = [Group(fit.rows[own], fit.labels[own], h) for own in members]
    if given.get("cluster_all") is False and operation == "mean_shift":
        _noise_is_what_no_window_holds(fit, groups)
    if is_cut_short(given) or (h < SMALL_UNIT and any(group.width for group in groups)):
        _some_climb_is_kept(fit, groups)
    elif len(seeded := _seeded(fit, groups)) < len(groups):
        if fit.has_centers:
            _only_seeds_climb(fit, groups, seeded)
        else:
            _seeded_groups_are_clusters(fit, seeded)
    else:
        _clear_clusters(operation, laws, fit, groups)


def is_cut_short(given: Json) -> bool:
    """Whether the caller's limit or tolerance may end a climb before its top."""
    moves, tolerance = given.get("max_iter", FEWEST_MOVES), given.get("tol", 0)
    return bool(moves < FEWEST_MOVES or tolerance > SMALL_TOLERANCE * min(given["bandwidth"], 1))


def _some_climb_is_kept(fit: Clustering, groups: list[Group]) -> None:
    """However early the climbs end, rows that lie together leave a centre by them."""
    if not fit.has_centers:
        return
    h = fit.input["bandwidth"]
    if not len(fit.centers) and any(g.is_tight and len(g.rows) > 1 for g in _seeded(fit, groups)):
        summary = "a run that ends early returns no centre"
        raise fit.broken("ES-GROUPS", summary, "the places that the climbs reached", "no centre")
    if len(fit.centers) and "seeds" not in fit.input:
        _within_the_data(fit, 2 * h)  # a seed on a grid may not have moved


def _seeded(fit: Clustering, groups: list[Group]) -> list[Group]:
    """The groups in which the options surely put a seed."""
    if "seeds" in fit.input:
        seeds = np.array(fit.input["seeds"], np.float64)
        reach = (1 - EDGE) * fit.input["bandwidth"]
        return [g for g in groups if g.is_tight and _farthest(seeds, g).min() <= reach]
    if (least := fit.input.get("min_bin_freq", 1)) > 1:
        return [group for group in groups if group.width == 0 and len(group.rows) >= least]
    return groups


def _farthest(seeds: Points, group: Group) -> Points:
    """At most how far each seed is from a row of the group."""
    low, high = group.rows.min(axis=0), group.rows.max(axis=0)
    return np.asarray(np.linalg.norm(np.maximum(seeds - low, high - seeds), axis=1))


def _only_seeds_climb(fit: Clustering, groups: list[Group], seeded: list[Group]) -> None:
    given, h = fit.input, fit.input["bandwidth"]
    option = "seeds" if "seeds" in given else "min_bin_freq"
    for group in groups:
        middle = group.rows.mean(axis=0)
        has_centre = bool((np.linalg.norm(fit.centers - middle, axis=1) <= CLOSE * h).any())
        if any(group is other for other in seeded) and len(group.rows) > 1 and not has_centre:
            summary = f"a group that {option} gives a seed gets no centre"
            raise fit.broken(
                "ES-OPTIONS", summary, f"a centre for {group.name}", texts(fit.centers)
            )
        if option == "seeds":
            seeds = np.array(given["seeds"], np.float64)
            is_bare = nearest(group.rows, seeds)[1].min() > ((1 + EDGE) * h) ** 2
        else:
            is_bare = bool(seeded and given.get("bin_seeding")) and len(group.rows) < given[option]
        if has_centre and is_bare and seeded:
            summary = f"the option {option} has no effect"
            expected = f"no centre for {group.name}, where no seed starts"
            raise fit.broken("ES-OPTIONS", summary, expected, texts(fit.centers))


def _seeded_groups_are_clusters(fit: Clustering, seeded: list[Group]) -> None:
    """What labels alone show of the seeds."""
    _groups_are_clusters(fit, [group for group in seeded if len(group.rows) > 1])
    if "seeds" in fit.input and fit.count > len(fit.input["seeds"]):
        expected = f"at most {counted(len(fit.input['seeds']), 'cluster')}, one for each seed"
        raise fit.broken("ES-OPTIONS", "the option seeds has no effect", expected, str(fit.count))


def _noise_is_what_no_window_holds(fit: Clustering, groups: list[Group]) -> None:
    if not len(fit.centers) or min(len(group.rows) for group in groups) == 1:
        return
    away = np.sqrt(nearest(fit.rows, fit.centers)[1]) / fit.input["bandwidth"]
    wrong = np.where(fit.labels == NOISE, away < 1 - EDGE, away > 1 + EDGE)
    if wrong.any():
        row = int(wrong.argmax())
        summary = "with cluster_all off, the noise is not the rows beyond every centre's window"
        right = "the label -1" if away[row] > 1 else "a cluster"
        expected = f"{right} for {text(fit.rows[row])}, {away[row]:.3g} bandwidths from a centre"
        raise fit.broken("ES-OPTIONS", summary, expected, f"the label {fit.labels[row]}")


def _clear_clusters(operation: str, laws: Laws, fit: Clustering, groups: list[Group]) -> None:
    _groups_are_clusters(fit, groups)
    for group in groups:
        if fit.has_centers and group.is_tight and group.clusters != {NOISE}:
            _centre_is_the_mode(operation, fit, group)
    _no_spare_centre(fit, groups)
    _within_the_data(fit, CLOSE * fit.input["bandwidth"])
    pairs = [group for group in groups if group.is_pair]
    for pair in pairs:
        if pair.width <= NEAR[operation] * SLACK:
            _near_piles_join(fit, pair)
    if operation == "mean_shift":
        for group in groups:
            if not (group.is_tight or group.is_pair) and group.width <= NEAR[operation] * SLACK:
                _one_window_is_one_cluster(fit, group)
        _far_piles_part(fit, [pair for pair in pairs if pair.width * SLACK >= BEYOND_REACH])
    # A Gaussian may be narrow, and then a wide hill's foot may have modes of its own.
    is_broad = all(_draw_together(fit, pair) for pair in pairs)
    for group in groups if laws.hills else ():
        if not (group.is_tight or group.is_pair) and (
            is_broad or group.width <= SMALL_HILL * SLACK
        ):
            _hill_is_one_cluster(fit, group)
    _predictions(fit, groups)


def _groups_are_clusters(fit: Clustering, groups: list[Group]) -> None:
    owners: dict[int, Group] = {}
    found = counted(fit.count, "cluster")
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


def _centre_is_the_mode(operation: str, fit: Clustering, group: Group) -> None:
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


def _no_spare_centre(fit: Clustering, groups: list[Group]) -> None:
    if all(group.is_tight for group in groups) and len(fit.centers) > len(groups):
        summary = "there are more centres than groups"
        got = counted(len(fit.centers), "centre")
        raise fit.broken("ES-GROUPS", summary, counted(len(groups), "centre"), got)


def _within_the_data(fit: Clustering, allowed: float) -> None:
    low, high = fit.rows.min(axis=0), fit.rows.max(axis=0)
    for center in fit.centers:
        if (np.abs(center - center.clip(low, high)) > allowed).any():
            expected = f"centres between {text(low)} and {text(high)}"
            raise fit.broken("ES-MODE", "a centre lies outside the data", expected, text(center))


def _departure(fit: Clustering, group: Group, close: float) -> str | None:
    """How the group fails to be one cluster with its centre in the middle."""
    if NOISE in group.clusters:
        return "rows with the label -1"
    if len(group.clusters) > 1:
        return f"{len(group.clusters)} clusters"
    if not fit.has_centers:
        return None
    center = fit.centers[group.labels[0]]
    off = np.linalg.norm(center - group.rows.mean(axis=0))
    return f"the centre {text(center)}" if off > close * group.bandwidth else None


def _near_piles_join(fit: Clustering, pair: Group) -> None:
    if got := _departure(fit, pair, CLOSE_FOR_PILES):
        one = f"one centre at {text(pair.rows.mean(axis=0))}" if fit.has_centers else "one cluster"
        expected = f"{one}, as the piles are {pair.width:.2g} bandwidths apart"
        if pair.is_along_a_column:
            summary = "rows well within a bandwidth of each other do not climb to one mode"
            raise fit.broken("ES-BANDWIDTH", summary, expected, got)
        summary = "a window reaches less far along a diagonal than along a column"
        raise fit.broken("ES-DISTANCE", summary, expected, got)


def _one_window_is_one_cluster(fit: Clustering, group: Group) -> None:
    if got := _departure(fit, group, CLOSE_FOR_PILES):
        expected = f"{_one_cluster(fit, group)}, as one window holds them all"
        summary = "a centre is not at the mode of its rows"
        if not fit.has_centers:
            summary = "rows that one window holds are not one cluster"
        raise fit.broken("ES-MODE", summary, expected, got)


def _one_cluster(fit: Clustering, group: Group) -> str:
    return f"one cluster for {group.name}" + (", centred there" if fit.has_centers else "")


def _far_piles_part(fit: Clustering, pairs: list[Group]) -> None:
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


def _draw_together(fit: Clustering, pair: Group) -> bool:
    if NOISE in pair.clusters:
        return False
    if not fit.has_centers:  # no merge radius reaches piles that were not drawn in
        return len(pair.clusters) == 1
    pulled = np.linalg.norm(fit.centers[pair.labels] - pair.rows, axis=1).max()
    return bool(pulled >= PULLED * pair.bandwidth)


def _hill_is_one_cluster(fit: Clustering, hill: Group) -> None:
    if got := _departure(fit, hill, CLOSE_FOR_A_HILL):
        summary = "the rows of one hill do not all climb to its top"
        raise fit.broken("ES-HILL", summary, _one_cluster(fit, hill), got)


def _predictions(fit: Clustering, groups: list[Group]) -> None:
    if not len(fit.predicted) or not all(g.is_tight and len(g.rows) > 1 for g in groups):
        return
    middles = np.array([group.rows.mean(axis=0) for group in groups])
    new_rows, labels = fit.new_rows(), fit.predicted
    away = distances(new_rows, middles)
    closest, least = away.argmin(axis=1), away.min(axis=1)
    is_clear = (away <= 1.1 * least[:, None]).sum(axis=1) == 1
    is_far_noise = (labels == NOISE) & (least > TIGHT * fit.input["bandwidth"])
    right = np.array([group.labels[0] for group in groups])[closest]
    if (wrong := is_clear & ~is_far_noise & (labels != right)).any():
        row = int(wrong.argmax())
        summary = "predict does not give a row the label of the group that it lies by"
        expected = f"the label {right[row]} for {text(new_rows[row])}"
        expected += f", as for {groups[closest[row]].name}"
        raise fit.broken("ES-PREDICT", summary, expected, f"the label {labels[row]}")


def moves_with_the_origin(fit: Clustering, plain: Clustering, origin: float) -> None:
    """Kernel climbs of many moves end where they did, and no sooner for being far out."""
    moved = plain.centers + (fit.rows[0] - plain.rows[0])
    most = (CLOSE_FOR_PILES * fit.input["bandwidth"]) ** 2
    if len(moved) and not (len(fit.centers) and nearest(fit.centers, moved)[1].max() <= most):
        expected = f"the centres {texts(moved)}, as with {origin:.10g} taken from every value"
        summary = "the result depends on the origin"
        raise fit.broken("ES-ORIGIN", summary, expected, texts(fit.centers))
