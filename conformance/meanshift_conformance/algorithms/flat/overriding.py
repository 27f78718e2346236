"""The oracle with some clauses replaced, as a library that can be judged like any other."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike

from meanshift_reference import MeanShift
from meanshift_reference.flat.bandwidth import EstimateRules
from meanshift_reference.flat.rules import Rules

from ...registry.catalogue import overridden


def members(mixins: Sequence[type]) -> dict[str, Any]:
    """A mixin subclasses `Rules`, `EstimateRules` or `MeanShift`."""
    estimator = overridden(MeanShift, MeanShift, mixins)
    estimator.profiles = {
        name: overridden(rules, Rules, mixins) for name, rules in estimator.profiles.items()
    }
    estimator.estimate_profiles = {
        name: overridden(rules, EstimateRules, mixins)
        for name, rules in estimator.estimate_profiles.items()
    }

    def estimate_bandwidth(
        X: ArrayLike,
        quantile: float = 0.3,
        n_samples: int | None = None,
        random_state: int | None = None,
        profile: str = "standard",
    ) -> float:
        return estimator.estimate_profiles[profile](quantile, n_samples, random_state).estimate(X)

    return {"MeanShift": estimator, "estimate_bandwidth": estimate_bandwidth}
