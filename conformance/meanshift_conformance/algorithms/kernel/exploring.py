"""Kernel mean shift on a user's data."""

import warnings
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from meanshift_reference import KernelMeanShift, ManyModesWarning, SingleModeWarning
from meanshift_reference.arrays import Points

from ...errors import CannotJudgeError
from ...tools.exploring.methods import BandwidthMethod, Setting, Value
from ...tools.exploring.pacing import Show, climbing, passing_over

# Limits in rows. At each, the work is of the order of an hour on one core.
MOST_FITTED = 100_000
MOST_FOR_RULE: dict[str | None, int] = {
    "plug-in": 200_000,
    "cross-validation": 50_000,
    "self-coverage": 25_000,
}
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
    searched_rows = 1000

    kernel: str | None = None
    bandwidth_rule: str | None = None
    adaptive: bool | None = None
    cutoff: float | None = None
    max_neighbors: int | None = None
    labeling: str | None = None

    def __post_init__(self) -> None:
        if self.bandwidth is not None and self.bandwidth_rule is not None:
            raise CannotJudgeError("give either --bandwidth or --bandwidth-rule")

    def estimate(self, points: Points, show: Show) -> Setting | None:
        if (rule := self.bandwidth_rule) is None:
            return None
        model = KernelMeanShift(bandwidth=rule, **self.given(*OPTIONS))
        with passing_over(points, model.choose_bandwidth, show):
            chosen = model.choose_bandwidth(points)
        values = tuple(map(float, np.ravel(chosen)))
        if len(values) == 1:
            return Setting(values[0], f"by the {rule} rule")
        return Setting(values, f"one for each column, by the {rule} rule")

    def run(self, points: Points, value: Value, show: Show | None) -> KernelMeanShift:
        for said_by_doubts in SingleModeWarning, ManyModesWarning:
            warnings.simplefilter("ignore", said_by_doubts)
        model = KernelMeanShift(bandwidth=value, **self.given(*OPTIONS))
        plain = copy(model).set_params(adaptive=False)  # which takes no pass over the rows
        rules, _, scaled = plain.prepare(points, model.choose_bandwidth(points))
        with climbing(rules, scaled, scaled, show):
            return model.fit(points)

    def check_size(self, rows: int, fits_all: bool) -> None:
        most, work = MOST_FOR_RULE.get(self.bandwidth_rule), f"the {self.bandwidth_rule} rule"
        if most and rows > most:
            raise _too_many(rows, most, work, "the gradient rule is instant")
        is_gaussian = self.kernel in (None, "gaussian") and self.cutoff is None
        if fits_all and is_gaussian and rows > MOST_FITTED:
            way = "flat mean shift, the default, is far quicker"
            raise _too_many(rows, MOST_FITTED, "a Gaussian fit", way)

    @classmethod
    def facts(cls, estimator: KernelMeanShift) -> dict[str, Any]:
        return {"kernel": estimator.kernel, "bandwidth": np.asarray(estimator.bandwidth_).tolist()}


def _too_many(rows: int, most: int, work: str, way: str) -> CannotJudgeError:
    return CannotJudgeError(
        f"{work} weighs every pair of rows, so its limit is {most:,} rows, not {rows:,};"
        f" {way}, or use a sample of the rows"
    )


METHOD = Weighted
