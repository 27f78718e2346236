"""k-means on a user's data."""

from dataclasses import dataclass, replace
from typing import Any, Self

from meanshift_reference import KMeans
from meanshift_reference.arrays import Points
from meanshift_reference.fast import neighbors

from ...errors import CannotJudgeError
from ...tools.exploring.methods import Grid, Method, Setting, Value
from ...tools.exploring.pacing import Show

MOST_SWEPT = 10
RESTARTS = 10


@dataclass(frozen=True)
class Lloyd(Method):
    title = "k-means"
    estimator_type = KMeans
    knob = "clusters"
    center_name = "centre"

    clusters: int | None = None
    seed: int = 0
    max_iter: int | None = None
    tol: float | None = None
    profile: str | None = None

    def setting(self, points: Points, show: Show) -> Setting:
        if self.clusters is None:
            raise CannotJudgeError("k-means needs --clusters; `sweep` can recommend a number")
        if self.clusters > len(points):
            raise CannotJudgeError(f"--clusters is more than the number of rows, {len(points)}")
        return Setting(self.clusters, "given")

    def grid(self, points: Points, show: Show) -> Grid:
        most = min(self.clusters or MOST_SWEPT, len(neighbors.distinct_rows(points)[0]))
        return Grid([], list(range(1, most + 1)), f"from 1 to {most}, with seed {self.seed}")

    def run(self, points: Points, value: Value, show: Show | None) -> KMeans:
        assert isinstance(value, int)
        options = self.given("max_iter", "tol", "profile")
        model = KMeans(value, n_init=RESTARTS, random_state=self.seed, **options)
        if show is None:
            return model.fit(points)
        return model.fit(points, watch=lambda made: show(made.restart / RESTARTS))

    def seeded(self, seed: int) -> Self:
        return replace(self, seed=seed)

    def verify_options(self, estimator: KMeans) -> dict[str, object]:
        return {"n_iter": estimator.n_iter_}

    @classmethod
    def facts(cls, estimator: KMeans) -> dict[str, Any]:
        return {"seed": estimator.random_state, "inertia": float(estimator.inertia_)}


METHOD = Lloyd
