"""What `cluster` and `sweep` need of an algorithm. Each has a `METHOD` in its `exploring.py`."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from meanshift_reference.arrays import Points
from meanshift_reference.estimator import Estimator

from ...errors import CannotJudgeError
from ...registry.algorithms import ALGORITHMS
from ...reports.wording import counted
from .pacing import Show
from .structure import NEARLY_ALL, Shape

Value = float | tuple[float, ...]  # a count of clusters, a bandwidth, or one for each column

FACTORS = np.arange(1, 21) / 10  # of the bandwidth, in a sweep
MANY_FROM = 10  # rows, below which no count of clusters is too many
FAR = 10  # times the distance from the middle that holds nine rows in ten
NO_GAP = (
    "some of these clusters have no gap between them, so they may be slices of one group;"
    " `sweep` looks for clusters that are apart"
)


class Setting(NamedTuple):
    """What decides how many clusters there are."""

    value: Value
    source: str


class Fit(NamedTuple):
    estimator: Estimator
    warnings: list[str]


@dataclass(frozen=True)
class Method(ABC):
    """Its fields are the command-line options that apply to it."""

    title: ClassVar[str]
    estimator_type: ClassVar[type[Estimator]]
    knob: ClassVar[str]  # the option that holds the setting
    minds_units: ClassVar[bool] = True  # whether a wide column outweighs a narrow one

    @abstractmethod
    def setting(self, points: Points, show: Show) -> Setting:
        """What the user gave, or else an estimate."""

    @abstractmethod
    def grid(self, points: Points, show: Show) -> tuple[list[Value], str]:
        """The settings that a sweep tries, and a line that says which they are."""

    @abstractmethod
    def run(self, points: Points, value: Value, show: Show) -> Estimator: ...

    @abstractmethod
    def doubts(self, rows: int, shape: Shape) -> list[str]:
        """What is suspect about clusters of these sizes, and what to do about it."""

    def check_size(self, rows: int, is_sweep: bool) -> None:
        """Refuse work that would take hours."""
        return

    def seeded(self, seed: int) -> Self:
        """With this seed, if it draws anything at random."""
        return self

    @classmethod
    @abstractmethod
    def facts(cls, estimator: Any) -> dict[str, Any]:
        """The fitted model's own figures, for JSON."""

    def fit(self, points: Points, value: Value, show: Show) -> Fit:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            estimator = self.run(points, value, show)
        messages = (str(warning.message).replace("max_iter", "--max-iter") for warning in caught)
        return Fit(estimator, list(dict.fromkeys(messages)))

    def given(self, *names: str) -> dict[str, Any]:
        """Those of these options that the user set, so that the oracle's defaults hold."""
        return {name: value for name in names if (value := getattr(self, name)) is not None}


@dataclass(frozen=True)
class BandwidthMethod(Method):
    knob = "bandwidth"

    bandwidth: Value | None = None
    max_iter: int | None = None
    tol: float | None = None
    profile: str | None = None

    @abstractmethod
    def estimate(self, points: Points, show: Show) -> Setting: ...

    def setting(self, points: Points, show: Show) -> Setting:
        if self.bandwidth is not None:
            return Setting(self.bandwidth, "given")
        setting = self.estimate(points, show)
        if setting.value == 0:
            raise CannotJudgeError(
                "the estimated bandwidth is 0, because there are few rows or many repeated ones;"
                " give --bandwidth"
            )
        return setting

    def grid(self, points: Points, show: Show) -> tuple[list[Value], str]:
        near = _without_far_rows(points)
        middle, source = self.setting(near, show)
        if self.bandwidth is None and len(near) < len(points):
            source += f", without {counted(len(points) - len(near), 'far row')}"
        values = [_times(factor, middle) for factor in FACTORS]
        return (
            values,
            f"from {FACTORS[0]:g} to {FACTORS[-1]:g} times {spelt(_times(1, middle))} ({source})",
        )

    def doubts(self, rows: int, shape: Shape) -> list[str]:
        count, largest = len(shape.sizes), max(shape.sizes, default=0)
        if count == 1:
            return ["there is a single cluster; to find more, try a smaller --bandwidth"]
        if is_too_many(count, rows):
            return [f"there are {count:,} clusters for {rows:,} rows; try a larger --bandwidth"]
        if largest >= NEARLY_ALL * rows or shape.flaw == "one cluster and strays":
            return [
                f"nearly all rows, {largest:,} of {rows:,}, are in one cluster;"
                " `sweep` tells whether a smaller --bandwidth finds more"
            ]
        return [NO_GAP] if shape.flaw else []


def _without_far_rows(points: Points) -> Points:
    """One row far enough away would stretch the estimate, and the whole grid with it."""
    distances = np.abs(points - np.median(points, axis=0)).max(axis=1)
    reach = FAR * np.quantile(distances, 0.9, method="lower")
    return points[distances <= reach] if reach and len(points) >= MANY_FROM else points


def _times(factor: float, value: Value) -> Value:
    """Rounded, so that the printed bandwidth gives `cluster` the very same fit."""
    products = tuple(float(f"{factor * each:.4g}") for each in np.ravel(value))
    return products if isinstance(value, tuple) else products[0]


def spelt(value: Value) -> str:
    """As it is typed on the command line."""
    return ",".join(f"{each:g}" for each in np.ravel(value))


def is_too_many(clusters: int, rows: int) -> bool:
    return rows >= MANY_FROM and 2 * clusters >= rows


def method_type(algorithm: str) -> type[Method]:
    return ALGORITHMS[algorithm].method()


def choose_method(algorithm: str, options: Mapping[str, Any]) -> Method:
    """`options` are those that the user gave. One that does not apply is an error."""
    method = method_type(algorithm)
    applying = {field.name for field in fields(method)}
    if stray := [flag(name) for name in options if name not in applying]:
        raise CannotJudgeError(f"{stray[0]} does not apply to {method.title}")
    return method(**options)


def flag(name: str) -> str:
    return "--no-cluster-all" if name == "cluster_all" else "--" + name.replace("_", "-")
