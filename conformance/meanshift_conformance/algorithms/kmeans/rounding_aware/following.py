"""Follow a run from its first centres, down every branch that rounding leaves open."""

import hashlib
import itertools
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from meanshift_reference.arrays import Indices, Mask, Points

from ..exact.openness import has_open_empties
from .bounds import FitIntervals, Floats, Range, blocks
from .empties import Refill, Taken

MOST_STEPS = 1500
MOST_WORK = 3 * 10**8  # rows times centres times columns, over all steps


class OverBudgetError(Exception):
    """There are too many branches to follow."""


@dataclass(frozen=True)
class Centers:
    """`errors` is by centre and column. Centres of one origin are equal to the last bit."""

    points: Points
    errors: Floats
    exact: Mask
    origins: tuple[Hashable, ...]

    @cached_property
    def origin_numbers(self) -> Indices:
        numbers: dict[Hashable, int] = {}
        return np.array([numbers.setdefault(origin, len(numbers)) for origin in self.origins])


@dataclass(frozen=True)
class RunState:
    """Where a run stands after `number` passes, the last of which gave `labels`.

    At an end, `counts` has each `n_iter` that the run may report. `scored` has the centres
    that the last pass began with, if the inertia is that pass's.
    """

    centers: Centers
    number: int = 0
    labels: Indices | None = None
    reseeded: bool = False
    counts: range = range(0)
    scored: Centers | None = None


class Follower:
    """Each method yields what a correct run may do, the likeliest first.

    A branch that meets a random or private choice is dropped, and sets `is_partial`.
    """

    def __init__(self, bounds: FitIntervals) -> None:
        self.bounds, self.rows, self.given = bounds, bounds.rows, bounds.given
        self.choices, self.is_partial = bounds.choices, False
        self.steps_left = min(MOST_STEPS, MOST_WORK // (self.rows.size * self.given.n_clusters))

    def spend(self) -> None:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise OverBudgetError

    def start(self, points: Points) -> Centers:
        errors = self.bounds.mean_error(np.ones(len(points)))
        origins = tuple(tuple(point) for point in points.tolist())
        return Centers(points, errors, np.full(len(points), self.bounds.exact), origins)

    def ends(self, start: Points, passes: int | None = None) -> Iterator[RunState]:
        """Every way in which a run may end; with `passes`, only those that make no more."""
        passes = None if passes is None else passes + (not self.choices.counts_stopping_pass)
        seen: set[Hashable] = set()
        stack = [self.next_steps(RunState(self.start(start)))]
        while stack:
            step, ended = next(stack[-1], (None, False))
            if step is None:
                stack.pop()
            elif ended:
                yield step
            elif passes is None or step.number < passes:
                labels = np.asarray(step.labels).tobytes() if self.choices.stops_on_labels else None
                key = step.number, step.centers.origins, step.centers.exact.tobytes(), labels
                if key not in seen:
                    seen.add(key)
                    stack.append(self.next_steps(step))

    def path(self, start: Points, passes: int) -> Iterator[Centers]:
        """The likeliest centres before and after each pass, as if nothing stopped the run."""
        yield (centers := self.start(start))
        for _ in range(passes):
            yield (centers := next(self.passes(centers), (None, centers))[1])

    def passes(self, before: Centers) -> Iterator[tuple[Indices, Centers]]:
        """The labels of one pass, and the centres after it."""
        for labels in self.assignments(before):
            totals = np.bincount(labels, self.bounds.masses, len(before.points))
            empty = np.flatnonzero(totals == 0)
            if has_open_empties(self.given, self.choices, len(empty)):
                self.spend()
                self.is_partial = True
                continue
            ways: Iterable[Taken] = [()]
            if len(empty):
                own = self.to_labelled(before, labels)
                ways = Refill(self.bounds, labels, own, before.exact).ways(len(empty))
            for taken in ways:
                self.spend()
                regrouped = labels.copy()
                if self.choices.empty in ("from-largest", "from-widest"):
                    regrouped[list(taken)] = empty[: len(taken)]
                yield regrouped, self.update(before, labels, empty, taken)

    def next_steps(self, step: RunState) -> Iterator[tuple[RunState, bool]]:
        """Each outcome of one pass, and whether the run ends with it."""
        bounds, choices, before, number = self.bounds, self.choices, step.centers, step.number + 1
        for labels, after in self.passes(before):
            reseeded = step.reseeded or len(np.unique(labels)) < len(before.points)
            unchanged = step.labels is not None and (labels == step.labels)[bounds.present].all()
            least, most = bounds.shift(before.points, after.points, before.errors + after.errors)
            surely = (choices.stops_on_labels and unchanged) or most <= bounds.tolerance[0]
            # If nothing has changed, each later pass may be this one again.
            is_steady = not surely and unchanged and before.origins == after.origins
            latest = bounds.limit if is_steady else number
            scored = before if choices.inertia == "last-pass" else None
            onward = RunState(after, number, labels, reseeded, scored=scored)
            if surely or least <= bounds.tolerance[1]:
                kept = before if choices.last_update == "discarded" else after
                extra = int(choices.counts_stopping_pass)
                yield (
                    replace(onward, centers=kept, counts=range(number - 1 + extra, latest + extra)),
                    True,
                )
            if not surely and latest == bounds.limit:
                yield replace(onward, counts=range(latest, latest + 1)), True
            if not surely and number < bounds.limit and not (is_steady and self.is_clear(after)):
                yield onward, False

    def is_clear(self, centers: Centers) -> bool:
        """Whether a pass from these centres can go only one way."""
        return len(list(itertools.islice(self.passes(centers), 2))) == 1

    def squared(self, centers: Centers) -> Iterator[tuple[slice, Range]]:
        """By row and centre, for one block of rows after another."""
        for block in blocks(len(self.rows), len(centers.points)):
            rows = self.rows[block]
            least, most = self.bounds.squared(rows, centers.points, centers.errors)
            if centers.exact.any():
                exact = cdist(rows, centers.points[centers.exact], "sqeuclidean")
                least[:, centers.exact] = most[:, centers.exact] = exact
            yield block, Range(least, most)

    def to_nearest(self, centers: Centers) -> Range:
        parts = [np.min(squared, axis=2) for _, squared in self.squared(centers)]
        return Range(*np.hstack(parts))

    def to_labelled(self, centers: Centers, labels: Indices) -> Range:
        parts = [
            np.array(squared)[:, np.arange(len(squared.least)), labels[block]]
            for block, squared in self.squared(centers)
        ]
        return Range(*np.hstack(parts))

    def possible(self, centers: Centers, squared: Range) -> Mask:
        """KM-ASSIGN: by row and centre. A centre loses to a tie's winner that is as near."""
        order = slice(None, None, 1 if self.choices.tie == "lowest" else -1)
        least, most = squared.least[:, order], squared.most[:, order]
        possible: Mask = least <= most.min(axis=1, keepdims=True)
        possible[:, 1:] &= least[:, 1:] < np.minimum.accumulate(most, axis=1)[:, :-1]
        numbers = centers.origin_numbers[order]
        is_first = np.zeros(len(numbers), bool)
        is_first[np.unique(numbers, return_index=True)[1]] = True
        possible &= is_first
        return possible[:, order]

    def options(self, centers: Centers) -> tuple[Indices, dict[int, list[int]]]:
        """Each row's likeliest label, and all the possible ones of each row that has several."""
        labels, several = np.zeros(len(self.rows), np.intp), {}
        for block, squared in self.squared(centers):
            possible = self.possible(centers, squared)
            middles = np.where(possible, squared.least + squared.most, np.inf)
            labels[block], counts = middles.argmin(axis=1), possible.sum(axis=1)
            for row in np.flatnonzero(counts > 1).tolist():
                ranked = middles[row].argsort(kind="stable")
                several[block.start + row] = ranked[: counts[row]].tolist()
        return labels, several

    def assignments(self, centers: Centers) -> Iterator[Indices]:
        labels, several = self.options(centers)
        repeats: dict[Hashable, list[int]] = {}
        for row in several:
            repeats.setdefault((self.rows[row].tobytes(), self.bounds.masses[row]), []).append(row)
        # Equal rows are interchangeable. They seldom part, so try those ways last.
        choices = []
        for row, *others in repeats.values():
            parted = itertools.combinations_with_replacement(several[row], 1 + len(others))
            ways = list(itertools.islice(parted, MOST_STEPS + 1))
            choices.append(sorted(ways, key=lambda way: way[0] != way[-1]))
        undecided = list(itertools.chain(*repeats.values()))
        for choice in itertools.product(*choices):
            labels[undecided] = list(itertools.chain(*choice))
            yield labels.copy()

    def update(self, before: Centers, labels: Indices, empty: Indices, taken: Taken) -> Centers:
        """KM-UPDATE, KM-EMPTY."""
        bounds, rule, clusters = self.bounds, self.choices.empty, len(before.points)
        summed = np.where(bounds.masses > 0, labels, -1)
        kept = summed.copy()
        if rule not in ("farthest", "same-farthest"):
            kept[list(taken)] = -1
        points, errors, exact = before.points.copy(), before.errors.copy(), before.exact.copy()
        origins, sizes = list(before.origins), np.zeros(clusters)
        for center in np.unique(kept[kept >= 0]):
            rows, whole = np.flatnonzero(kept == center), bounds.masses[summed == center]
            points[center], origins[center] = bounds.mean(rows), rows.tobytes()
            sizes[center] = bounds.masses[rows].sum()
            # Taking a row out of a sum leaves the error of the whole sum in a smaller mean.
            errors[center] = bounds.mean_error(len(whole) * whole.sum() / sizes[center])
            exact[center] &= len(whole) <= 2
            if self.choices.counts_old_center:
                mass, history = sizes[center], repr((before.origins[center], origins[center]))
                points[center] = (mass * points[center] + before.points[center]) / (mass + 1)
                errors[center] = bounds.mean_error(len(rows) + 2)
                errors[center] += before.errors[center] / (mass + 1)
                origins[center], exact[center] = hashlib.sha256(history.encode()).digest(), False
        for center, row in zip(empty, taken, strict=False):
            points[center], origins[center] = self.rows[row], tuple(self.rows[row].tolist())
            errors[center], sizes[center] = bounds.mean_error(1), bounds.masses[row]
        copied = np.arange(clusters)
        if rule == "farthest-leaves":
            copied[sizes == 0] = sizes.argmax()
        return Centers(
            points[copied], errors[copied], exact[copied], tuple(origins[n] for n in copied)
        )

    def inertia(self, end: RunState) -> tuple[float, float]:
        if end.scored or self.choices.labels == "final":
            return self.bounds.weighed(self.to_nearest(end.scored or end.centers))
        return self.bounds.weighed(self.to_labelled(end.centers, np.asarray(end.labels)))
