"""Which summits are one mode. Every length here is in bandwidths."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Distances, Indices, Points
from .density import Density
from .kernels import Gaussian

TIE = 1e-9
CLOSE = 2.0**-7
LEVEL = 1e-6
PLATEAU_REACH = 2.0
WAYPOINTS = np.arange(1, 8) / 8
SIDEWAYS_MOVES = 4


@dataclass(frozen=True)
class Merging(Density):
    def rank(self, points: Points, summits: Points) -> Indices:
        """KS-RANK: highest first. Summits are in seed order, which settles a tie."""
        heights = self.log_heights(points, summits)
        order = np.argsort(-heights, kind="stable")
        steps_down = heights[order][1:] < heights[order][:-1] - TIE
        return order[np.lexsort((order, np.append(0, steps_down.cumsum())))]

    def merge_radius(self) -> float:
        """KS-MERGE: a window with an edge leaves many small summits on one hill."""
        if self.is_smooth():
            return CLOSE
        return min(self.radius(), 0.5) if isinstance(self.kernel, Gaussian) else self.radius()

    def merge(self, ranked: Points) -> Indices:
        """KS-MERGE: each summit's leader, which is the first kept one within the radius."""
        around, radius = self.search(ranked), self.merge_radius()
        leaders = np.full(len(ranked), -1)
        for summit in range(len(ranked)):
            if leaders[summit] < 0:
                others, squared = around(summit, radius)
                leaders[others[(squared <= radius * radius) & (leaders[others] < 0)]] = summit
        return leaders

    def join_plateaus(self, points: Points, kept: Points) -> Indices:
        """KS-PLATEAU: for each kept summit, the first that a chain of level paths links it to."""
        leaders = np.arange(len(kept))
        if not isinstance(self.kernel, Gaussian):
            return leaders
        around, heights = self.search(kept), self.log_heights(points, kept)
        for summit in range(len(kept)):
            others, squared = around(summit, PLATEAU_REACH)
            others = others[(squared <= PLATEAU_REACH**2) & (leaders[others] != leaders[summit])]
            others = others[np.abs(heights[others] - heights[summit]) <= LEVEL]
            if len(others):
                level = self.unevenness(points, kept[summit], kept[others]) <= LEVEL
                linked = leaders[np.append(others[level], summit)]
                leaders[np.isin(leaders, linked)] = linked.min()
        return leaders

    def unevenness(self, points: Points, start: Distances, ends: Points) -> Distances:
        """KS-PLATEAU: how much the height varies on the way from `start` to each end."""
        spans = (ends - start).repeat(len(WAYPOINTS), axis=0)
        waypoints = start + np.tile(WAYPOINTS, len(ends))[:, None] * spans
        along = spans / np.linalg.norm(spans, axis=1, keepdims=True)
        for _ in range(SIDEWAYS_MOVES):  # onto the ridge, which may be curved
            shifts = self.move(points, waypoints)[0] - waypoints
            waypoints += shifts - along * (shifts * along).sum(axis=1, keepdims=True)
        path = self.log_heights(points, waypoints).reshape(len(ends), -1)
        tops = self.log_heights(points, np.vstack([start, ends]))
        heights = np.column_stack([path, tops[1:], np.full(len(ends), tops[0])])
        return np.asarray(np.ptp(heights, axis=1))

    def centers(self, kept: Points, clusters: Indices) -> Points:
        """KS-PLATEAU: a cluster's one kept summit, or of several the nearest to their mean."""
        _, firsts, sizes = np.unique(clusters, return_index=True, return_counts=True)
        centers = kept[firsts]
        for cluster in np.flatnonzero(sizes > 1):
            members = kept[clusters == cluster]
            distances = np.linalg.norm(members - members.mean(axis=0), axis=1)
            centers[cluster] = members[(distances <= distances.min() + CLOSE).argmax()]
        return centers
