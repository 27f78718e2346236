"""Judge an answer that has no expected value: could a correct implementation have given it?"""

from collections.abc import Iterable, Iterator

import numpy as np

from meanshift_reference import KMeans, RefusalError
from meanshift_reference.arrays import Points

from .. import comparing
from ..comparing import CENTERS, ITERATIONS, LABELS
from ..operations import Question
from ..verdicts import Comparison
from .bounds import Bounds
from .following import Follower, OverBudgetError, Step
from .invariants import ARITHMETIC
from .messages import KMeansInput, KMeansOutput
from .starts import every_start, portable_seed, portable_starts


def broken_precondition(given: KMeansInput, profile: str) -> str | None:
    """The clause under which this input must be refused."""
    try:
        n_init = 1 if given.n_init is None else given.n_init
        KMeans(given.n_clusters, given.max_iter, given.tol, n_init, profile=profile)
    except RefusalError:
        return "KM-PARAMS"
    if (given.random_state or 0) < 0:
        return "KM-PARAMS"
    columns = len(given.X[0]) if given.X else 0
    if len(given.X) < given.n_clusters or not _is_table(given.X, columns):
        return "KM-INPUT"
    if given.init is not None and (
        len(given.init) != given.n_clusters or not _is_table(given.init, columns)
    ):
        return "KM-PARAMS"
    if given.skip_fit or (given.predict is not None and not _is_table(given.predict, columns)):
        return "KM-PREDICT"
    return None


def _is_table(rows: list[list[float]], columns: int) -> bool:
    return columns > 0 and {len(row) for row in rows} == {columns} and bool(np.isfinite(rows).all())


class Reachability:
    """Whether the answer is where some correct run ends."""

    def __init__(
        self, question: Question[KMeansInput], bounds: Bounds, output: KMeansOutput
    ) -> None:
        self.question, self.given, self.output = question, question.input, output
        self.follower, self.centers = Follower(bounds), np.array(output.centers)

    def check(self) -> Iterator[Comparison]:
        """Yields nothing for a run of another random stream with too many starts to try."""
        init, seed = self.follower.bounds.init, portable_seed(self.given)
        try:
            if init is not None:
                yield self.from_centers(init)
            elif seed is not None:
                yield self.from_stream(seed)
            elif starts := every_start(self.follower, self.centers):
                yield self.from_any(starts)
        except OverBudgetError:
            if init is not None or seed is not None:
                summary = "rounding leaves too many runs to follow"
                yield Comparison(CENTERS, "inconclusive", summary=summary)

    def from_centers(self, init: Points) -> Comparison:
        if any(self.matches([init])):
            return Comparison(CENTERS, "pass")
        end = next(Follower(self.follower.bounds).ends(init))
        if end.number != (self.output.n_iter or end.number):
            return self.difference(end, "KM-EMPTY" if end.reseeded else "KM-STOP")
        return self.difference(end, "KM-EMPTY" if end.reseeded else "KM-UPDATE")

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
        ends = (next(fresh.ends(next(portable_starts(fresh, seed, r)))) for r in restarts)
        best = min(ends, key=lambda end: fresh.inertia(end)[0])
        usual = "KM-EMPTY" if best.reseeded else "KM-DRAW"
        return self.difference(best, "KM-RESTARTS" if outdone else usual)

    def may_lose(self, seed: int, restart: int, winner: Step, is_earlier: bool) -> bool:
        """KM-RESTARTS: an earlier run to the same centres ties exactly, and so wins."""
        follower, least = self.follower, self.follower.inertia(winner)[0]
        return any(
            follower.inertia(end)[1] >= least
            and not (is_earlier and set(end.centers.origins) == set(winner.centers.origins))
            for start in portable_starts(follower, seed, restart)
            for end in follower.ends(start)
        )

    def from_any(self, starts: list[Points]) -> Comparison:
        if any(self.matches(starts)):
            return Comparison(CENTERS, "pass")
        clause = self.question.blame("KM-UPDATE", *self.question.clauses)
        summary = "no run from any choice of rows ends with this answer"
        got = {name: getattr(self.output, name) for name in ("centers", "labels", "n_iter")}
        return Comparison(CENTERS, "fail", clause, summary, got=got)

    def matches(self, starts: Iterable[Points]) -> Iterator[Step]:
        n_iter = self.output.n_iter
        for start in starts:
            for end in self.follower.ends(start, n_iter):
                if n_iter in (None, end.number) and self.has_centers(end) and self.has_labels(end):
                    yield end

    def has_centers(self, end: Step) -> bool:
        return bool((np.abs(self.centers - end.centers.points) <= end.centers.errors).all())

    def possible_labels(self, end: Step) -> np.typing.NDArray[np.bool_]:
        return self.follower.possible(end.centers, self.follower.squared(end.centers))

    def has_labels(self, end: Step) -> bool:
        return bool(
            self.possible_labels(end)[np.arange(len(self.given.X)), self.output.labels].all()
        )

    def difference(self, end: Step, usual: str) -> Comparison:
        """How the answer differs from the likeliest correct one."""
        clause, output = self.question.blame(usual, *ARITHMETIC), self.output
        if not self.has_centers(end):
            expected = end.centers.points.tolist()
            return comparing.different_centers(clause, output.centers, expected, end.centers.errors)
        if not self.has_labels(end):
            labels = {"labels": self.possible_labels(end).argmax(axis=1).tolist()}
            summary = "a tie does not go to the lowest number"
            return Comparison(
                LABELS, "fail", "KM-ASSIGN", summary, labels, {"labels": output.labels}
            )
        shown = {"n_iter": end.number}, {"n_iter": output.n_iter}
        clause = "KM-ITERATIONS" if usual == "KM-STOP" else clause
        return Comparison(ITERATIONS, "fail", clause, "n_iter differs", *shown)
