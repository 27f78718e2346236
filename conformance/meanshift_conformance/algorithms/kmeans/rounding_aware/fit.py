"""Judge an answer that has no expected value: could a correct implementation have given it?"""

from collections.abc import Iterable, Iterator

import numpy as np
from msgspec import structs

from meanshift_reference.arrays import Points

from ....formats.verdicts import Comparison
from ....judging import comparing
from ....judging.answers import LEFT_OPEN
from ....judging.comparing import CENTERS, ITERATIONS, LABELS
from ....judging.operations import Question
from ..exact.openness import has_open_rows, has_portable_start
from ..messages import KMeansInput, KMeansOutput
from .bounds import FitIntervals
from .following import Centers, Follower, OverBudgetError, RunState
from .invariants import ARITHMETIC, INERTIA
from .starts import every_start, portable_seed, portable_starts

LATE_PASSES = 5  # an answer from so many passes after the stop is blamed on the stop rule
OPEN = Comparison(CENTERS, "inconclusive", summary=LEFT_OPEN)


class Reachability:
    """Whether the answer is where some correct run ends."""

    def __init__(
        self, question: Question[KMeansInput], bounds: FitIntervals, output: KMeansOutput
    ) -> None:
        self.question, self.given, self.output = question, question.input, output
        self.follower, self.centers = Follower(bounds), np.array(output.centers)
        self.misscored: RunState | None = None  # an end that has all of the answer but its inertia

    def check(self) -> Iterator[Comparison]:
        """Yields nothing for a run of another random stream with too many starts to try."""
        bounds, choices = self.follower.bounds, self.follower.choices
        init, seed = bounds.init, portable_seed(self.given)
        if choices.copies_k_rows and len(bounds.rows) == len(self.centers):
            init = bounds.rows
        if not has_portable_start(self.given, choices):
            seed = None
        try:
            if has_open_rows(self.given, choices):
                yield OPEN
            elif init is not None:
                yield self.from_centers(init)
            elif seed is not None:
                yield self.from_stream(seed)
            elif choices.seeding == "own":
                yield OPEN
            elif starts := every_start(self.follower, self.centers):
                yield self.from_any(starts)
        except OverBudgetError:
            if init is not None or seed is not None:
                summary = "the run is too large to follow, or rounding leaves too many ways open"
                yield Comparison(CENTERS, "inconclusive", summary=summary)

    def from_centers(self, init: Points) -> Comparison:
        if any(self.matches([init])):
            return Comparison(CENTERS, "pass")
        return OPEN if self.follower.is_partial else self.difference(init, "KM-UPDATE")

    def from_stream(self, seed: int) -> Comparison:
        restarts, follower = range(self.given.n_init or 1), self.follower
        outdone = False
        for restart in restarts:
            for end in self.matches(portable_starts(follower, seed, restart)):
                others = (other for other in restarts if other != restart)
                if all(self.may_lose(seed, other, end, other < restart) for other in others):
                    return Comparison(CENTERS, "pass")
                outdone = True
        fresh = Follower(follower.bounds)
        starts = [next(portable_starts(fresh, seed, restart)) for restart in restarts]
        ends = [next(fresh.ends(start), None) for start in starts]
        if follower.is_partial or fresh.is_partial:
            return OPEN
        best = starts[np.argmin([fresh.inertia(end)[0] for end in ends if end])]
        found = self.difference(best, "KM-DRAW")
        return structs.replace(found, clause="KM-RESTARTS") if outdone else found

    def may_lose(self, seed: int, restart: int, winner: RunState, is_earlier: bool) -> bool:
        """KM-RESTARTS: an earlier run to the same centres ties exactly, and so wins."""
        follower, least = self.follower, self.follower.inertia(winner)[0]
        origins = set((winner.scored or winner.centers).origins)
        return any(
            follower.inertia(end)[1] >= least
            and not (is_earlier and set((end.scored or end.centers).origins) == origins)
            for start in portable_starts(follower, seed, restart)
            for end in follower.ends(start)
        )

    def from_any(self, starts: list[Points]) -> Comparison:
        if any(self.matches(starts)):
            return Comparison(CENTERS, "pass")
        if self.follower.is_partial:
            return OPEN
        if self.misscored:
            return self.wrong_inertia(self.misscored)
        clause = self.question.blame("KM-UPDATE", *self.question.clauses)
        summary = "no run from any choice of rows ends with this answer"
        got = {name: getattr(self.output, name) for name in ("centers", "labels", "n_iter")}
        return Comparison(CENTERS, "fail", clause, summary, got=got)

    def matches(self, starts: Iterable[Points]) -> Iterator[RunState]:
        n_iter = self.output.n_iter
        for start in starts:
            for end in self.follower.ends(start, n_iter):
                in_time = n_iter is None or n_iter in end.counts
                if in_time and self.has_centers(end.centers) and self.has_labels(end):
                    if self.has_inertia(end):
                        yield end
                    else:
                        self.misscored = end

    def has_inertia(self, end: RunState) -> bool:
        """KM-INERTIA: only the run shows that of its last pass. The invariants judge the other."""
        if end.scored is None or self.output.inertia is None:
            return True
        bounds, (least, most) = self.follower.bounds, self.follower.inertia(end)
        least -= bounds.masses.sum() * bounds.shared.identity_loss
        return bool(least <= self.output.inertia <= most)

    def wrong_inertia(self, end: RunState) -> Comparison:
        clause = self.question.blame("KM-INERTIA", *ARITHMETIC)
        shown = {"inertia": sum(self.follower.inertia(end)) / 2}, {"inertia": self.output.inertia}
        return Comparison(INERTIA, "fail", clause, "the inertia is not the last pass's", *shown)

    def has_centers(self, centers: Centers) -> bool:
        errors = centers.errors + self.follower.bounds.printed
        return bool((np.abs(self.centers - centers.points) <= errors).all())

    def right_labels(self, end: RunState) -> list[int]:
        """The answer's own labels where those are possible, and else the likeliest."""
        if self.follower.choices.labels == "last-pass":
            return list(np.asarray(end.labels).tolist())
        labels, several = self.follower.options(end.centers)
        for row, possible in several.items():
            if self.output.labels[row] in possible:
                labels[row] = self.output.labels[row]
        return list(labels.tolist())

    def has_labels(self, end: RunState) -> bool:
        labels, rows = self.output.labels, self.follower.rows
        if self.follower.choices.labels == "final":
            return self.right_labels(end) == list(labels)
        # Of the ways to part equal rows, only one was followed.
        places = np.unique(rows, axis=0, return_inverse=True)[1].ravel() * len(self.centers)
        return bool((np.sort(places + labels) == np.sort(places + np.asarray(end.labels))).all())

    def difference(self, start: Points, usual: str) -> Comparison:
        """How the answer differs from the likeliest run from `start`."""
        if self.misscored:
            return self.wrong_inertia(self.misscored)
        follower, output = Follower(self.follower.bounds), self.output
        if (end := next(follower.ends(start), None)) is None:
            return OPEN
        if not self.has_centers(end.centers):
            if any(map(self.has_centers, follower.path(start, end.number + LATE_PASSES))):
                usual = "KM-FINISH" if output.n_iter in end.counts else "KM-STOP"
            elif end.reseeded:
                usual = "KM-EMPTY"
            clause, expected = self.question.blame(usual, *ARITHMETIC), end.centers.points.tolist()
            return comparing.different_centers(clause, output.centers, expected, end.centers.errors)
        if not self.has_labels(end):
            shown = {"labels": self.right_labels(end)}, {"labels": output.labels}
            summary = f"a tie does not go to the {follower.choices.tie} number"
            return Comparison(LABELS, "fail", "KM-ASSIGN", summary, *shown)
        clause = "KM-EMPTY" if end.reseeded else "KM-ITERATIONS"
        return comparing.compare_value(ITERATIONS, clause, "n_iter", output.n_iter, end.counts[0])
