"""k-means on a user's data."""

from dataclasses import dataclass, replace
from typing import Any, Self

from meanshift_reference import KMeans
from meanshift_reference.arrays import Points
from meanshift_reference.fast import neighbors

from ...errors import CannotJudgeError
from ...tools.exploring.methods import NO_GAP, Method, Setting, Value
from ...tools.exploring.pacing import Show
from ...tools.exploring.structure import NEARLY_ALL, Shape

MOST_SWEPT = 10
RESTARTS = 10


@dataclass(frozen=True)
class Lloyd(Method):
    title = "k-means"
    estimator_type = KMeans
    knob = "clusters"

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

    def grid(self, points: Points, show: Show) -> tuple[list[Value], str]:
        most = min(self.clusters or MOST_SWEPT, len(neighbors.distinct_rows(points)[0]))
        return list(range(1, most + 1)), f"from 1 to {most}, with seed {self.seed}"

    def run(self, points: Points, value: Value, show: Show) -> KMeans:
        assert isinstance(value, int)
        options = self.given("max_iter", "tol", "profile")
        model = KMeans(value, n_init=RESTARTS, random_state=self.seed, **options)
        return model.fit(points, watch=lambda made: show(made.restart / RESTARTS))

    def seeded(self, seed: int) -> Self:
        return replace(self, seed=seed)

    def doubts(self, rows: int, shape: Shape) -> list[str]:
        if empty := (self.clusters or 0) - len(shape.sizes):
            return [f"{empty} of the clusters have no rows; try a smaller --clusters"]
        if rows > shape.sizes[0] >= NEARLY_ALL * rows:
            return [f"nearly all rows, {shape.sizes[0]:,} of {rows:,}, are in one cluster"]
        return [NO_GAP] if shape.flaw == "no gap" else []

    @classmethod
    def facts(cls, estimator: KMeans) -> dict[str, Any]:
        return {"seed": estimator.random_state, "inertia": float(estimator.inertia_)}


METHOD = Lloyd
