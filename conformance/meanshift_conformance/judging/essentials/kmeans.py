"""The laws of k-means. Lengths in the constants are shares of the data's extent."""

import math
from collections.abc import Sequence

import numpy as np

from ...formats.cases import Laws
from . import seeding
from .fits import BrokenLawError, Fit, counted, distances, extent, groups_of, same_partition, text
from .plan import Step

CLOSE = 0.02
TIGHT = 0.02
FEW_GROUPS = 5
SAMPLE = 256  # rows for each centre, which are all that a library need use
SPLIT = 1 / 500  # of a centre's own size: how far it may be nudged to fill an empty cluster
SMALL = 1.0  # an extent under which an absolute tolerance may end a run at once
MANY_RUNS = 30


def hold(laws: Laws, step: Step, fits: Sequence[Fit]) -> None:
    settled = settles(fits[0], laws)
    for fit in fits:
        _has_its_centres(fit)
        _is_at_rest(fit, settled)
    _finds_the_best(laws, step, fits)
    for fit in fits:
        _predictions(fit)
        if settled:
            _inertia(fit)
    if laws.far_row:
        seeding.hold(laws, fits)
    elif "random_state" in step.input:
        _seed_is_used(fits)


def settles(fit: Fit, laws: Laws) -> bool:
    """Whether ten passes from any start leave the centres at rest."""
    rows, k, size = fit.rows, fit.input["n_clusters"], extent(fit.rows)
    if 0 < size < SMALL:
        return False
    if laws.settles or k == 1 or size == 0:
        return True
    groups = groups_of(rows, TIGHT * size)
    # Equal seeds leave a cluster empty, and it may be filled as late as the last pass.
    may_be_empty = k > 2 and len(np.unique(rows, axis=0)) < len(rows)
    tight = all(extent(rows[group]) <= TIGHT * size for group in groups)
    return tight and len(groups) <= FEW_GROUPS and not may_be_empty


def _allowance(fit: Fit) -> float:
    has_repeats = len(np.unique(fit.rows, axis=0)) < len(fit.rows)
    size = float(np.linalg.norm(fit.rows, axis=1).max())
    return CLOSE * extent(fit.rows) + (SPLIT if has_repeats else 1e-7) * size + 1e-6 * (size == 0)


def _has_its_centres(fit: Fit) -> None:
    k = fit.input["n_clusters"]
    if not min(k, len(np.unique(fit.rows, axis=0))) <= len(fit.centers) <= k:
        summary = "the number of centres is not n_clusters"
        raise fit.broken("ES-SHAPE", summary, counted(k, "centre"), str(len(fit.centers)))


def _is_at_rest(fit: Fit, settled: bool) -> None:
    """A run that is cut short ends with an update or an assignment, so one of the two holds."""
    allowed = _allowance(fit)
    off_mean, off_nearest = _off_the_mean(fit, allowed), _off_the_nearest(fit, allowed)
    if (broken := off_mean or off_nearest) and (settled or (off_mean and off_nearest)):
        raise broken
    # A centre with no rows may stay at its start, which may have been drawn round the data.
    known = np.array([*fit.input["X"], *fit.input.get("init", [])], np.float64)
    for center, away in zip(fit.centers, distances(known, fit.centers).min(axis=0), strict=True):
        if away > 3 * extent(fit.rows) + 10 * allowed:
            summary = "a centre lies far outside the data"
            raise fit.broken("ES-MEAN", summary, "every centre among the rows", text(center))


def _off_the_mean(fit: Fit, allowed: float) -> BrokenLawError | None:
    share = SAMPLE * fit.input["n_clusters"] / len(fit.rows)
    for label in np.unique(fit.labels):
        own = fit.rows[fit.labels == label]
        mean, center = own.mean(axis=0), fit.centers[label]
        sampling = 6 * math.sqrt(own.var(axis=0).sum() / (share * len(own))) if share < 1 else 0
        if np.linalg.norm(center - mean) > allowed + sampling:
            expected = (
                f"the centre {text(mean)} for the {counted(len(own), 'row')} labelled {label}"
            )
            summary = "a centre is not the mean of its rows"
            return fit.broken("ES-MEAN", summary, expected, text(center))
    return None


def _off_the_nearest(fit: Fit, allowed: float, predicted: bool = False) -> BrokenLawError | None:
    rows, labels = (fit.new_rows(), fit.predicted) if predicted else (fit.rows, fit.labels)
    away = distances(rows, fit.centers)
    excess = away[np.arange(len(rows)), labels] - away.min(axis=1)
    if excess.max() <= 2 * allowed:
        return None
    row = int(excess.argmax())
    expected = f"the centre {text(fit.centers[away[row].argmin()])} for the row {text(rows[row])}"
    got = f"the label {labels[row]}, whose centre is {text(fit.centers[labels[row]])}"
    if predicted:
        return fit.broken("ES-PREDICT", "predict does not give the nearest centre", expected, got)
    return fit.broken("ES-NEAREST", "a row's label is not its nearest centre", expected, got)


def _finds_the_best(laws: Laws, step: Step, fits: Sequence[Fit]) -> None:
    if laws.best is None:
        return
    best = np.array(laws.best) * step.unit + step.origin
    missed = [
        fit
        for fit in fits
        if not same_partition(fit.labels, distances(fit.rows, best).argmin(axis=1))
    ]
    if not missed:
        return
    expected = f"the clusters around {', '.join(map(text, best))}"
    got = f"the centres {', '.join(map(text, missed[0].centers))}"
    if "init" in step.input:
        raise missed[0].broken("ES-OPTIONS", "the run does not start from init", expected, got)
    if "n_init" in step.input:
        summary = "the best of the n_init runs is not the one that is kept"
        raise missed[0].broken("ES-OPTIONS", summary, expected, got)
    if len(missed) == len(fits) >= MANY_RUNS:
        clause, summary = "ES-GROUPS", "tight groups that are far apart are never found"
        if len(best) == len(step.input["X"]):
            clause, summary = "ES-SEEDING", "the seeding never draws some row"
        raise missed[0].broken(clause, summary, f"{expected}, once in {len(fits)} fits", got)


def _predictions(fit: Fit) -> None:
    if len(fit.predicted) and (broken := _off_the_nearest(fit, _allowance(fit), predicted=True)):
        raise broken


def _inertia(fit: Fit) -> None:
    stated = fit.output.get("inertia")
    if stated is None or len(fit.rows) > SAMPLE * fit.input["n_clusters"]:
        return
    inertia = float(np.square(fit.rows - fit.centers[fit.labels]).sum())
    # It may be that of the centres before their last move, and come from the norms of the rows.
    allowed = 0.05 * inertia + len(fit.rows) * _allowance(fit) ** 2
    if not abs(float(stated) - inertia) <= allowed + 1e-6 * np.square(fit.rows).sum():
        summary = "the inertia is not the sum of the squared distances to the centres"
        raise fit.broken("ES-INERTIA", summary, f"{inertia:.6g}", str(stated))


def _seed_is_used(fits: Sequence[Fit]) -> None:
    for fit in fits[1:]:
        if not same_partition(fit.labels, fits[0].labels):
            summary = "one random_state gives different clusters from fit to fit"
            raise fit.broken("ES-OPTIONS", summary, "the same clusters each time", "other clusters")
