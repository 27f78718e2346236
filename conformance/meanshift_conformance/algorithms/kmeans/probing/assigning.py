"""Given centres, number types, the rows that are used, ties and labels."""

from bisect import bisect_left
from itertools import takewhile

import numpy as np

from meanshift_reference.choices.kmeans import NO_LIMIT

from ...questioning import Found
from .subject import KMeansSubject, are_near, column

MOST_ROWS = 2048


def given_centers(subject: KMeansSubject) -> Found:
    """No choice ignores `init`. If the library does, the questions must do without it."""
    rows, poor = np.array([[0.0, 0], [0, 1], [80, 0], [80, 1]]), np.array([[40.0, 0], [40, 1]])
    fit = subject.fit(rows, 2, init=poor)
    if fit is None or not are_near(fit.centers, poor):
        subject.ignores.add("init")
    return {}


def number_types(subject: KMeansSubject) -> Found:
    """The mean 1/3 shows the type that it was computed in."""
    lags = subject.choices.counts_old_center
    rows = column([0] * (5 if lags else 2) + [1])
    if not subject.offers("dtype") or subject.is_float32:
        return {}
    wide, narrow = subject.fit(rows, 1), subject.fit(rows, 1, dtype="float32")
    if wide is None or narrow is None:
        return {}
    if lags:  # toward 1/6 by way of sevenths, and none of those is a float32
        fits = [float(np.float32(fit.centers[0, 0])) == fit.centers[0, 0] for fit in (wide, narrow)]
        return {} if fits[0] else {"keeps_float32": bool(fits[1])}
    if abs(wide.centers[0, 0] - 1 / 3) > 1e-14:
        return {}
    error = abs(narrow.centers[0, 0] - 1 / 3)
    return {"keeps_float32": bool(error > 1e-14)} if error < 1e-6 else {}


def rows_used(subject: KMeansSubject) -> Found:
    """A centre is the mean of all its rows only if none was left out."""

    def drops_rows(count: int, clusters: int = 1) -> bool:
        # Signs alternate, so that sums stay small and exact, and leaving out any row shows.
        # No row is near a mean, where an early stop could leave a centre.
        sizes = (count * (1 + 2 * row // count) + row for row in range(count))
        rows = column(size * (-1) ** row for row, size in enumerate(sizes))
        start = rows[:clusters]
        if subject.choices.counts_old_center:  # it reaches a mean only by starting there
            start = column(rows[center::clusters].mean() for center in range(clusters))
        fit = subject.fit(rows, clusters, init=start, tol=1e-12)
        if fit is None or len(set(fit.labels)) < clusters:
            return False
        means = [rows[fit.labels == center].mean() for center in range(clusters)]
        return bool(np.abs(fit.centers[:, 0] - means).max() > 0.05)

    if not drops_rows(MOST_ROWS):
        return {"rows_per_center": 0}
    most = bisect_left(range(MOST_ROWS), True, lo=2, key=drops_rows) - 1
    is_for_each = most > 2 and not drops_rows(2 * most, 2) and drops_rows(2 * most + 1, 2)
    return {"rows_per_center": most} if is_for_each else {}


def copied_rows(subject: KMeansSubject) -> Found:
    """With a cluster for each row, the order of the centres shows where they came from."""
    rows = column([30, 0, 150, 10, 70, 310, 20])
    fits = [subject.fit(rows, len(rows), seed, init=rows[::-1]) for seed in range(2)]
    if None in fits:
        return {}
    return {"copies_k_rows": all(fit and are_near(fit.centers, rows) for fit in fits)}


def tie(subject: KMeansSubject) -> Found:
    """The apex of a tall triangle stays with the corner of the base that wins it first."""
    base = np.array([[-3.0, 0], [3, 0]])
    fits = subject.fits(np.vstack([base, base, base, [0, 7]]), base)
    winners = {int(fit.labels[-1]) for fit in fits if fit and fit.labels[0] != fit.labels[1]}
    # From a drawn start, a refilled cluster may take the apex. Equal rows tie from any start.
    if len(winners) != 1 or (winners == {1} and not subject.offers("init")):
        fits = takewhile(bool, subject.fits(np.zeros((5, 2)), base))
        winners = {int(np.median(fit.labels)) for fit in fits if fit}
    return {"tie": ("lowest", "highest")[winners.pop()]} if len(winners) == 1 else {}


def labels(subject: KMeansSubject) -> Found:
    """In a run that was cut short, the labels of the last pass are a pass behind the centres."""
    seen, found = subject.labels_behind, subject.found
    if found.get("last_update") != "kept":  # then they may be behind only in a run that ran out
        ran_out = (
            "limit_counts_start" in found or found.get("default_max_iter", NO_LIMIT) < NO_LIMIT
        )
        seen = seen - {0} if 1 in seen or not ran_out else seen
    return {"labels": ("final", "last-pass")[min(seen)]} if seen in ({0}, {1}) else {}
