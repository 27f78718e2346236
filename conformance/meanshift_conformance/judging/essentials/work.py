"""The laws that k-means keeps over many fits of one input: it finds good clusters, and rests."""

from collections.abc import Sequence

import numpy as np

from ...formats.cases import Design, Laws
from ..sampling import FALSE_ALARM, tail
from .fits import (
    Clustering,
    Points,
    counted,
    distances,
    means,
    nearest,
    same_partition,
    squares,
    texts,
)
from .plan import Stage

MANY_RUNS = 30
# The chance that a sound library's fit is above the floor, that its labels are behind its
# centres, or that it is not at rest, is at most:
ABOVE_THE_FLOOR, BEHIND, NOT_AT_REST = 0.05, 0.05, 0.005
GAIN = 0.02  # the share of the inertia that one more pass may remove from a run at rest
# Nine centres on an even square leave a 54th of its area for each row, and three leave a 15th.
CLOUD_INERTIA = 100**2 / 18
FEWEST_USED = 0.5  # of many centres


def hold(laws: Laws, design: Design, step: Stage, fits: Sequence[Clustering]) -> None:
    _finds_the_best(laws, design, step, fits)
    if laws.floor:
        _is_good_enough(laws.floor * step.unit**2, fits)
    if laws.floor and not design.samples(len(fits[0].rows)):
        _labels_keep_up(fits)
    if laws.rests and not design.samples(len(fits[0].rows)):
        _comes_to_rest(fits)
    if step.recipe and step.recipe.shape == "cloud" and step.recipe.grows == "rows":
        _covers_the_cloud(fits[0])
    if step.recipe and step.recipe.grows == "clusters":
        _uses_its_centres(design, fits[0])


def inertia(fit: Clustering, centers: Points | None = None) -> float:
    """With each row at its nearest centre, whatever the answer's labels and inertia say."""
    return float(fit.weights @ nearest(fit.rows, fit.centers if centers is None else centers)[1])


def gain(fit: Clustering) -> float:
    """The share of the inertia that one more pass removes."""
    labels, squared = nearest(fit.rows, fit.centers)
    before = float(fit.weights @ squared)
    return 1 - inertia(fit, means(fit, labels)[0]) / before if before else 0.0


def _is_surprising(times: int, runs: int, chance: float) -> bool:
    return times > chance * runs and tail(times, runs, chance) < FALSE_ALARM


def _finds_the_best(laws: Laws, design: Design, step: Stage, fits: Sequence[Clustering]) -> None:
    if laws.best is None:
        return
    best = step.placed(laws.best)
    missed = [
        fit
        for fit in fits
        if not same_partition(fit.labels, distances(fit.rows, best).argmin(axis=1))
    ]
    if not missed:
        return
    expected, got = f"the clusters around {texts(best)}", f"the centres {texts(missed[0].centers)}"
    if "init" in step.input:
        raise missed[0].broken("ES-OPTIONS", "the run does not start from init", expected, got)
    if "n_init" in step.input:
        if design.samples(len(fits[0].rows)):  # it may choose among starts, and run only once
            return
        summary = "the best of the n_init runs is not the one that is kept"
        raise missed[0].broken("ES-OPTIONS", summary, expected, got)
    if len(missed) == len(fits) >= MANY_RUNS:
        clause, summary = "ES-GROUPS", "tight groups that are far apart are never found"
        if len(best) == len(step.input["X"]):
            clause, summary = "ES-SEEDING", "the seeding never draws some row"
        raise missed[0].broken(clause, summary, f"{expected}, once in {len(fits)} fits", got)


def _is_good_enough(floor: float, fits: Sequence[Clustering]) -> None:
    poor = [fit for fit in fits if inertia(fit) > floor]
    if _is_surprising(len(poor), len(fits), ABOVE_THE_FLOOR):
        usual = sorted(poor, key=inertia)[len(poor) // 2]
        summary = "its clusters are worse than those of the weakest sound k-means"
        expected = f"an inertia under {floor:.4g}, as after ten passes from random rows"
        got = f"more in {len(poor)} of {len(fits)} fits, here {inertia(usual):.4g}"
        raise usual.broken("ES-WORK", summary, expected, f"{got} with {_used(usual)}")


def _comes_to_rest(fits: Sequence[Clustering]) -> None:
    moving = [fit for fit in fits if gain(fit) > GAIN]
    if _is_surprising(len(moving), len(fits), NOT_AT_REST):
        worst = max(moving, key=gain)
        expected = f"centres from which one more pass removes under {GAIN:.0%} of the inertia"
        got = f"it removes more in {len(moving)} of {len(fits)} fits, here {gain(worst):.0%}"
        raise worst.broken("ES-REST", "the run ends while its centres still move", expected, got)


def _labels_keep_up(fits: Sequence[Clustering]) -> None:
    """The labels of the last pass are nearly those of the final centres, in a run near its end."""

    def lag(fit: Clustering) -> float:
        own = float(fit.weights @ squares(fit.rows - fit.centers[fit.labels]))
        return 1 - inertia(fit) / own if own else 0.0

    behind = [fit for fit in fits if lag(fit) > GAIN]
    if _is_surprising(len(behind), len(fits), BEHIND):
        worst = max(behind, key=lag)
        expected = "each row at its nearest centre, or very nearly"
        got = (
            f"that would remove over {GAIN:.0%} of the inertia in {len(behind)} of {len(fits)} fits"
        )
        raise worst.broken("ES-NEAREST", "a row's label is not its nearest centre", expected, got)


def _covers_the_cloud(fit: Clustering) -> None:
    most = CLOUD_INERTIA * len(fit.rows)
    if inertia(fit) > most:
        summary = "its clusters are worse than those of the weakest sound k-means"
        expected = f"an inertia under {most:.4g}, which four well-placed centres reach"
        got = f"{inertia(fit):.4g}, with the centres {texts(fit.centers)}"
        raise fit.broken("ES-WORK", summary, expected, got)


def _uses_its_centres(design: Design, fit: Clustering) -> None:
    k = fit.input["n_clusters"]
    keeps_its_start = "init" in fit.input and not design.samples(len(fit.rows))
    fewest = k if keeps_its_start else FEWEST_USED * k - 8  # few centres may be unlucky
    if len(set(fit.labels.tolist())) < fewest:
        expected = f"about {counted(k, 'cluster')}, with at least four rows for each"
        raise fit.broken("ES-WORK", "too few of the clusters get rows", expected, _used(fit))


def _used(fit: Clustering) -> str:
    return f"{counted(len(np.unique(fit.labels)), 'cluster')} in use"
