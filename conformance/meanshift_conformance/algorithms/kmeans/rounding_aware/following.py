"""Follow a run from its first centres, down every branch that rounding leaves open."""

import itertools
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from meanshift_reference.arrays import Indices, Mask, Points

from .bounds import Bounds, Floats, Range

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
    """Where a run stands after `number` passes, the last of which gave `labels`."""

    centers: Centers
    number: int = 0
    labels: Indices | None = None
    reseeded: bool = False


class Follower:
    """Each method yields what a correct run may do, the likeliest first."""

    def __init__(self, bounds: Bounds) -> None:
        self.bounds, self.rows, self.given = bounds, bounds.rows, bounds.given
        self.sklearn = bounds.profile == "sklearn"
        self.open_order = self.sklearn and self.given.stream is None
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
        seen: set[Hashable] = set()
        stack = [self.next_steps(Step(self.start(start)))]
        while stack:
            step, ended = next(stack[-1], (None, False))
            if step is None:
                stack.pop()
            elif ended:
                yield step
            elif passes is None or step.number < passes:
                labels = np.asarray(step.labels).tobytes() if self.sklearn else None
                key = step.number, step.centers.origins, step.centers.exact.tobytes(), labels
                if key not in seen:
                    seen.add(key)
                    stack.append(self.next_steps(step))

    def path(self, start: Points, passes: int) -> Iterator[Centers]:
        """The likeliest centres before and after each pass, as if nothing stopped the run."""
        yield (centers := self.start(start))
        for _ in range(passes):
            yield (centers := next(self.passes(centers))[1])

    def passes(self, before: Centers) -> Iterator[tuple[Indices, Centers]]:
        """The labels of one pass, and the centres after it."""
        squared = self.squared(before)
        for labels in self.assignments(before, squared):
            rows = np.arange(len(labels))
            own = Range(squared.least[rows, labels], squared.most[rows, labels])
            empty = np.flatnonzero(np.bincount(labels, minlength=len(before.points)) == 0)
            for taken in self.taken(labels, own, len(empty)):
                self.spend()
                yield labels, self.update(before, labels, empty, taken)

    def next_steps(self, step: Step) -> Iterator[tuple[Step, bool]]:
        """Each outcome of one pass, and whether the run ends with it."""
        bounds, before, number = self.bounds, step.centers, step.number + 1
        for labels, after in self.passes(before):
            reseeded = step.reseeded or len(np.unique(labels)) < len(before.points)
            unchanged = self.sklearn and step.labels is not None and (labels == step.labels).all()
            least, most = bounds.shift(before.points, after.points, before.errors + after.errors)
            if unchanged or least <= bounds.tolerance[1]:
                kept = before if bounds.profile == "rustyml" else after
                yield Step(kept, number, labels, reseeded), True
            if not unchanged and most > bounds.tolerance[0]:
                yield Step(after, number, labels, reseeded), number == self.given.max_iter

    def squared(self, centers: Centers) -> Range:
        least, most = self.bounds.squared(self.rows, centers.points, centers.errors)
        for center in np.flatnonzero(centers.exact):
            least[:, center] = most[:, center] = np.square(self.rows - centers.points[center]).sum(
                1
            )
        return Range(least, most)

    def possible(self, centers: Centers, squared: Range) -> Mask:
        """KM-ASSIGN: by row and centre. A centre loses to a lower one that is surely as near."""
        possible: Mask = squared.least <= squared.most.min(axis=1, keepdims=True)
        possible[:, 1:] &= (
            squared.least[:, 1:] < np.minimum.accumulate(squared.most, axis=1)[:, :-1]
        )
        first = {origin: n for n, origin in reversed(list(enumerate(centers.origins)))}
        possible &= [first[origin] == n for n, origin in enumerate(centers.origins)]
        return possible

    def assignments(self, centers: Centers, squared: Range) -> Iterator[Indices]:
        possible = self.possible(centers, squared)
        middles = np.where(possible, squared.least + squared.most, np.inf)
        labels = middles.argmin(axis=1)
        repeats: dict[bytes, list[int]] = {}
        for row in np.flatnonzero(possible.sum(axis=1) > 1).tolist():
            repeats.setdefault(self.rows[row].tobytes(), []).append(row)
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

    def taken(self, labels: Indices, own: Range, count: int) -> Iterator[Sequence[int]]:
        """KM-EMPTY: the rows that the empty clusters take, in the order of their numbers."""
        if count == 0 or (self.sklearn and not own.least.any()):
            yield ()
        if count == 0 or (self.sklearn and not own.most.any()):
            return
        if self.bounds.profile == "rustyml":
            yield from (rows * count for rows in self.farthest(labels, own, 1, ()))
            return
        for rows in self.farthest(labels, own, count, ()):
            yield from itertools.permutations(rows) if self.open_order else [rows]

    def farthest(
        self, labels: Indices, own: Range, count: int, rows: tuple[int, ...]
    ) -> Iterator[tuple[int, ...]]:
        if len(rows) == count:
            yield rows
            return
        least, most = own.least.copy(), own.most.copy()
        least[list(rows)] = most[list(rows)] = -1
        possible = most >= least.max()
        if not self.open_order:
            possible[1:] &= most[1:] > np.maximum.accumulate(least)[:-1]
        distinct: dict[Hashable, int] = {}
        for row in sorted(np.flatnonzero(possible).tolist(), key=lambda row: -most[row]):
            distinct.setdefault((self.rows[row].tobytes(), labels[row]), row)
        for row in distinct.values():
            yield from self.farthest(labels, own, count, (*rows, row))

    def update(
        self, before: Centers, labels: Indices, empty: Indices, taken: Sequence[int]
    ) -> Centers:
        """KM-UPDATE, KM-EMPTY."""
        members = [np.flatnonzero(labels == center) for center in range(len(before.points))]
        for center, row in zip(empty, taken, strict=False):
            if self.sklearn:
                members[labels[row]] = members[labels[row]][members[labels[row]] != row]
            members[center] = np.array([row])
        origins: list[Hashable] = [rows.tobytes() for rows in members]
        for center, row in zip(empty, taken, strict=False):
            origins[center] = tuple(self.rows[row].tolist())
        counts = np.array([len(rows) for rows in members])
        # Taking a row out of a sum leaves the error of the whole sum in a smaller mean.
        summed = np.maximum(np.bincount(labels, minlength=len(members)), 1)
        terms = np.where(counts < summed, summed**2 / np.maximum(counts, 1), counts)
        copied = np.where(counts > 0, np.arange(len(members)), counts.argmax())
        points = np.array([self.bounds.mean(self.rows[members[center]]) for center in copied])
        exact = (before.exact & (summed <= 2))[copied]
        errors = self.bounds.mean_error(terms[copied])
        return Centers(points, errors, exact, tuple(origins[center] for center in copied))

    def inertia(self, end: Step) -> tuple[float, float]:
        least, most = self.squared(end.centers)
        return Range(least.min(axis=1), most.min(axis=1)).total(self.bounds.u)
