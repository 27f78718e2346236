"""The oracle with some clauses replaced, as a library that can be judged like any other."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike

from meanshift_reference import MeanShift
from meanshift_reference.arrays import Indices, Points
from meanshift_reference.choices.profile import ProfileLike, load_profile
from meanshift_reference.climbing import Climbs
from meanshift_reference.flat.bandwidth import EstimateRules
from meanshift_reference.flat.chosen import ChosenRules
from meanshift_reference.flat.rules import Rules

from ...interface.catalogue import overridden


class _AnySeeds(ChosenRules):
    """A mistake may start from other seeds, and then no row has a climb of its own to go by."""

    def relabel(self, labels: Indices, centers: Points, climbs: Climbs) -> Indices:
        if len(climbs.ends) != len(labels):
            return labels
        return super().relabel(labels, centers, climbs)


def members(mixins: Sequence[type]) -> dict[str, Any]:
    """A mixin subclasses `Rules`, `EstimateRules` or `MeanShift`."""
    estimator = overridden(MeanShift, MeanShift, mixins)
    estimator.rules_type = overridden(estimator.rules_type, Rules, [*mixins, _AnySeeds])
    estimator.estimate_type = overridden(estimator.estimate_type, EstimateRules, mixins)

    def estimate_bandwidth(
        X: ArrayLike,
        quantile: float | None = None,
        n_samples: int | None = None,
        random_state: int | None = None,
        profile: ProfileLike = "standard",
    ) -> float:
        choices = load_profile(profile).flat
        return estimator.estimate_type(quantile, n_samples, random_state, choices).estimate(X)

    return {"MeanShift": estimator, "estimate_bandwidth": estimate_bandwidth}
