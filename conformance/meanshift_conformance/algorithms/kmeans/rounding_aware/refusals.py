"""Input that must be refused whatever rounding does."""

from meanshift_reference import KMeans

from ....judging.refusals import has_bad_parameter, is_table
from ..messages import KMeansInput


def refusal(given: KMeansInput, profile: str) -> str | None:
    """The clause that calls for a refusal, if one does."""
    k, n_init = given.n_clusters, 1 if given.n_init is None else given.n_init
    if has_bad_parameter(lambda: KMeans(k, given.max_iter, given.tol, n_init, profile=profile)):
        return "KM-PARAMS"
    if len(given.X) < k or not is_table(given.X, given.X):
        return "KM-INPUT"
    if given.init is not None and (len(given.init) != k or not is_table(given.init, given.X)):
        return "KM-PARAMS"
    if given.skip_fit or (given.predict is not None and not is_table(given.predict, given.X)):
        return "KM-PREDICT"
    return None
