"""A k-means under questioning, and what is known of it so far."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from meanshift_reference import KMeans, RefusalError
from meanshift_reference.arrays import Indices, Points
from meanshift_reference.choices.kmeans import KMeansChoices
from meanshift_reference.choices.profile import Profile

from ....formats.cases import Json, random_state
from ....interface.record import Questioner
from ...questioning import Found, Subject

SMALL_TOL = 1e-12  # with which no tolerance ends a run early
NEAR = 1e-4  # wide enough for float32
TRIES = 96  # a start that comes up one time in ten is missed about once in 25,000


@dataclass(frozen=True)
class KMeansReading:
    rows: Points
    centers: Points
    labels: Indices
    n_iter: int | None
    inertia: float | None = None


def column(values: Iterable[float]) -> Points:
    return np.array(list(values), np.float64)[:, None]


def are_near(one: ArrayLike, other: ArrayLike) -> bool:
    return np.shape(one) == np.shape(other) and np.allclose(one, other, NEAR, NEAR)


class KMeansSubject(Subject[KMeansChoices]):
    operation, record = "kmeans", KMeansChoices

    def __init__(self, backend: Questioner) -> None:
        super().__init__(backend)
        self.ignores: set[str] = set()
        self.start: Literal["by distance", "equal chances", "private"] | None = None
        self.labels_behind: set[int] = set()  # by how many passes, in runs that were cut short

    def offers(self, *options: str) -> bool:
        return super().offers(*options) and self.ignores.isdisjoint(options)

    @property
    def is_steered(self) -> bool:
        """Whether its runs can be made to start, always or often, from chosen rows."""
        return self.offers("init") or self.start != "private"

    def offered(self, **options: Any) -> Json:
        return {name: value for name, value in options.items() if self.offers(name)}

    def fit(
        self, rows: Points, clusters: int, seed: int = 0, **options: Any
    ) -> KMeansReading | None:
        """One run, with those of the options that the library has; `None` if it gives no fit."""
        given = self.offered(n_init=1, random_state=random_state(seed), **options)
        plain = {name: np.asarray(value).tolist() for name, value in given.items()}
        output = self.backend.ask("kmeans", X=rows.tolist(), n_clusters=clusters, **plain) or {}
        try:
            centers, labels = np.array(output["centers"], float), np.array(output["labels"], int)
        except (KeyError, TypeError, ValueError, OverflowError):
            return None
        has_shape = centers.shape == (clusters, rows.shape[1]) and labels.shape == (len(rows),)
        if has_shape and np.isfinite(centers).all() and set(labels) <= set(range(clusters)):
            return KMeansReading(rows, centers, labels, output.get("n_iter"), output.get("inertia"))
        return None

    def fits(self, rows: Points, start: Points, **options: Any) -> Iterator[KMeansReading | None]:
        """The run from `start`; or without `init`, many runs, of which some may start there."""
        for seed in range(1 if self.offers("init") else TRIES):
            yield self.fit(rows, len(start), seed, init=start, **options)

    def foreseen(
        self, change: Found, rows: Points, init: Points, **options: Any
    ) -> KMeansReading | None:
        """The oracle's run from `init`, under the choices found so far and this change."""
        given, profile = self.offered(**options), Profile(kmeans=replace(self.choices, **change))
        weights = given.pop("sample_weight", None)
        with warnings.catch_warnings(action="ignore"):
            try:
                model = KMeans(len(init), init=init, profile=profile, **given)
                model.fit(rows, sample_weight=weights)
            except RefusalError:
                return None
        return KMeansReading(rows, model.cluster_centers_, model.labels_, model.n_iter_)
