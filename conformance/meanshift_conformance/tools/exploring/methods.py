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
from .pacing import Show
from .structure import FRAGMENTS, NEARLY_ALL, NO_GAP, Shape

Value = float | tuple[float, ...]  # a count of clusters, a bandwidth, or one for each column

# A search for a bandwidth takes steps of 2^(1/4), to at most 32 times its start and 1/65,536 of it.
WIDER, NARROWER = range(21), range(-1, -65, -1)


class Setting(NamedTuple):
    """What decides how many clusters there are."""

    value: Value
    source: str
    groups: int | None = None  # that a search found


class Grid(NamedTuple):
    """The settings that a search may try, in two runs that lead away from its start."""

    coarser: list[Value]
    finer: list[Value]
    description: str


class Fit(NamedTuple):
    estimator: Estimator
    warnings: list[str]


@dataclass(frozen=True)
class Method(ABC):
    """Its fields are the command-line options that apply to it."""

    title: ClassVar[str]
    estimator_type: ClassVar[type[Estimator]]
    knob: ClassVar[str]  # the option that holds the setting
    center_name: ClassVar[str] = "mode"
    searched_rows: ClassVar[int | None] = None  # the most rows that a search fits

    @abstractmethod
    def setting(self, points: Points, show: Show) -> Setting | None:
        """What the options ask for. `None` leaves it to a search."""

    @abstractmethod
    def grid(self, points: Points, show: Show) -> Grid: ...

    @abstractmethod
    def run(self, points: Points, value: Value, show: Show | None) -> Estimator: ...

    @abstractmethod
    def verify_options(self, estimator: Any) -> dict[str, object]:
        """What `verify` must be told of this fit, beyond the options that the user gave."""

    def doubt(self, shape: Shape) -> str:
        """What is suspect about the clusters of a setting that the user asked for."""
        count, rows = len(shape.sizes), len(shape.joined)
        if shape.flaw == FRAGMENTS and rows >= 10:
            return f"there are {count:,} clusters for {rows:,} rows"
        if count == 1 and self.knob == "bandwidth":
            return "there is a single cluster"
        if count > 1 and shape.sizes[0] >= NEARLY_ALL * rows:
            return f"nearly all rows, {shape.sizes[0]:,} of {rows:,}, are in one cluster"
        if shape.flaw == NO_GAP:
            return "some clusters have no gap between them, so they may be slices of one group"
        return ""

    def check_size(self, rows: int, fits_all: bool) -> None:
        """Refuse work that would take hours."""
        return

    def seeded(self, seed: int) -> Self:
        """With this seed, if it draws anything at random."""
        return self

    @classmethod
    @abstractmethod
    def facts(cls, estimator: Any) -> dict[str, Any]:
        """The fitted model's own figures, for JSON."""

    def fit(self, points: Points, value: Value, show: Show | None) -> Fit:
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
    def estimate(self, points: Points, show: Show) -> Setting | None:
        """By the estimate or the rule that the options name, if they name one."""

    def setting(self, points: Points, show: Show) -> Setting | None:
        if self.bandwidth is not None:
            return Setting(self.bandwidth, "given")
        return self.estimate(points, show)

    def verify_options(self, estimator: Any) -> dict[str, object]:
        return self.facts(estimator) | {"bandwidth": spelt(estimator.bandwidth_)}

    def grid(self, points: Points, show: Show) -> Grid:
        if (start := self.setting(points, show)) is None:
            return own_grid(points)
        wider = [_stepped(start.value, step) for step in WIDER]
        narrower = [_stepped(start.value, step) for step in NARROWER]
        return Grid(wider, narrower, f"in steps of 19%, from {spelt(wider[0])} ({start.source})")


def radius(points: Points) -> float:
    """The rows' median distance to their middle, which no far row can stretch."""
    distances = np.linalg.norm(points - np.median(points, axis=0), axis=1)
    return float(np.median(distances[distances > 0])) if distances.any() else 1.0


def own_grid(points: Points) -> Grid:
    """No value ends in 0, so that none is a round number that a user would think of.

    One that is given back can then be known as the search's own, and be taken in its units.
    """
    start = radius(points)

    def at(step: int) -> Value:
        return float(f"{start * 2 ** (step / 4):.3e}".replace("0e", "1e"))

    description = f"in steps of 19%, from {spelt(at(0))} (half the rows are this near their middle)"
    return Grid(list(map(at, WIDER)), list(map(at, NARROWER)), description)


def _stepped(value: Value, step: int) -> Value:
    """Rounded, so that the printed bandwidth gives `cluster` the very same fit."""
    products = tuple(float(f"{each * 2 ** (step / 4):.4g}") for each in np.ravel(value))
    return products if isinstance(value, tuple) else products[0]


def spelt(value: Value) -> str:
    """As it is typed on the command line, with every digit."""
    return ",".join(repr(each).removesuffix(".0") for each in np.ravel(value).tolist())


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
