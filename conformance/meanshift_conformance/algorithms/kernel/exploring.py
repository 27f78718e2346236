"""Kernel mean shift on a user's data."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from meanshift_reference import KernelMeanShift, ManyModesWarning, SingleModeWarning
from meanshift_reference.arrays import Points
from meanshift_reference.kernel.bandwidth import DEFAULT_RULE

from ...errors import CannotJudgeError
from ...tools.exploring.methods import BandwidthMethod, Setting, Value
from ...tools.exploring.pacing import Show, watch_climb

OPTIONS = (
    "kernel",
    "max_iter",
    "tol",
    "adaptive",
    "cutoff",
    "max_neighbors",
    "labeling",
    "profile",
)


@dataclass(frozen=True)
class Weighted(BandwidthMethod):
    title = "kernel mean shift"
    estimator_type = KernelMeanShift
    minds_units = False  # a rule gives each column its own bandwidth

    kernel: str | None = None
    bandwidth_rule: str | None = None
    adaptive: bool | None = None
    cutoff: float | None = None
    max_neighbors: int | None = None
    labeling: str | None = None

    def __post_init__(self) -> None:
        if self.bandwidth is not None and self.bandwidth_rule is not None:
            raise CannotJudgeError("give either --bandwidth or --bandwidth-rule")

    def estimate(self, points: Points) -> Setting:
        rule = self.bandwidth_rule or DEFAULT_RULE
        chosen = KernelMeanShift(bandwidth=rule, **self.given(*OPTIONS)).choose_bandwidth(points)
        values = tuple(map(float, np.ravel(chosen)))
        if len(values) == 1:
            return Setting(values[0], f"by the {rule} rule")
        return Setting(values, f"one for each column, by the {rule} rule")

    def run(self, points: Points, value: Value, show: Show) -> KernelMeanShift:
        for said_by_doubts in SingleModeWarning, ManyModesWarning:
            warnings.simplefilter("ignore", said_by_doubts)
        model = KernelMeanShift(bandwidth=value, **self.given(*OPTIONS))
        return model.fit(points, watch=watch_climb(show))

    @classmethod
    def facts(cls, estimator: KernelMeanShift) -> dict[str, Any]:
        return {"kernel": estimator.kernel, "bandwidth": np.asarray(estimator.bandwidth_).tolist()}


METHOD = Weighted
