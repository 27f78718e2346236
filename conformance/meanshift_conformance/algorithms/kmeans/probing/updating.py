"""Whether the old centre counts in the mean, and when the inertia is summed."""

import math
from itertools import islice

import numpy as np

from ...questioning import Found
from .subject import SMALL_TOL, KMeansSubject, column

UNIT, TINY_UNIT = 2.0**10, 2.0**-30
FAR = 2.0**14
STARTS = 8


def old_center(subject: KMeansSubject) -> Found:
    """With n rows at 1 and -1, each pass takes a centre to 0, or else divides it by n + 1."""

    def counts(rows: int) -> bool | None:
        table = column([UNIT, -UNIT] * (rows // 2))
        if (fit := subject.fit(table, 1, init=table[:1], max_iter=1)) is None:
            return None
        left = abs(fit.centers[0, 0]) / UNIT
        passes = -math.log(left, rows + 1) if left else 0
        if passes > 0.5 and abs(passes - round(passes)) < 1e-4:
            return True
        return False if left < 1e-6 else None

    seen = counts(2), counts(6)
    return {"counts_old_center": seen[0]} if seen in ((False, False), (True, True)) else {}


def inertia(subject: KMeansSubject) -> Found:
    """The rows 1 and -1 have the inertia 2 + 2c^2 at the centre c, in a run that ends early.

    Without `max_iter`, a tiny unit meets an absolute tolerance, and a far pile a relative one.
    """
    if is_cut_short := subject.offers("max_iter"):
        unit, rows, options = UNIT, column([1, -1]), {"max_iter": 1, "tol": SMALL_TOL}
    else:
        unit, rows, options = TINY_UNIT, column([1, -1, FAR, FAR]), {}
    for fit in islice(subject.fits(rows * unit, rows[::2] * unit, **options), STARTS):
        if fit is None or fit.inertia is None:
            return {}
        after = fit.centers[fit.labels[0], 0] / unit
        before = 3 * after if subject.choices.counts_old_center else 1
        is_final, is_earlier = (
            np.isclose(fit.inertia / unit**2, 2 + 2 * center**2) for center in (after, before)
        )
        if is_earlier and not is_final:
            return {"inertia": "last-pass"}
        if is_final and not is_earlier and is_cut_short:
            return {"inertia": "final"}
    return {}
