"""Whether two answers to one input are the same, up to rounding and the numbering of clusters."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..formats.baselines import Outcome
from ..formats.cases import Json, Precision
from ..formats.protocol import RAISED, Answer

Numbers: TypeAlias = NDArray[np.float64]

OUTCOME = "outcome"
# The share of the data's spread by which the rounding of a whole run may move a result.
SHARE = {"float64": 1e-10, "float32": 1e-4}
MOST_SHARE = 1e-4  # however far the data lies from the origin
POINTS = ("centers", "end_points", "moved")
LABELS = ("labels", "predicted")
WHOLE = (*LABELS, "counts", "n_iter", "window", "lost", "input_unchanged")
SUMMARIES = {
    "centers": "the centres differ",
    "labels": "the labels differ",
    "predicted": "the predictions differ",
    "counts": "the counts differ",
    "n_iter": "the number of passes differs",
    "inertia": "the inertia differs",
    "bandwidth": "the bandwidth differs",
    "end_points": "the ends of the climbs differ",
    "input_unchanged": "only one of them changes the caller's data",
}


@dataclass(frozen=True)
class Difference:
    """`summary` holds no values, so that like differences can be grouped. `where` has them."""

    output: str
    summary: str
    where: str = ""

    def __str__(self) -> str:
        return f"{self.summary}: {self.where}" if self.where else self.summary


def difference(
    given: Json,
    one: Answer | Json,
    other: Answer | Json,
    precision: Precision = "float64",
    *,
    bounds: Mapping[str, Any] | None = None,
    numbered: bool = False,
) -> Difference | None:
    """The first of the `differences`, or `None` if the two are the same."""
    return next(differences(given, one, other, precision, bounds=bounds, numbered=numbered), None)


def differences(
    given: Json,
    one: Answer | Json,
    other: Answer | Json,
    precision: Precision = "float64",
    *,
    bounds: Mapping[str, Any] | None = None,
    numbered: bool = False,
) -> Iterator[Difference]:
    """One for each output in which two answers to `given`, or their outputs, differ.

    An output that only one of them has is left out. Two refusals are the same, whatever they say.
    `bounds` replaces, for the outputs that it names, the absolute bound that rounding sets. With
    `numbered`, the clusters must also come in the same order.
    """
    first, second = (Answer(side) if isinstance(side, dict) else side for side in (one, other))
    if outcome(first) != outcome(second):
        yield Difference(OUTCOME, f"one {outcome(first)}, and the other {outcome(second)}")
    elif first.output and second.output and first.output != second.output:
        with np.errstate(all="ignore"):
            rounding = Rounding.of(given, precision)
            found = _Pair(first.output, second.output, rounding, bounds or {}, numbered).compare()
        yield from found


def summary_of(output: str) -> str:
    return SUMMARIES.get(output, f"the output `{output}` differs")


def outcome(answer: Answer) -> Outcome:
    """What a backend does with a request, as a verb."""
    if answer.error == "internal":
        return "hangs" if answer.timed_out else "raises" if answer.cause == RAISED else "crashes"
    if answer.error == "unsupported":
        return "declines"
    return "refuses" if answer.refused else "answers"


@dataclass(frozen=True)
class Rounding:
    """How far rounding alone may move the results of one input.

    `lengths` has a bound for each column. A sum of many values also loses some of their last
    places, which is the share `of_size` of their distance from the origin.
    """

    share: float
    of_size: float
    lengths: Numbers
    size: float
    mass: float

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, given: Json, precision: Precision) -> "Rounding":
        precision = "float32" if given.get("dtype") == "float32" else precision
        rows = numbers(given.get("X"))
        if rows is None or rows.ndim != 2 or not rows.size:
            rows = np.zeros((1, 1))
        rows = np.where(np.isfinite(rows), rows, 0)
        of_size = float(np.finfo(precision).eps) * (64 + 8 * math.sqrt(len(rows)))
        sizes, half_spreads = np.abs(rows).max(axis=0), np.ptp(rows / 2, axis=0)
        # A squared distance that is taken as |a|^2 - 2ab + |b|^2 loses more, far from the origin.
        far = np.nan_to_num(np.finfo(precision).eps * (2 * sizes / half_spreads.max()) ** 2)
        share = max(SHARE[precision], min(float(far.sum()), MOST_SHARE))
        lengths = 2 * share * half_spreads + of_size * sizes
        weights = numbers(given.get("sample_weight"))
        mass = len(rows) if weights is None else np.abs(weights).sum()
        return cls(share, of_size, lengths, float(np.hypot.reduce(sizes)), float(mass))

    def bound(self, name: str, values: Numbers) -> Any:
        """On each of these values of one output."""
        sizes = np.where(np.isfinite(values), np.abs(values), 0)
        if name in WHOLE:
            return 0.0
        if name in POINTS and values.shape[-1:] == self.lengths.shape:
            return np.maximum(self.lengths, self.of_size * sizes)
        relative = self.share * sizes.max(initial=0)
        if name == "inertia":  # of the distances, and then of their squares
            moved = 2 * np.sqrt(sizes) * math.sqrt(self.mass) * np.hypot.reduce(self.lengths)
            return relative + moved + self.of_size * self.mass * self.size * self.size
        if name == "bandwidth":
            return relative + self.lengths.max()
        return relative


def numbers(value: Any) -> Numbers | None:
    """`None` for what is no number or regular table of them."""
    try:
        return None if value is None else np.asarray(value, np.float64)
    except (TypeError, ValueError, OverflowError):
        return None


def partition(labels: Numbers) -> Numbers:
    """The labels, numbered in the order in which they first occur. Negative ones stay."""
    _, first, inverse = np.unique(labels.ravel(), return_index=True, return_inverse=True)
    ranks = np.argsort(np.argsort(first))[inverse].reshape(labels.shape)
    return np.where(labels < 0, labels, ranks)


@dataclass
class _Pair:
    one: Json
    other: Json
    rounding: Rounding
    bounds: Mapping[str, Any]
    numbered: bool
    # Once the centres are found to be the same: each one's place among the other answer's.
    places: NDArray[np.intp] | None = None

    def compare(self) -> list[Difference]:
        names = sorted(self.one, key=lambda name: (name != "centers", name not in LABELS))
        shared = (name for name in names if None not in (self.one[name], self.other.get(name)))
        return [found for name in shared if (found := self.output(name))]

    def output(self, name: str) -> Difference | None:
        summary = summary_of(name)
        if name == "levels":
            return self.levels(summary)
        ours, theirs = numbers(self.one[name]), numbers(self.other[name])
        if ours is None or theirs is None:
            return None if self.one[name] == self.other[name] else Difference(name, summary)
        if ours.shape != theirs.shape:
            if name == "centers" and ours.ndim and theirs.ndim and len(ours) != len(theirs):
                counts = f"{len(ours)} against {len(theirs)}"
                return Difference(name, "the number of clusters differs", counts)
            return Difference(name, summary, f"shape {ours.shape} against {theirs.shape}")
        if self.numbered or not ours.size:
            where = _first_apart(ours, theirs, self.bound(name, ours))
        elif name == "centers" and ours.ndim == 2:
            where = self.centers(ours, theirs)
        elif name in LABELS:
            where = self.labels(ours, theirs)
        elif name in ("counts", "colors") and ours.ndim:
            where = self.by_cluster(name, ours, theirs)
        else:
            where = _first_apart(ours, theirs, self.bound(name, ours))
        if where and np.isfinite(ours).all() != np.isfinite(theirs).all():
            summary += ", and only one answer is finite"
        return Difference(name, summary, where) if where else None

    def bound(self, name: str, values: Numbers) -> Any:
        stated = self.bounds.get(name)
        return self.rounding.bound(name, values) if stated is None else np.asarray(stated, float)

    def levels(self, summary: str) -> Difference | None:
        ours, theirs = self.one["levels"], self.other["levels"]
        are_tables = isinstance(ours, list) and isinstance(theirs, list)
        if not (are_tables and all(isinstance(level, dict) for level in (*ours, *theirs))):
            return None if ours == theirs else Difference("levels", summary)
        if len(ours) != len(theirs):
            return Difference("levels", summary, f"{len(ours)} against {len(theirs)}")
        for number, (one, other) in enumerate(zip(ours, theirs, strict=True)):
            if found := replace(self, one=one, other=other, places=None).compare():
                return Difference("levels", found[0].summary, f"level {number}, {found[0].where}")
        return None

    def centers(self, ours: Numbers, theirs: Numbers) -> str:
        """Pair each centre with one of the other answer's."""
        bound = np.broadcast_to(self.bound("centers", ours), ours.shape)
        places, free = np.arange(len(ours)), np.asarray(_apart(ours, theirs, bound).any(axis=1))
        for number in np.flatnonzero(free):
            left = np.flatnonzero(free)
            near = left[~_apart(ours[number], theirs[left], bound[number]).any(axis=1)]
            gaps = np.abs(theirs - ours[number]).max(axis=1)
            choices = near if len(near) else left
            places[number] = choices[np.nan_to_num(gaps[choices], nan=np.inf).argmin()]
            if not len(near):
                return _first_apart(ours[number], theirs[places[number]], bound[number], "column")
            free[places[number]] = False
        self.places = places
        return ""

    def labels(self, ours: Numbers, theirs: Numbers) -> str:
        """With the same centres, a row must go to the same one. Else the same rows must share."""
        apart: Any
        if self.places is None:
            apart = np.array(partition(ours) != partition(theirs), bool)
        else:
            # Centres that coincide are one place, so either number will do.
            centers = np.asarray(self.one["centers"], float)
            own = np.isin(ours, self.places) & np.isin(theirs, self.places)
            first = centers[ours[own].astype(int)]
            second = centers[np.argsort(self.places)[theirs[own].astype(int)]]
            apart = np.array(ours != theirs, bool)
            apart[own] = _apart(first, second, np.max(self.bound("centers", centers))).any(axis=1)
        if not apart.any():
            return ""
        return f"{apart.sum()} of {apart.size}, the first at row {apart.argmax()}"

    def by_cluster(self, name: str, ours: Numbers, theirs: Numbers) -> str:
        if self.places is not None and len(self.places) == len(theirs):
            theirs = theirs[self.places]
        else:
            ours, theirs = np.sort(ours, axis=0), np.sort(theirs, axis=0)
        return _first_apart(ours, theirs, self.bound(name, ours))


def _apart(ours: Numbers, theirs: Numbers, bound: Any) -> NDArray[np.bool_]:
    same = (ours == theirs) | (np.isnan(ours) & np.isnan(theirs)) | (abs(ours - theirs) <= bound)
    return np.asarray(~same)


def _first_apart(ours: Numbers, theirs: Numbers, bound: Any, word: str = "place") -> str:
    apart = _apart(ours, theirs, bound)
    if not apart.any():
        return ""
    at = int(apart.argmax())
    values = f"{ours.flat[at]:.12g} against {theirs.flat[at]:.12g}"
    return f"{values}, in {word} {at}" if apart.size > 1 else values
