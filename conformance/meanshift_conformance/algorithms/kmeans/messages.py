"""The input and output of `kmeans`."""

from typing import Literal

from ...formats.messages import FitInput, FitOutput, Rows

PARAMETERS = ("n_clusters", "max_iter", "tol", "n_init", "init", "random_state")


class KMeansInput(FitInput, frozen=True, kw_only=True):
    """`init` holds given centres. Without `n_init`, the number of restarts is the library's own.

    Without `max_iter` or `tol`, the profile's default holds.
    `sample_weight`: one number for each row of `X`, to be handed to the fit.
    `global_seed`: set the library's global seed first, and clear it afterwards.
    `stream` is sent only to a backend that claims the portable stream.
    """

    n_clusters: int = 8
    max_iter: int | None = None
    tol: float | None = None
    n_init: int | None = None
    init: Rows | None = None
    random_state: int | None = None
    sample_weight: list[float] | None = None
    global_seed: int | None = None
    stream: Literal["splitmix64"] | None = None


class KMeansOutput(FitOutput, frozen=True, kw_only=True):
    inertia: float | None = None
