"""What the answer of every correct run satisfies, whatever it started from."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from meanshift_reference.arrays import Points

from ....formats.verdicts import Comparison
from ....judging.comparing import CENTERS, ITERATIONS, LABELS, rows_text
from ....judging.operations import Question
from ..messages import KMeansInput, KMeansOutput
from .bounds import Bounds, Floats, Range

INERTIA = "inertia"
ARITHMETIC = ("KM-RANGE", "KM-TYPES")


def check_centers(question: Question[KMeansInput], output: KMeansOutput) -> Comparison | None:
    """The failure of an answer that nothing more can be asked of."""
    if len(output.centers) != question.input.n_clusters:
        clause = question.blame("KM-EMPTY", "KM-PARAMS", "KM-INPUT", "KM-SEEDING")
        summary = "the number of centres is not n_clusters"
    elif not np.isfinite(output.centers).all():
        clause, summary = question.blame("KM-EMPTY", *ARITHMETIC), "a centre is not finite"
    else:
        return None
    return Comparison(CENTERS, "fail", clause, summary, got={"centers": output.centers})


class Invariants:
    def __init__(
        self, question: Question[KMeansInput], bounds: Bounds, output: KMeansOutput
    ) -> None:
        self.question, self.given, self.bounds = question, question.input, bounds
        self.output, self.centers = output, np.array(output.centers)
        self.labels = np.array(output.labels)
        # Code that centres the data labels by centres that differ a little from the stored ones.
        self.errors = bounds.mean_error(np.ones(len(self.centers))) + bounds.printed

    def check(self) -> Iterator[Comparison]:
        """Stops at a failure that the later checks would only repeat."""
        for found in self.inside_data, self.nearest_labels:
            yield (comparison := found())
            if comparison.is_broken:
                return
        yield self.inertia()
        yield self.n_iter()
        yield self.settled()
        if self.given.predict is not None:
            yield self.nearest_predicted()

    @cached_property
    def squared(self) -> Range:
        return self.squared_from(self.bounds.rows)

    def squared_from(self, rows: Points) -> Range:
        return self.bounds.squared(rows, self.centers, self.errors)

    def inside_data(self) -> Comparison:
        """Every centre is a row or a mean of rows, unless `rustyml` kept the given ones."""
        bounds = self.bounds
        rows = bounds.known if bounds.profile == "rustyml" else bounds.rows
        error = bounds.mean_error(len(rows)) + bounds.printed
        outside = (self.centers < rows.min(0) - error) | (self.centers > rows.max(0) + error)
        if not outside.any():
            return Comparison(CENTERS, "pass")
        used = len(set(self.output.labels)) == len(self.centers)
        clause = self.question.blame("KM-UPDATE" if used else "KM-EMPTY", "KM-EMPTY", *ARITHMETIC)
        return self.bad_centre(clause, "a centre lies outside the data", outside.any(1).argmax())

    def nearest_labels(self) -> Comparison:
        clause = self.question.blame("KM-FINISH", "KM-ASSIGN", *ARITHMETIC)
        return self.nearest("labels", self.output.labels, self.squared, clause)

    def nearest_predicted(self) -> Comparison:
        rows = self.bounds.arithmetic.table(self.given.predict or [], self.given.dtype)
        clause = self.question.blame("KM-PREDICT", *ARITHMETIC)
        return self.nearest(
            "predicted", self.output.predicted or [], self.squared_from(rows), clause
        )

    def nearest(self, name: str, labels: list[int], squared: Range, clause: str) -> Comparison:
        possible = squared.least <= squared.most.min(axis=1, keepdims=True)
        named = np.array(labels)[:, None] == np.arange(len(self.centers))
        wrong = np.flatnonzero(~(possible & named).any(axis=1))
        if len(wrong) == 0:
            return Comparison(LABELS, "pass")
        summary = f"a {'predicted ' * (name == 'predicted')}label is not the nearest centre"
        expected = {name: squared.most.argmin(axis=1).tolist()}
        got = {"centers": self.output.centers, name: labels}
        return Comparison(LABELS, "fail", clause, summary, expected, got, rows_text(wrong))

    def own_inertia(self) -> float:
        return float(np.square(self.bounds.rows - self.centers[self.labels]).sum())

    def inertia(self) -> Comparison:
        if self.output.inertia is None:
            return Comparison(INERTIA, "unsupported", summary="no `inertia` in the answer")
        own = np.arange(len(self.labels)), self.labels
        least, most = Range(self.squared.least[own], self.squared.most[own]).total(self.bounds.u)
        # The identity may give a negative square, and not all code clamps it.
        least -= len(self.labels) * self.bounds.shared.identity_loss
        if least <= self.output.inertia <= most:
            return Comparison(INERTIA, "pass")
        clause = self.question.blame("KM-INERTIA", "KM-FINISH", *ARITHMETIC)
        summary = "the inertia is not that of the centres and labels"
        shown = {"inertia": self.own_inertia()}, {"inertia": self.output.inertia}
        return Comparison(INERTIA, "fail", clause, summary, *shown)

    def n_iter(self) -> Comparison:
        n_iter = self.output.n_iter
        if n_iter is None:
            return Comparison(ITERATIONS, "unsupported", summary="no `n_iter` in the answer")
        if 1 <= n_iter <= self.given.max_iter:
            return Comparison(ITERATIONS, "pass")
        clause = "KM-LIMIT" if n_iter > 0 else "KM-ITERATIONS"
        summary = "n_iter is not from 1 to max_iter"
        return Comparison(ITERATIONS, "fail", clause, summary, got={"n_iter": n_iter})

    def settled(self) -> Comparison:
        """A run that did not run out is as near to a fixed point as the stop rule demands."""
        n_iter = self.output.n_iter
        stopped = n_iter is not None and n_iter < self.given.max_iter
        if not (stopped or self.question.expected.get("settles")):
            return Comparison(CENTERS, "pass")
        rustyml = self.bounds.profile == "rustyml"
        center = self.still_moving() if rustyml else self.no_recent_mean()
        if center is None:
            return Comparison(CENTERS, "pass")
        if self.bounds.profile == "sklearn" and (self.squared.least == 0).any():
            # Unchanged labels stop a run even while an empty cluster jumps to a row.
            return Comparison(CENTERS, "inconclusive", summary="a centre may have been reseeded")
        clause = self.question.blame("KM-STOP", "KM-UPDATE", "KM-TOL", "KM-FINISH", *ARITHMETIC)
        summary = "a centre is farther from its rows' mean than the stop rule allows"
        return self.bad_centre(clause, summary, center)

    def still_moving(self) -> int | None:
        """The discarded update can be made again. Gives the centre that it moves most."""
        bounds, (used, counts) = self.bounds, np.unique(self.labels, return_counts=True)
        means = np.array([bounds.mean(bounds.rows[self.labels == center]) for center in used])
        errors = bounds.mean_error(counts) + self.errors[used]
        if bounds.shift(self.centers[used], means, errors)[0] <= bounds.tolerance[1]:
            return None
        return int(used[np.square(means - self.centers[used]).sum(axis=1).argmax()])

    def no_recent_mean(self) -> int | None:
        """A centre that is the mean of no set of rows that the last pass could have given it.

        In that pass no two centres together moved farther than the root of twice the tolerance.
        """
        bounds, rows = self.bounds, self.bounds.rows
        reach = math.sqrt(2 * bounds.tolerance[1]) + 2 * math.sqrt(bounds.shared.identity_loss)
        reach += 6 * float(np.linalg.norm(bounds.mean_error(1)))
        farthest = np.sqrt(self.squared.most.min(axis=1, keepdims=True)) + reach
        possible = np.sqrt(self.squared.least) <= farthest * (
            1 + 8 * (bounds.columns + 4) * bounds.u
        )
        sure = possible & (possible.sum(axis=1, keepdims=True) == 1)
        printed = np.broadcast_to(bounds.printed, self.centers.shape)
        for number, center in enumerate(self.centers):
            offsets = rows[sure[:, number]] - center
            optional = rows[possible[:, number] & ~sure[:, number]] - center
            error = 2 * bounds.mean_error(possible[:, number].sum()) + printed[number]
            if any((_least_mean(s * offsets, s * optional) > error).any() for s in (1, -1)):
                return number
        return None

    def bad_centre(self, clause: str, summary: str, center: int | np.integer) -> Comparison:
        got = {"centers": self.output.centers, "labels": self.output.labels}
        return Comparison(CENTERS, "fail", clause, summary, got=got, where=f"centre {center}")


def _least_mean(sure: Points, optional: Points) -> Floats:
    """For each column, the least mean of all the sure rows and some of the optional ones."""
    sums = np.vstack([sure.sum(axis=0), np.sort(optional, axis=0)]).cumsum(axis=0)
    counts = len(sure) + np.arange(len(sums))
    return np.asarray((sums[counts > 0] / counts[counts > 0, None]).min(axis=0, initial=np.inf))
