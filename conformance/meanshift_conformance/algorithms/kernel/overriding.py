"""The oracle with some clauses replaced, as a library that can be judged like any other."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from meanshift_reference import KernelMeanShift
from meanshift_reference.arrays import Distances, as_points
from meanshift_reference.fast.kernel import FastRules
from meanshift_reference.kernel import hierarchy
from meanshift_reference.kernel.bandwidth import DEFAULT_RULE, BandwidthRules
from meanshift_reference.kernel.rules import Rules

from ...interface.catalogue import overridden


def members(mixins: Sequence[type]) -> dict[str, Any]:
    """A mixin subclasses `Rules`, `BandwidthRules` or `KernelMeanShift`."""
    estimator = overridden(KernelMeanShift, KernelMeanShift, mixins)
    # Not the estimator's own rules, whose series would pass by a mixin's weights on large data.
    estimator.rules_type = overridden(FastRules, Rules, mixins)
    estimator.bandwidth_rules = overridden(estimator.bandwidth_rules, BandwidthRules, mixins)

    def select_bandwidth(
        X: ArrayLike, rule: str = DEFAULT_RULE, kernel: str = "gaussian"
    ) -> Distances:
        return np.asarray(estimator(kernel, rule).choose_bandwidth(as_points(X)))

    def mode_hierarchy(
        X: ArrayLike, bandwidths: Iterable[ArrayLike], **params: Any
    ) -> hierarchy.Hierarchy:
        return hierarchy.grow(estimator(**params), X, bandwidths)

    return {
        "KernelMeanShift": estimator,
        "select_bandwidth": select_bandwidth,
        "mode_hierarchy": mode_hierarchy,
    }
