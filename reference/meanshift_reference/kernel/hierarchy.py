"""KS-HIERARCHY: the modes of each bandwidth climb to those of the next."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .. import parameters
from ..arrays import Distances, Indices, Points, as_points
from .chosen import NOISE
from .estimator import KernelMeanShift, warn_if_unfinished


class Level(NamedTuple):
    bandwidth: float | Distances
    centers: Points
    labels: Indices  # each row's cluster
    parents: Indices  # the cluster of each centre of the level below; on level 0, of each row


@dataclass(frozen=True)
class Hierarchy:
    levels: list[Level]

    def cut(self, level: int) -> Level:
        """The clustering at one level. Level 0 has the smallest bandwidth."""
        parameters.check_integer("level", level, 0)
        if level >= len(self.levels):
            parameters.refuse("level", f"below {len(self.levels)}", level)
        return self.levels[level]


def mode_hierarchy(X: ArrayLike, bandwidths: Iterable[ArrayLike], **params: Any) -> Hierarchy:
    """Nested clusterings of `X`, one for each bandwidth.

    Args:
        X: The data, one point a row.
        bandwidths: Increasing. Each is a number, or one for each column.
        params: Any other parameters of `KernelMeanShift`.
    """
    return grow(KernelMeanShift(**params), X, bandwidths)


def grow(model: KernelMeanShift, X: ArrayLike, bandwidths: Iterable[ArrayLike]) -> Hierarchy:
    if model.bandwidth is not None:
        parameters.refuse("bandwidth", "left out, as `bandwidths` is given", model.bandwidth)
    points = as_points(X)
    seeds, labels, levels = points, np.arange(len(points)), []
    for bandwidth in increasing(model, points, bandwidths):
        rules, frame, scaled = model.prepare(points, bandwidth)
        clustering = rules.fit(scaled, frame.inward(seeds))
        warn_if_unfinished(clustering)
        seeds = frame.outward(clustering.centers)
        labels = np.append(clustering.labels, NOISE)[labels]
        levels.append(Level(bandwidth, seeds, labels, clustering.labels))
    return Hierarchy(levels)


def increasing(
    model: KernelMeanShift, points: Points, bandwidths: Iterable[ArrayLike]
) -> list[float | Distances]:
    given = list(bandwidths) if np.iterable(bandwidths) else []
    chosen = [copy(model).set_params(bandwidth=each).choose_bandwidth(points) for each in given]
    if not chosen or not all(np.all(a <= b) and np.any(a < b) for a, b in pairwise(chosen)):
        parameters.refuse("bandwidths", "a list that increases", bandwidths)
    return chosen
