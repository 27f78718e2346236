"""The installed mlpack's `mean_shift`, in scikit-learn's style and with its habits left in."""

from typing import Any, Self

import mlpack
from numpy.typing import NDArray

__all__ = ["MeanShift"]
__version__ = mlpack.__version__
SPEC_NAME = "mlpack"


class MeanShift:
    """A parameter that is `None` is not passed on, so mlpack's own default applies."""

    def __init__(self, bandwidth: float | None = None, max_iter: int | None = None) -> None:
        self.bandwidth = bandwidth
        self.max_iter = max_iter

    def fit(self, X: NDArray[Any]) -> Self:
        # It takes only a Python float. X is not copied, so that a change to it would show.
        radius = None if self.bandwidth is None else float(self.bandwidth)
        try:
            found = mlpack.mean_shift(
                X,
                radius=radius,
                max_iterations=self.max_iter,
                labels_only=True,
                check_input_matrices=True,
            )
        except RuntimeError as error:  # its way of refusing
            raise ValueError(str(error)) from None
        self.cluster_centers_ = found["centroid"]
        self.labels_ = found["output"].ravel().astype(int)  # a column of floats
        return self
