"""Input that must be refused whatever rounding does."""

import math

from meanshift_reference.choices.kmeans import KMeansChoices

from ....judging.refusals import is_table
from ..messages import KMeansInput


def refusal(given: KMeansInput, choices: KMeansChoices) -> str | None:
    """The clause that calls for a refusal, if one does."""
    k, tol = given.n_clusters, given.tol
    if any(count is not None and count < 1 for count in (k, given.max_iter, given.n_init)):
        return "KM-PARAMS"
    if not (tol is None or 0 < tol < math.inf or (tol == 0 and choices.allows_zero_tol)):
        return "KM-PARAMS"
    if len(given.X) < k or not is_table(given.X, given.X):
        return "KM-INPUT"
    if (masses := given.sample_weight) is not None:
        is_sound = len(masses) == len(given.X) and all(0 <= mass < math.inf for mass in masses)
        needed = k if choices.sample_weight == "repeats" else 1
        if not is_sound or len(masses) - masses.count(0) < needed:
            return "KM-WEIGHTS"
    if given.init is not None and (len(given.init) != k or not is_table(given.init, given.X)):
        return "KM-PARAMS"
    if given.skip_fit or (given.predict is not None and not is_table(given.predict, given.X)):
        return "KM-PREDICT"
    return None
