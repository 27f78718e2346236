"""Follow a run from its first centres, down every branch that rounding leaves open."""

import hashlib
import itertools
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from meanshift_reference.arrays import Indices, Mask, Points

from ..exact.openness import has_open_empties
from .bounds import FitIntervals, Floats, Range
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


@dataclass(frozen=True)
class Step:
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

    def ends(self, start: Points, passes: int | None = None) -> Iterator[Step]:
        """Every way in which a run may end; with `passes`, only those that make no more."""
        passes = None if passes is None else passes + (not self.choices.counts_stopping_pass)
        seen: set[Hashable] = set()
        stack = [self.next_steps(Step(self.start(start)))]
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
        squared = self.squared(before)
        for labels in self.assignments(before, squared):
            rows = np.arange(len(labels))
            own = Range(squared.least[rows, labels], squared.most[rows, labels])
            totals = np.bincount(labels, self.bounds.masses, len(before.points))
            empty = np.flatnonzero(totals == 0)
            if has_open_empties(self.given, self.choices, len(empty)):
                self.spend()
                self.is_partial = True
                continue
            for taken in Refill(self.bounds, labels, own, before.exact).ways(len(empty)):
                self.spend()
                regrouped = labels.copy()
                if self.choices.empty in ("from-largest", "from-widest"):
                    regrouped[list(taken)] = empty[: len(taken)]
                yield regrouped, self.update(before, labels, empty, taken)

    def next_steps(self, step: Step) -> Iterator[tuple[Step, bool]]:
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
            onward = Step(after, number, labels, reseeded, scored=scored)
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

    def squared(self, centers: Centers) -> Range:
        least, most = self.bounds.squared(self.rows, centers.points, centers.errors)
        for center in np.flatnonzero(centers.exact):
            least[:, center] = most[:, center] = np.square(self.rows - centers.points[center]).sum(
                1
            )
        return Range(least, most)

    def possible(self, centers: Centers, squared: Range) -> Mask:
        """KM-ASSIGN: by row and centre. A centre loses to a tie's winner that is as near."""
        order = slice(None, None, 1 if self.choices.tie == "lowest" else -1)
        least, most, origins = (
            squared.least[:, order],
            squared.most[:, order],
            centers.origins[order],
        )
        possible: Mask = least <= most.min(axis=1, keepdims=True)
        possible[:, 1:] &= least[:, 1:] < np.minimum.accumulate(most, axis=1)[:, :-1]
        first = {origin: n for n, origin in reversed(list(enumerate(origins)))}
        possible &= [first[origin] == n for n, origin in enumerate(origins)]
        return possible[:, order]

    def assignments(self, centers: Centers, squared: Range) -> Iterator[Indices]:
        possible = self.possible(centers, squared)
        middles = np.where(possible, squared.least + squared.most, np.inf)
        labels = middles.argmin(axis=1)
        repeats: dict[Hashable, list[int]] = {}
        for row in np.flatnonzero(possible.sum(axis=1) > 1).tolist():
            repeats.setdefault((self.rows[row].tobytes(), self.bounds.masses[row]), []).append(row)
        # Equal rows are interchangeable. They seldom part, so try those ways last.
        choices = []
        for row, *others in repeats.values():
            options = middles[row].argsort(kind="stable")[: possible[row].sum()].tolist()
            parted = itertools.combinations_with_replacement(options, 1 + len(others))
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

    def inertia(self, end: Step) -> tuple[float, float]:
        least, most = self.squared(end.scored or end.centers)
        if end.scored or self.choices.labels == "final":
            return self.bounds.weighed(Range(least.min(axis=1), most.min(axis=1)))
        own = np.arange(len(least)), np.asarray(end.labels)
        return self.bounds.weighed(Range(least[own], most[own]))
