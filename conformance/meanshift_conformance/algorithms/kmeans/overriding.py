"""The oracle with some clauses replaced, as a library that can be judged like any other."""

from collections.abc import Sequence
from typing import Any

from meanshift_reference import KMeans, clear_global_seed, set_global_seed
from meanshift_reference.kmeans.data import Data
from meanshift_reference.kmeans.rules import Rules

from ...interface.catalogue import overridden


def members(mixins: Sequence[type]) -> dict[str, Any]:
    """A mixin subclasses `Rules`, `Data` or `KMeans`."""
    estimator = overridden(KMeans, KMeans, mixins)
    estimator.rules_type = overridden(estimator.rules_type, Rules, mixins)
    estimator.data_type = overridden(estimator.data_type, Data, mixins)
    return {
        "KMeans": estimator,
        "set_global_seed": set_global_seed,
        "clear_global_seed": clear_global_seed,
    }
