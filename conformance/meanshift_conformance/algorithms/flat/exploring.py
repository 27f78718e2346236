"""Flat mean shift on a user's data."""

from dataclasses import dataclass
from typing import Any

from meanshift_reference import MeanShift, estimate_bandwidth
from meanshift_reference.arrays import Points

from ...errors import CannotJudgeError
from ...tools.exploring.methods import BandwidthMethod, Setting, Value
from ...tools.exploring.pacing import Show, climbing

ESTIMATE_ROWS = 10_000  # the estimate takes every pair of rows


@dataclass(frozen=True)
class Flat(BandwidthMethod):
    title = "flat mean shift"
    estimator_type = MeanShift
    searched_rows = 3000

    quantile: float | None = None
    bin_seeding: bool | None = None
    min_bin_freq: int | None = None
    cluster_all: bool | None = None
    seeds: Points | None = None

    def __post_init__(self) -> None:
        if isinstance(self.bandwidth, tuple):
            raise CannotJudgeError(
                "flat mean shift takes one --bandwidth, written with a decimal point;"
                " one for each column needs --kernel"
            )
        if self.bandwidth is not None and self.quantile is not None:
            raise CannotJudgeError("give either --bandwidth or --quantile")
        if self.bin_seeding and self.seeds is not None:
            raise CannotJudgeError("give either --seeds or --bin-seeding")
        if self.min_bin_freq is not None and not self.bin_seeding:
            raise CannotJudgeError("--min-bin-freq needs --bin-seeding")

    def estimate(self, points: Points, show: Show) -> Setting | None:
        if self.quantile is None:
            return None
        options = self.given("quantile", "profile")
        value = estimate_bandwidth(points, n_samples=ESTIMATE_ROWS, random_state=0, **options)
        if value == 0:
            raise CannotJudgeError(
                "the estimated bandwidth is 0, because there are few rows or many repeated ones;"
                " give --bandwidth, or leave out --quantile"
            )
        if len(points) > ESTIMATE_ROWS:
            return Setting(value, f"estimated from a fixed sample of {ESTIMATE_ROWS:,} rows")
        return Setting(value, "estimated")

    def estimator(self, bandwidth: Value) -> MeanShift:
        assert not isinstance(bandwidth, tuple)
        seeding = self.given("bin_seeding", "min_bin_freq", "seeds")
        return MeanShift(
            bandwidth, **seeding, **self.given("max_iter", "tol", "cluster_all", "profile")
        )

    def run(self, points: Points, value: Value, show: Show | None) -> MeanShift:
        model = self.estimator(value)
        rules = model.rules(model.choose_bandwidth(points), points.shape[1])
        with climbing(rules, points, rules.choose_seeds(points), show):
            return model.fit(points)

    @classmethod
    def facts(cls, estimator: MeanShift) -> dict[str, Any]:
        return {"bandwidth": float(estimator.bandwidth_)}


METHOD = Flat
