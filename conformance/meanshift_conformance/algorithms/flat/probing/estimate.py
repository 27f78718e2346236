"""Probes of the bandwidth estimate, which may show only in the clusters that it gives."""

import math

import numpy as np

from .subject import FlatSubject, column

OPERATION = "estimate_bandwidth"
SIZES = (100, 157, 211)
# Three sizes cannot tell finer ones from a slip in rounding k.
QUANTILES = (*(share / 100 for share in range(1, 100)), 1 / 3, 2 / 3, 1 / 8, 3 / 8)


def neighbor(subject: FlatSubject) -> None:
    """The default quantile and whether a row counts itself, from k at each of three sizes."""
    places = []
    for rows in SIZES:
        if (place := _reported_place(subject, rows) or _shown_place(subject, rows)) is None:
            return
        places.append(place)
    for quantile in QUANTILES:
        for itself in True, False:
            if places == [math.floor(rows * quantile) + (not itself) for rows in SIZES]:
                subject.found |= {"quantile": quantile, "counts_itself": itself}
                return


def _reported_place(subject: FlatSubject, count: int) -> int | None:
    """Which neighbour gives the reported estimate. The row itself is the first."""
    rows = np.arange(count) ** 2.0 // 16
    given = {"X": column(*rows.tolist())}
    if subject.backend.offers(OPERATION):
        output = subject.backend.ask(OPERATION, **given)
    else:
        got = subject.fit(**given)
        output = got.output if got else None
    if not isinstance(estimate := (output or {}).get("bandwidth"), float | int):
        return None
    each = np.sort(np.abs(rows[:, None] - rows)).mean(axis=0)
    matches = np.flatnonzero(np.isclose(each, estimate, rtol=1e-4, atol=0))
    return int(matches[0]) + 1 if len(matches) == 1 else None


def _shown_place(subject: FlatSubject, count: int) -> int | None:
    """Three rows beside a pile stay apart only while a far pile holds its own neighbours."""

    def is_enough(far: int) -> bool | None:
        got = subject.fit(X=column(*[0] * (count - 3 - far), 1, 1, 1, *[200] * far))
        return got.has_center([1], 0.01) if got else None

    too_few, enough = 3, (count - 3) // 2
    if subject.backend.offers(OPERATION) or not is_enough(enough):
        return None
    while enough - too_few > 1:
        far = (too_few + enough) // 2
        if (apart := is_enough(far)) is None:
            return None
        too_few, enough = (too_few, far) if apart else (far, enough)
    return enough


def zero(subject: FlatSubject) -> None:
    """Piles give an estimate of 0, and so does one row. Used, it may still leave no mode."""
    quantile = subject.found.get("quantile")
    if quantile is None or not subject.offers():
        return
    options = {"tol": 1} if subject.offers("tol") else {}  # with h = 0 the default may be 0 too
    options |= subject.from_rows if subject.offers("bin_seeding") else {}
    for rows in ([0, 0.5] if quantile < 0.49 else [0]) * 50, [0]:
        given = {"X": column(*rows), **options}
        if if_used := subject.expected({"zero_estimate": "used"}, given):
            if (got := subject.fit(**given)) is None:
                subject.found["zero_estimate"] = "refused"
            elif sorted(got.centers.ravel()) == sorted(if_used.centers.ravel()):
                subject.found["zero_estimate"] = "used"
            return


def quantile_ends(subject: FlatSubject) -> None:
    if subject.backend.offers(OPERATION, "quantile"):
        low, middle, high = (
            subject.backend.ask(OPERATION, X=column(0, 1, 3, 7), quantile=quantile) is not None
            for quantile in (0, 0.5, 1)
        )
        if middle and low == high:
            subject.found["quantile_ends"] = low
