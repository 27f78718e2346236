"""MS-LABEL, MS-NOISE and MS-PREDICT: every label is one that rounding allows."""

from dataclasses import dataclass

import numpy as np

from meanshift_reference.arrays import Indices, Mask, Points

from ....formats.verdicts import Comparison
from ....judging.comparing import LABELS, rows_text
from ....judging.rounding import Bounds, Length, Means, squares
from . import geometry
from .centers import Kept
from .setting import FitSetting

NOISE = -1
MOST_LISTED = 100_000  # pairs of a row and a centre that are tried, to show the expected labels


@dataclass(frozen=True)
class Fates:
    """How the rows' own climbs may end: row `row[i]` at `modes[i]`, or with no mode.

    A `dropped` row may run out of moves, and a `lone` one may never start.
    """

    setting: FitSetting
    row: Indices
    modes: Means
    dropped: Mask
    lone: Mask

    def allow(self, centers: Means, labels: Indices, is_nearest: Mask) -> Mask:
        """Whether each label, taken for a centre's number, is one that the row may have."""
        allowed = is_nearest & self.dropped
        if not self.setting.labels_by_climb:
            allowed[self.row] = is_nearest[self.row]
            return allowed
        own = centers[labels[self.row]]
        near, _ = self.setting.merges(squares(self.modes.at - own.at), self.modes.e + own.e)
        allowed[self.row[near]] = True
        return allowed


@dataclass(frozen=True)
class Labeller:
    """With `ordered`, an exact tie goes to the lower number. `noise` is h, if there is noise."""

    rows: Points
    bounds: Bounds
    noise: Length | None
    ordered: bool
    name: str = "labels"
    fates: Fates | None = None

    def judge(self, kept: Kept, labels: list[int]) -> Comparison:
        """Hold the labels to the modes themselves, so that few digits in a centre excuse none."""
        count = int(kept.center[-1]) + 1
        got = np.array([label if NOISE <= label < count else count for label in labels])
        starts = np.flatnonzero(np.diff(kept.center, prepend=-1))
        centers, hull = kept.modes[starts], _hull(kept.modes, starts)
        wrong = np.flatnonzero(~self.allows(centers, got))
        if len(wrong) and len(kept.modes) > count:
            unsure, wrong = wrong, np.flatnonzero(~self.allows(hull, got))
            if len(wrong) == 0 and (hull.e > 4 * np.maximum.reduceat(kept.modes.e, starts)).any():
                summary = "the centres have too few digits to tell which modes they are"
                return Comparison(LABELS, "inconclusive", summary=summary, where=rows_text(unsure))
        if len(wrong) == 0:
            return Comparison(LABELS, "pass")
        plain = self.plain(centers)
        about_noise = any(NOISE in (got[row], plain[row]) for row in wrong)
        predicting = self.name == "predicted"
        where = f"row {wrong[0]} has {labels[wrong[0]]}, where {plain[wrong[0]]} is due"
        return Comparison(
            LABELS,
            "fail",
            "MS-PREDICT" if predicting else "MS-NOISE" if about_noise else "MS-LABEL",
            "the predicted labels differ" if predicting else "the labels differ",
            {self.name: plain.tolist()} if self._is_only(hull) else None,
            {self.name: labels},
            f"{where}; wrong are {rows_text(wrong)}" if len(wrong) > 1 else where,
        )

    def plain(self, centers: Means) -> Indices:
        labels, squared = geometry.nearest(centers.at, self.rows)
        noise = squared > (self.noise.value**2 if self.noise else np.inf)
        if self.fates:
            noise |= self.fates.lone
            if self.fates.setting.labels_by_climb:
                labels[self.fates.row], _ = geometry.nearest(centers.at, self.fates.modes.at)
        return np.where(noise, NOISE, labels)

    def allows(self, centers: Means, labels: Indices) -> Mask:
        nearest, least = geometry.nearest(centers.at, self.rows)
        named = (labels >= 0) & (labels < len(centers))
        own = np.where(named, labels, nearest)
        squared = np.where(own == nearest, least, squares(self.rows - centers.at[own]))
        e = centers.e
        if not self.bounds.short.all():  # rows to predict need not be as short as the data
            e = np.maximum(e, self.bounds.rows(self.rows[:1]).e)
        errors = self.bounds.square_error(squared, e[own])
        allowed = named & (squared - errors <= least + self.bounds.square_error(least, e[nearest]))
        if self.ordered:
            exact = (e[own] + e[nearest] == 0) & self.bounds.squares_are_exact(squared)
            allowed &= ~(exact & (squared == least) & (own > nearest))
        may_be_noise = np.zeros(len(labels), bool)
        if self.fates:
            allowed, may_be_noise = named & self.fates.allow(centers, own, allowed), self.fates.lone
            if self.fates.setting.labels_by_climb:
                squared, own = least, nearest
        if self.noise:
            near, far = self.bounds.sides(squared, self.noise, e[own])
            allowed, may_be_noise = allowed & near, may_be_noise | far
        return np.where(labels == NOISE, may_be_noise, allowed)

    def _is_only(self, centers: Means) -> bool:
        if len(self.rows) * len(centers) > MOST_LISTED or len(centers) > 100:
            return False
        each = (np.full(len(self.rows), label) for label in range(NOISE, len(centers)))
        return sum(int(self.allows(centers, labels).sum()) for labels in each) == len(self.rows)


def _hull(modes: Means, starts: Indices) -> Means:
    """For each centre, a position whose error takes in every mode that it may be."""
    first = modes[starts]
    spread = np.abs(modes.at - first.at.repeat(np.diff(starts, append=len(modes)), axis=0))
    return Means(first.at, first.size, np.maximum.reduceat(spread + modes.error, starts))
