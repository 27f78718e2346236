"""What the answer of every correct run satisfies, whatever it started from."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from meanshift_reference.arrays import Indices, Mask, Points

from ....formats.verdicts import Comparison
from ....judging.comparing import CENTERS, ITERATIONS, LABELS, rows_text
from ....judging.operations import Question
from ....judging.rounding import WIDEST_PASS
from ..exact.openness import has_open_rows
from ..messages import KMeansInput, KMeansOutput
from .bounds import FitIntervals, Floats, Nearness

INERTIA = "inertia"
ARITHMETIC = ("KM-RANGE", "KM-TYPES")
REFILLING = ("farthest", "same-farthest", "farthest-leaves", "from-largest")  # always, with rows
RESEEDED = "a centre may have been reseeded"
UNSEEN = "a private rule can hide how a run ends, and another sound way would give this"
UNFOLLOWED = "under these choices, only a run that can be followed shows what is right"
SPLIT_REACH = 0.01  # how far a split may move a centre, as a share of the largest value
NEXT_MOVE = 3  # the most that a pass after a sound stop is taken to move, in roots of the tolerance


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
        self, question: Question[KMeansInput], bounds: FitIntervals, output: KMeansOutput
    ) -> None:
        self.question, self.given, self.bounds = question, question.input, bounds
        self.output, self.centers = output, np.array(output.centers)
        self.labels, self.choices = np.array(output.labels), bounds.choices
        # Code that centres the data labels by centres that differ a little from the stored ones.
        self.errors = bounds.mean_error(np.ones(len(self.centers))) + bounds.printed

    def check(self) -> Iterator[Comparison]:
        """Stops at a failure that the later checks would only repeat."""
        for found in self.inside_data, self.own_labels, self.distinct_centers:
            yield (comparison := found())
            if comparison.is_broken:
                return
        yield self.inertia()
        yield self.n_iter()
        yield self.settled()
        if self.given.predict is not None:
            yield self.nearest_predicted()

    @property
    def has_private_start(self) -> bool:
        """Then the probes may have left the stop rule, the limit and the labels unread."""
        return self.choices.seeding == "own" and self.bounds.init is None

    @property
    def may_never_settle(self) -> bool:
        """An empty cluster that goes by chance can keep a run going to a limit that is unread."""
        is_empty = len(set(self.output.labels)) < len(self.centers)
        return is_empty and self.choices.empty in ("split", "own") and self.bounds.init is None

    @property
    def has_stopped(self) -> bool:
        """Whether the answer says that the stop rule, and not the limit, ended its run."""
        return self.output.n_iter is not None and self.output.n_iter < self.bounds.limit

    @cached_property
    def nearness(self) -> Nearness:
        return self.bounds.nearness(self.bounds.rows, self.centers, self.errors, self.labels)

    def inside_data(self) -> Comparison:
        """Every centre is a row or a mean of rows, unless it is still where it started."""
        bounds, choices = self.bounds, self.choices
        may_stay = choices.last_update == "discarded" or choices.empty not in REFILLING
        may_stay |= choices.counts_old_center
        rows = bounds.known if may_stay else bounds.rows
        error = bounds.mean_error(len(rows)) + bounds.printed
        if choices.counts_old_center:  # each pass hands on a share of its error
            lightest = bounds.masses[bounds.masses > 0].min()
            error = bounds.mean_error(len(rows) + 2) * (1 + 1 / lightest) + bounds.printed
        if choices.empty == "split":
            error = error + SPLIT_REACH * bounds.shared.magnitudes
        outside = (self.centers < rows.min(0) - error) | (self.centers > rows.max(0) + error)
        if may_stay and self.has_private_start:
            outside[:] = False  # only the stop rule can tell
        if not outside.any():
            return Comparison(CENTERS, "pass")
        used = len(set(self.output.labels)) == len(self.centers)
        clause = self.question.blame("KM-UPDATE" if used else "KM-EMPTY", "KM-EMPTY", *ARITHMETIC)
        return self.bad_centre(clause, "a centre lies outside the data", outside.any(1).argmax())

    def own_labels(self) -> Comparison:
        """KM-FINISH: they are for the final centres, or the centres are for them."""
        choices, clause = self.choices, self.question.blame("KM-FINISH", "KM-ASSIGN", *ARITHMETIC)
        nearest = self.nearest("labels", self.output.labels, self.nearness, clause)
        is_named = 0 <= min(self.output.labels) <= max(self.output.labels) < len(self.centers)
        if not is_named or (choices.labels == "final" and not nearest.is_broken):
            return nearest
        if has_open_rows(self.given, choices):
            is_open = choices.labels == "last-pass" and nearest.is_broken
            return Comparison(LABELS, "inconclusive", summary=RESEEDED) if is_open else nearest
        used, moves, errors = self.next_update()
        wrong = used[(np.abs(moves) > errors).any(axis=1)]
        if choices.labels == "final":
            is_open = self.may_never_settle or (self.has_private_start and len(wrong) == 0)
            return Comparison(LABELS, "inconclusive", summary=UNSEEN) if is_open else nearest
        if choices.counts_old_center:
            return Comparison(LABELS, "inconclusive", summary=UNFOLLOWED)
        if len(wrong) == 0 or (choices.last_update == "discarded" and not nearest.is_broken):
            return Comparison(LABELS, "pass")
        robbed = len(used) < len(self.centers) and choices.empty in (
            "farthest-leaves",
            "split",
            "own",
        )
        regrouped = choices.last_update == "discarded" and 1 in np.bincount(self.labels)
        if robbed or regrouped:
            return Comparison(LABELS, "inconclusive", summary=RESEEDED)
        return self.bad_centre(
            clause, "a centre is not the mean of the rows that it labels", wrong[0]
        )

    def distinct_centers(self) -> Comparison:
        """KM-EMPTY. The means of one pass all differ, since a plane parts any two clusters. So a
        centre repeats another only if it was empty, and has just been moved to a row.

        Given centres can put every row on such a plane, and their run is followed instead.
        """
        bounds, choices = self.bounds, self.choices
        is_open = bounds.init is not None or self.has_private_start or choices.counts_old_center
        if is_open or choices.empty not in REFILLING or has_open_rows(self.given, choices):
            return Comparison(CENTERS, "pass")
        errors = bounds.mean_error(len(bounds.rows)) + self.errors.max(axis=0)
        for number in np.setdiff1d(np.arange(len(self.centers)), self.labels):
            is_copy = (self.centers == self.centers[number]).all(axis=1)
            theirs = self.nearness.own.least[is_copy[self.labels]]
            # Two centres that were rounded or printed coarsely may only look equal.
            is_sharp = len(theirs) and np.square(errors).sum() < WIDEST_PASS**2 * theirs.mean()
            if is_sharp and not self.may_be_refilled(number, errors):
                summary = "a centre repeats another, and has no rows"
                return self.bad_centre("KM-EMPTY", summary, number)
        return Comparison(CENTERS, "pass")

    def may_be_refilled(self, number: int, errors: Floats) -> bool:
        """Whether the last pass may have found this cluster empty, and put its centre here."""
        bounds, choices = self.bounds, self.choices
        # Under this rule, a cluster whose last row is taken by another copies some centre.
        takers = self.centers if choices.empty == "farthest-leaves" else self.centers[[number]]
        to_rows = bounds.nearness(bounds.rows, takers, errors, self.labels).nearest.least
        if to_rows.min() > 0:
            return False
        by_shift = self.has_stopped and not choices.stops_on_labels
        if not by_shift or choices.empty not in ("farthest", "same-farthest"):
            return True
        # The move to the farthest row was within the tolerance, so every row is near its centre.
        reach = 2 * math.sqrt(self.tolerance) + 4 * math.sqrt(bounds.shared.identity_loss)
        farthest = math.sqrt(self.nearness.nearest.least[bounds.present].max())
        return bool(farthest <= 1.01 * reach + 6 * np.linalg.norm(errors))

    def next_update(self) -> tuple[Indices, Points, Floats]:
        """The centres that have rows, their moves to those rows' means, and the errors in that."""
        bounds = self.bounds
        labels = np.where(bounds.masses > 0, self.labels, -1)
        used, counts = np.unique(labels[labels >= 0], return_counts=True)
        means = np.array([bounds.mean(np.flatnonzero(labels == center)) for center in used])
        return used, means - self.centers[used], self.mean_errors(counts) + self.errors[used]

    def mean_errors(self, counts: Indices) -> Floats:
        """A mean from which a row has left keeps the error of the larger sum."""
        has_lost = self.choices.empty in ("from-largest", "from-widest")
        summed = counts + len(self.centers) if has_lost else counts
        return self.bounds.mean_error(summed**2 / counts)

    def nearest_predicted(self) -> Comparison:
        rows = self.bounds.arithmetic.table(self.given.predict or [], self.given.dtype)
        clause = self.question.blame("KM-PREDICT", *ARITHMETIC)
        labels = self.output.predicted or [-1] * len(rows)
        nearness = self.bounds.nearness(rows, self.centers, self.errors, np.array(labels))
        return self.nearest("predicted", labels, nearness, clause)

    def nearest(self, name: str, labels: list[int], nearness: Nearness, clause: str) -> Comparison:
        own = nearness.own.least
        wrong = np.flatnonzero(~np.isfinite(own) | (own > nearness.nearest.most))
        if len(wrong) == 0:
            return Comparison(LABELS, "pass")
        noun = "predicted label" if name == "predicted" else "label"
        summary = f"a {noun} is not the nearest centre"
        expected = {name: nearness.number.tolist()}
        got = {"centers": self.output.centers, name: labels}
        return Comparison(LABELS, "fail", clause, summary, expected, got, rows_text(wrong))

    def own_inertia(self) -> float:
        return float(
            (np.square(self.bounds.rows - self.centers[self.labels]).T * self.bounds.masses).T.sum()
        )

    def inertia(self) -> Comparison:
        if self.output.inertia is None:
            return Comparison(INERTIA, "unsupported", summary="no `inertia` in the answer")
        if self.choices.inertia == "last-pass":
            return Comparison(INERTIA, "inconclusive", summary=UNFOLLOWED)
        least, most = self.bounds.weighed(self.nearness.own)
        # The identity may give a negative square, and not all code clamps it.
        least -= self.bounds.masses.sum() * self.bounds.shared.identity_loss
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
        choices, limit = self.choices, self.bounds.limit
        least = int(choices.counts_stopping_pass)
        if choices.tolerance == "none" and not choices.stops_on_labels:
            least = limit
        if least <= n_iter <= limit:
            return Comparison(ITERATIONS, "pass")
        if n_iter > limit and self.given.max_iter is None and self.may_never_settle:
            return Comparison(ITERATIONS, "inconclusive", summary=UNSEEN)
        clause = "KM-LIMIT" if n_iter > 0 else "KM-ITERATIONS"
        bound = f"its limit is {limit}" if n_iter > limit else f"it must make {least} or more"
        summary = f"it reports {n_iter} for its passes, but {bound}"
        return Comparison(ITERATIONS, "fail", clause, summary, got={"n_iter": n_iter})

    def settled(self) -> Comparison:
        """A run that did not run out is as near to a fixed point as the stop rule demands."""
        choices = self.choices
        if choices.counts_old_center:
            return Comparison(CENTERS, "inconclusive", summary=UNFOLLOWED)
        if not (self.has_stopped or self.question.expected.get("settles")):
            return Comparison(CENTERS, "pass")
        if has_open_rows(self.given, choices):
            return Comparison(
                CENTERS, "inconclusive", summary="the rows that were used are unknown"
            )
        discarded = choices.last_update == "discarded"
        center = self.still_moving() if discarded else self.no_recent_mean()
        if center is None:
            return Comparison(CENTERS, "pass") if discarded else self.vouched_for()
        # Unchanged labels stop a run even while an empty cluster jumps to a row.
        jumped = choices.stops_on_labels and (self.nearness.nearest.least == 0).any()
        if jumped or (
            choices.empty in ("split", "own") and len(set(self.labels)) < len(self.centers)
        ):
            return Comparison(CENTERS, "inconclusive", summary=RESEEDED)
        if self.has_private_start:
            return Comparison(CENTERS, "inconclusive", summary=UNSEEN)
        if center not in self.labels:
            summary = "a centre has no rows, and is not where the last pass could have put it"
            return self.bad_centre("KM-EMPTY", summary, center)
        clause = self.question.blame("KM-STOP", "KM-UPDATE", "KM-TOL", "KM-FINISH", *ARITHMETIC)
        summary = "a centre is farther from its rows' mean than the stop rule allows"
        return self.bad_centre(clause, summary, center)

    @property
    def tolerance(self) -> float:
        return max(self.bounds.tolerance[1], 0)

    def vouched_for(self) -> Comparison:
        """Centres within the tolerance of each other could be the means of almost any rows."""
        used, moves, errors = self.next_update()
        beyond = np.maximum(np.abs(moves) - errors, 0)
        far = np.linalg.norm(beyond, axis=1) > NEXT_MOVE * math.sqrt(self.tolerance)
        if not far.any():
            return Comparison(CENTERS, "pass")
        summary = "a centre is far from its rows' mean, though an early stop might have left it so"
        return Comparison(CENTERS, "inconclusive", summary=summary, where=f"centre {used[far][0]}")

    def still_moving(self) -> int | None:
        """The discarded update can be made again. Gives the centre that it moves most."""
        used, moves, errors = self.next_update()
        if self.bounds.shift(0 * moves, moves, errors)[0] <= self.tolerance:
            return None
        return int(used[np.square(moves).sum(axis=1).argmax()])

    @cached_property
    def last_reach(self) -> Floats:
        """For each row, the squared distance within which the centre of its last pass now lies.

        In that pass no two centres together moved farther than the stop rule allows.
        """
        bounds = self.bounds
        together = 2 if self.choices.shift == "summed" else 4
        reach = math.sqrt(together * self.tolerance) + 2 * math.sqrt(bounds.shared.identity_loss)
        reach += 6 * float(np.linalg.norm(bounds.mean_error(1)))
        farthest = np.sqrt(self.nearness.nearest.most) + reach
        return np.asarray(np.square(farthest * (1 + 8 * (bounds.columns + 4) * bounds.u)))

    def no_recent_mean(self) -> int | None:
        """A centre that is the mean of no set of rows that the last pass could have given it."""
        bounds, masses = self.bounds, self.bounds.masses
        has_one_center = self.nearness.second > self.last_reach
        printed = np.broadcast_to(bounds.printed, self.centers.shape)
        for number, center in enumerate(self.centers):
            squared = bounds.squared(bounds.rows, center[None], self.errors[[number]])
            possible = np.flatnonzero(squared.least[:, 0] <= self.last_reach)
            offsets, sure = bounds.rows[possible] - center, has_one_center[possible]
            if self.choices.empty not in REFILLING and not masses[possible][sure].any():
                continue  # it may have had no rows
            error = 2 * bounds.mean_error(len(possible)) + printed[number]
            sides = (_least_mean(s * offsets, masses[possible], sure, ~sure) for s in (1, -1))
            if any((least > error).any() for least in sides):
                return number
        return None

    def bad_centre(self, clause: str, summary: str, center: int | np.integer) -> Comparison:
        got = {"centers": self.output.centers, "labels": self.output.labels}
        return Comparison(CENTERS, "fail", clause, summary, got=got, where=f"centre {center}")


def _least_mean(rows: Points, masses: Floats, sure: Mask, optional: Mask) -> Floats:
    """For each column, the least mean of all the sure rows and some of the optional ones.

    A row of mass 0 may itself be a centre, if an empty cluster took it.
    """
    order = np.argsort(rows[optional], axis=0)
    values, weights = np.take_along_axis(rows[optional], order, 0), masses[optional][order]
    sums = np.vstack([(rows[sure].T * masses[sure]).sum(axis=1), values * weights]).cumsum(axis=0)
    totals = np.vstack([np.full(rows.shape[1], masses[sure].sum()), weights]).cumsum(axis=0)
    means = np.divide(sums, totals, out=np.full_like(sums, np.inf), where=totals > 0)
    return np.asarray(np.vstack([means, rows[(sure | optional) & (masses == 0)]]).min(axis=0))
