"""The laws that one k-means answer keeps. Lengths in the constants are shares of the extent."""

import math
from dataclasses import replace

import numpy as np

from ...formats.cases import Design, Json, Laws, Precision
from .fits import (
    BrokenLawError,
    Clustering,
    Points,
    counted,
    extent,
    groups_of,
    means,
    nearest,
    squares,
    text,
    texts,
)

CLOSE = 0.02
VERY_CLOSE = 0.001  # where no tolerance can have ended the run
TIGHT = 0.02
FEW_GROUPS = 5
SAMPLE = 256  # rows for each centre, which are all that a library need use
SPLIT = 1 / 500  # of a centre's own size: how far it may be nudged to fill an empty cluster
SMALL = 1.0  # an extent under which an absolute tolerance may end a run at once
FEWEST_PASSES, SMALL_TOLERANCE = 10, 1e-4
NO_TOLERANCE = 1e-12
UNFITTED = 0.05
MANY_ROWS = 100  # of which two random shares do not have the same mean


def hold(laws: Laws, design: Design, precision: Precision, fit: Clustering) -> None:
    settled = settles(fit, laws, design)
    allowed = _allowance(fit, laws, design, precision)
    rounding = _rounding(fit, precision)
    if fit.has_centers:
        _hold_centres(fit, design, allowed, settled)
    elif not settled:
        return  # the means stand for the centres only in a run at rest
    elif broken := _off_the_nearest(fit, 2 * allowed):  # each centre is within that of its mean
        raise broken
    runs_to_the_end = settled and laws.settles and fit.input.get("tol", 1) <= NO_TOLERANCE
    if runs_to_the_end and (broken := _off_the_nearest(fit, rounding)):
        raise broken
    unseen = 0 if fit.has_centers else allowed
    if len(fit.predicted) and (broken := _off_the_nearest(fit, rounding + unseen, predicted=True)):
        raise broken
    # The inertia of a sample is a design, but that of one batch is of no use to anyone.
    if settled and (design.samples_past == 0 or not design.samples(len(fit.rows))):
        _inertia(fit, allowed)


def _hold_centres(fit: Clustering, design: Design, allowed: float, settled: bool) -> None:
    _has_its_centres(fit)
    if not is_cut_short(fit.input):
        _is_at_rest(fit, design, allowed, settled)
    _stays_near_the_data(fit, allowed)
    if not is_cut_short(fit.input) and fit.extent >= SMALL:
        _is_not_collapsed(fit)
        _has_left_its_start(fit, design)


def is_cut_short(given: Json) -> bool:
    """Whether the caller's limit or tolerance may end the run before it is at rest."""
    passes, tolerance = given.get("max_iter", math.inf), given.get("tol", 0)
    return bool(passes < FEWEST_PASSES or tolerance > SMALL_TOLERANCE)


def settles(fit: Clustering, laws: Laws, design: Design) -> bool:
    """Whether ten passes from any start leave the centres at rest."""
    rows, k, size = fit.rows, fit.input["n_clusters"], fit.extent
    if 0 < _span(fit) < SMALL or is_cut_short(fit.input):
        return False
    if k == 1 or size == 0:
        return True
    if design.samples(len(rows)):  # a running mean remembers the rows of its first, wrong passes
        return bool(laws.recipe and laws.recipe.grows == "rows" and "init" in fit.input)
    if laws.settles:
        return True
    # Equal seeds leave a cluster empty, and it may be filled as late as the last pass.
    if (k > 2 and fit.distinct < len(rows)) or "init" in fit.input or not fit.weights.all():
        return False
    groups = groups_of(rows, TIGHT * size)
    return len(groups) <= FEW_GROUPS and all(extent(rows[own]) <= TIGHT * size for own in groups)


def _span(fit: Clustering) -> float:
    """Rows that are all equal have no extent, but a centre may have far to come from its start."""
    return fit.extent or extent(np.vstack([fit.rows, *fit.input.get("init", [])]))


def _allowance(fit: Clustering, laws: Laws, design: Design, precision: Precision) -> float:
    size = math.sqrt(squares(fit.rows).max())
    is_sharp = laws.recipe and fit.has_centers and not design.samples(len(fit.rows))
    nudge = SPLIT if not is_sharp and fit.distinct < len(fit.rows) else 1e-7
    close = VERY_CLOSE if is_sharp and precision == "float64" else CLOSE
    return close * _span(fit) + nudge * size + (1e-6 if size == 0 else 0)


def _rounding(fit: Clustering, precision: Precision) -> float:
    """All that may part a label from the nearest centre, if distances are taken from norms."""
    size = math.sqrt(squares(np.vstack([fit.new_rows(), fit.centers])).max())
    digits = np.finfo(fit.input["dtype"] if "float" in fit.input.get("dtype", "") else precision)
    return VERY_CLOSE * fit.extent + 2 * math.sqrt(max(digits.eps, np.finfo(precision).eps)) * size


def _has_its_centres(fit: Clustering) -> None:
    k = fit.input["n_clusters"]
    if len(fit.centers) > k:
        summary = "there are more centres than n_clusters"
        raise fit.broken("ES-SHAPE", summary, counted(k, "centre"), str(len(fit.centers)))


def _is_at_rest(fit: Clustering, design: Design, allowed: float, settled: bool) -> None:
    """A run that is cut short ends with an update or an assignment, so one of the two holds."""
    off_mean, off_nearest = _off_the_mean(fit, design, allowed), _off_the_nearest(fit, allowed)
    if off_mean and off_nearest:
        # Centres that are the means of the rows nearest to them are right, whatever the labels say.
        raise off_nearest if squares(_next_moves(fit)).max() <= allowed**2 else off_mean
    if settled and (broken := off_mean or off_nearest):
        raise broken


def _next_moves(fit: Clustering) -> Points:
    """How one more plain pass would move each centre."""
    return means(fit, nearest(fit.rows, fit.centers)[0])[0] - fit.centers


def _stays_near_the_data(fit: Clustering, allowed: float) -> None:
    """A centre with no rows may stay at its start, which may have been drawn round the data."""
    known = np.vstack([fit.rows, *fit.input.get("init", [])])
    outside = squares(fit.centers - fit.centers.clip(known.min(axis=0), known.max(axis=0)))
    if math.sqrt(outside.max()) > 3 * fit.extent + 10 * allowed:
        summary, far = "a centre lies far outside the data", outside.argmax()
        law = fit.broken("ES-MEAN", summary, "every centre among the rows", text(fit.centers[far]))
        raise replace(law, of_an_empty_cluster=far not in fit.labels)


def _off_the_mean(fit: Clustering, design: Design, allowed: float) -> BrokenLawError | None:
    middles, _ = means(fit, fit.labels)
    excess = np.sqrt(squares(middles - fit.centers))
    if design.samples(len(fit.rows)):
        excess -= 6 * _standard_errors(fit, middles)
    if excess.max() <= allowed:
        return None
    label = int(excess.argmax())
    rows = counted(int((fit.labels == label).sum()), "row")
    expected = f"the centre {text(middles[label])} for the {rows} labelled {label}"
    summary = "a centre is not the mean of its rows"
    return fit.broken("ES-MEAN", summary, expected, text(fit.centers[label]))


def _standard_errors(fit: Clustering, middles: Points) -> Points:
    """Of each mean, in a sample of `SAMPLE` rows for each centre, or of twice the rows."""
    share = min(2, SAMPLE * fit.input["n_clusters"] / len(fit.rows))
    count = len(fit.centers)
    pulls = fit.weights**2 * squares(fit.rows - middles[fit.labels])
    masses = np.bincount(fit.labels, fit.weights, count)
    spreads: Points = np.sqrt(np.bincount(fit.labels, pulls, count) / share)
    return spreads / np.where(masses > 0, masses, 1)


def _off_the_nearest(
    fit: Clustering, allowed: float, predicted: bool = False
) -> BrokenLawError | None:
    rows, labels = (fit.new_rows(), fit.predicted) if predicted else (fit.rows, fit.labels)
    best, least = nearest(rows, fit.centers)
    excess = np.sqrt(squares(rows - fit.centers[labels])) - np.sqrt(least)
    if excess.max() <= 2 * allowed:
        return None
    row = int(excess.argmax())
    right, given = (
        f"the label {fit.label_of(n)}, of the centre {text(fit.centers[n])}"
        for n in (best[row], labels[row])
    )
    expected = f"{right}, for the row {text(rows[row])}"
    if predicted:
        return fit.broken("ES-PREDICT", "predict does not give the nearest centre", expected, given)
    return fit.broken("ES-NEAREST", "a row's label is not its nearest centre", expected, given)


def _is_not_collapsed(fit: Clustering) -> None:
    """Equal seeds may stay equal, but a seed is a row or a given start."""
    places, copies = np.unique(fit.centers, axis=0, return_counts=True)
    fewest = 2 if len(fit.rows) >= MANY_ROWS else 3
    repeated = places[copies >= fewest]
    if not len(repeated) or "init" in fit.input or not fit.weights.all():
        return
    is_a_row = nearest(repeated, fit.rows)[1] <= (SPLIT * fit.extent) ** 2
    if not is_a_row.all() and fit.distinct >= 2 * fit.input["n_clusters"]:
        expected = f"{counted(len(fit.centers), 'different centre')}"
        got = f"{copies.max()} centres at {text(places[copies.argmax()])}"
        raise fit.broken("ES-WORK", "several centres are one point", expected, got)


def _has_left_its_start(fit: Clustering, design: Design) -> None:
    """A mean is a row only by chance, and not for every centre at once while far from rest."""
    moves = _next_moves(fit)
    is_by_chance = design.samples(len(fit.rows)) and len(fit.rows) < MANY_ROWS
    if squares(moves).max() <= (UNFITTED * fit.extent) ** 2 or is_by_chance:
        return
    starts = np.array(fit.input.get("init", fit.rows), np.float64)
    if all((starts == center).all(axis=1).any() for center in fit.centers):
        summary = "the centres are still where they started"
        expected = f"centres that have moved to their rows, first to {texts(fit.centers + moves)}"
        raise fit.broken("ES-MEAN", summary, expected, texts(fit.centers))


def _inertia(fit: Clustering, allowed: float) -> None:
    stated, weights = fit.output.get("inertia"), fit.weights
    if stated is None:
        return
    inertia = float(weights @ squares(fit.rows - fit.centers[fit.labels]))
    # It may be that of the centres before their last move, and come from the norms of the rows.
    slack = 0.05 * inertia + weights.sum() * allowed**2 + 1e-6 * weights @ squares(fit.rows)
    if not abs(float(stated) - inertia) <= slack:
        weighted = "weighted " if "sample_weight" in fit.input else ""
        summary = f"the inertia is not the {weighted}sum of the squared distances to the centres"
        raise fit.broken("ES-INERTIA", summary, f"{inertia:.6g}", str(stated))
