"""Mistakes that any estimator can make in how it is called. Each docstring is a report's text."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ..interface.catalogue import Catalogue


def add_to(catalogue: Catalogue, estimator: type, prefix: str) -> None:
    """`prefix` is how the ids of the algorithm's clauses start."""
    base: Any = estimator
    start = "" if catalogue.algorithm == "flat" else f"{catalogue.algorithm}-"

    @catalogue.add(f"{start}column-major-read-by-rows", f"{prefix}-CONTAINERS")
    class ColumnMajorReadByRows(base):  # type: ignore[misc]
        """An array's memory is read as rows, even when it is laid out by columns."""

        def fit(self, X: Any, *more: Any, **options: Any) -> Any:
            return super().fit(_in_memory_order(X), *more, **options)

    @catalogue.add(f"{start}strides-ignored", f"{prefix}-CONTAINERS")
    class StridesIgnored(base):  # type: ignore[misc]
        """A view of a larger array is read as if its values lay next to each other."""

        def fit(self, X: Any, *more: Any, **options: Any) -> Any:
            if isinstance(X, np.ndarray) and not X.flags.forc:
                X = as_strided(X, strides=np.empty(X.shape, X.dtype).strides)
            return super().fit(X, *more, **options)

    @catalogue.add(f"{start}frame-read-by-index", f"{prefix}-CONTAINERS")
    class FrameReadByIndex(base):  # type: ignore[misc]
        """A data frame's rows are taken by their index, and not by their position."""

        def fit(self, X: Any, *more: Any, **options: Any) -> Any:
            return super().fit(X.sort_index() if hasattr(X, "loc") else X, *more, **options)

    buffers: dict[tuple[int, ...], Any] = {}

    @catalogue.add(f"{start}results-in-a-shared-buffer", f"{prefix}-STATE")
    class SharedBuffer(base):  # type: ignore[misc]
        """The centres are kept in a buffer that the next fit of any estimator writes to."""

        def fit(self, X: Any, *more: Any, **options: Any) -> Any:
            super().fit(X, *more, **options)
            centers: Any = vars(self)["cluster_centers_"]
            self.cluster_centers_ = buffers.setdefault(centers.shape, np.empty(centers.shape))
            self.cluster_centers_[...] = centers
            return self

    @catalogue.add(f"{start}predicts-from-the-last-fit", f"{prefix}-STATE")
    class PredictsFromTheLastFit(base):  # type: ignore[misc]
        """`predict` uses a search structure of the class, which the last fit of any one built."""

        def fit(self, X: Any, *more: Any, **options: Any) -> Any:
            PredictsFromTheLastFit.last = super().fit(X, *more, **options)
            return self

        def predict(self, X: Any) -> Any:
            self._check_fitted()
            return super(PredictsFromTheLastFit, PredictsFromTheLastFit.last).predict(X)


def _in_memory_order(X: Any) -> Any:
    return X.ravel("K").reshape(X.shape) if isinstance(X, np.ndarray) else X
