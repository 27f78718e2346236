"""Mistakes in ending a climb, and in counting its moves."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from meanshift_reference.arrays import Distances, Mask, Points
from meanshift_reference.climbing import Climbs, Step, Watcher
from meanshift_reference.errors import InvalidInputError
from meanshift_reference.flat.rules import Modes, Rules

from ....interface.catalogue import Choosing
from .catalogue import CATALOGUE
from .hooks import direct


@CATALOGUE.add("absolute-tolerance", "MS-TOL", defensible=True)
class AbsoluteTolerance(Choosing, tolerance_unit="absolute"):
    """The default tolerance is 0.001, where it should be 0.001 times the bandwidth."""


@CATALOGUE.add("relative-tolerance", "MS-TOL", "rustyml", defensible=True)
class RelativeTolerance(Choosing, tolerance_unit="bandwidth"):
    """The default tolerance is 0.001 times the bandwidth, where this profile has 0.001."""


@CATALOGUE.add("given-tol-scaled", "MS-TOL", defensible=True)
class GivenTolScaled(Rules):
    """A given tol is multiplied by the bandwidth, but it is already a distance."""

    def tolerance(self) -> float:
        return super().tolerance() * (self.bandwidth if self.tol else 1)


@CATALOGUE.add("given-tol-ignored", "MS-TOL")
class GivenTolIgnored(Rules):
    """A given tol is ignored in favour of the default."""

    def tolerance(self) -> float:
        return replace(self, tol=None).tolerance() if self.tol else super().tolerance()


@CATALOGUE.add("default-tolerance-too-small", "MS-TOL", defensible=True)
class DefaultToleranceTooSmall(Choosing, tolerance=1e-4):
    """The default tolerance is too small: its factor is 0.001."""


@CATALOGUE.add("default-tolerance-too-large", "MS-TOL", defensible=True)
class DefaultToleranceTooLarge(Choosing, tolerance=1e-2):
    """The default tolerance is too large: its factor is 0.001."""


@CATALOGUE.add("tolerance-with-floor", "MS-TOL")
class ToleranceWithFloor(Rules):
    """The tolerance is never allowed below a small constant, which is too much for tiny data."""

    def tolerance(self) -> float:
        return max(super().tolerance(), 1e-12)


@CATALOGUE.add("stop-at-the-tolerance", "MS-STOP", defensible=True)
class StopAtTheTolerance(Choosing, stop_edge="closed"):
    """The stop test uses <= where it needs <."""


@CATALOGUE.add("strict-stop", "MS-STOP", "sklearn", defensible=True)
class StrictStop(Choosing, stop_edge="open"):
    """The stop test uses < where this profile needs <=."""


@CATALOGUE.add("squared-shift", "MS-STOP", defensible=True)
class SquaredShift(Rules):
    """The stop test compares the squared length of a move with a tolerance that is not squared."""

    def has_converged(self, shift: Distances) -> Mask:
        return super().has_converged(shift * shift)


@CATALOGUE.add("squared-tolerance", "MS-STOP")
class SquaredTolerance(Rules):
    """The stop test compares the plain length of a move with the squared tolerance."""

    def has_converged(self, shift: Distances) -> Mask:
        return super().has_converged(np.sqrt(shift))


@CATALOGUE.add("shift-by-largest-column", "MS-STOP", defensible=True)
class ShiftByLargestColumn(Rules):
    """A move is measured by its largest column, where it needs its Euclidean length."""

    def shift(self, starts: Points, ends: Points) -> Distances:
        return np.asarray(np.abs(ends - starts).max(axis=1))


@CATALOGUE.add("manhattan-shift", "MS-STOP", defensible=True)
class ManhattanShift(Rules):
    """A move is measured by the sum of its columns, where it needs its Euclidean length."""

    def shift(self, starts: Points, ends: Points) -> Distances:
        return np.asarray(np.abs(ends - starts).sum(axis=1))


@CATALOGUE.add("shift-by-first-column", "MS-STOP")
class ShiftByFirstColumn(Rules):
    """Only the first column counts in the length of a move."""

    def shift(self, starts: Points, ends: Points) -> Distances:
        return super().shift(starts[:, :1], ends[:, :1])


@CATALOGUE.add("shift-relative-to-position", "MS-STOP")
class ShiftRelativeToPosition(Rules):
    """A move that is small beside the position counts as none, as with `allclose`."""

    def shift(self, starts: Points, ends: Points) -> Distances:
        return super().shift(starts, np.where(np.isclose(ends, starts, 1e-8, 0), starts, ends))


@CATALOGUE.add("climb-to-a-fixed-point", "MS-STOP", defensible=True)
class ClimbToAFixedPoint(Rules):
    """A seed climbs until it does not move at all, but it must stop at the tolerance."""

    def has_converged(self, shift: Distances) -> Mask:
        return np.asarray(shift == 0)


@CATALOGUE.add("mode-before-last-move", "MS-STOP", defensible=True)
class ModeBeforeLastMove(Choosing, makes_last_move=False):
    """The mode is the position before the last move, as in mlpack, but that move must be made."""


@CATALOGUE.add("stop-all-seeds-together", "MS-STOP", defensible=True)
class StopAllSeedsTogether(Choosing, stopping="together"):
    """Every seed climbs on until all have converged, but each must stop on its own."""


@CATALOGUE.add("stop-on-equal-window-size", "MS-STOP")
class StopOnEqualWindowSize(Rules):
    """A seed stops once its window keeps its size, though the rows in it may have changed."""

    def steps(self, points: Points, seeds: Points) -> Iterator[Step]:
        sizes, going = np.zeros(len(seeds), np.intp), np.ones(len(seeds), bool)
        for step in super().steps(points, seeds):
            step = Step(*(values[going[step.seeds]] for values in vars(step).values()))
            going[step.seeds] = step.window_sizes != sizes[step.seeds]
            sizes[step.seeds] = step.window_sizes
            yield replace(step, converged=step.converged | ~going[step.seeds])


@CATALOGUE.add("one-move-too-many", "MS-LIMIT", defensible=True)
class OneMoveTooMany(Rules):
    """A seed may make one move more than the limit allows."""

    def moves_allowed(self) -> int:
        return super().moves_allowed() + 1


@CATALOGUE.add("one-move-too-few", "MS-LIMIT")
class OneMoveTooFew(Rules):
    """A seed is stopped one move before the limit."""

    def moves_allowed(self) -> int:
        return max(1, super().moves_allowed() - 1)


@CATALOGUE.add("max-iter-ignored", "MS-LIMIT")
class MaxIterIgnored(Rules):
    """A seed climbs on past max_iter."""

    def moves_allowed(self) -> int:
        return max(1000, super().moves_allowed())


@CATALOGUE.add("unconverged-seeds-dropped", "MS-LIMIT", defensible=True)
class UnconvergedSeedsDropped(Rules):
    """A seed that runs out of moves is dropped, as in mlpack, but it must still give a mode."""

    def modes(self, climbs: Climbs) -> Modes:
        moves = np.where(climbs.ran_out, 0, climbs.moves)
        if not moves.any():
            moves[0] = climbs.moves[0]
        return super().modes(replace(climbs, moves=moves))


@CATALOGUE.add("unconverged-fit-refused", "MS-LIMIT", defensible=True)
class UnconvergedFitRefused(Rules):
    """Running out of moves is an error, where it deserves at most a warning."""

    def modes(self, climbs: Climbs) -> Modes:
        if climbs.ran_out.any():
            raise InvalidInputError("a seed did not converge")
        return super().modes(climbs)


@CATALOGUE.add("n-iter-one-less", "MS-ITERATIONS", defensible=True)
class NIterOneLess(Rules):
    """n_iter is one too low: the move that stops a seed counts too."""

    def n_iter(self, climbs: Climbs) -> int:
        return super().n_iter(climbs) - 1


@CATALOGUE.add("n-iter-one-more", "MS-ITERATIONS", defensible=True)
class NIterOneMore(Rules):
    """n_iter is one too high."""

    def n_iter(self, climbs: Climbs) -> int:
        return super().n_iter(climbs) + 1


@CATALOGUE.add("n-iter-without-converging-move", "MS-ITERATIONS", defensible=True)
class NIterWithoutConvergingMove(Rules):
    """The count of moves goes up after the stop test, so a seed's converging move is missed."""

    def n_iter(self, climbs: Climbs) -> int:
        return super().n_iter(replace(climbs, moves=climbs.moves - ~climbs.ran_out))


@CATALOGUE.add("n-iter-of-last-seed", "MS-ITERATIONS")
class NIterOfLastSeed(Rules):
    """n_iter is that of the last seed, where it should be the most of any seed."""

    def n_iter(self, climbs: Climbs) -> int:
        return super().n_iter(replace(climbs, moves=climbs.moves[-1:]))


@CATALOGUE.add("n-iter-summed", "MS-ITERATIONS", defensible=True)
class NIterSummed(Rules):
    """n_iter adds up the moves of all seeds, where it should be the most of any one."""

    def n_iter(self, climbs: Climbs) -> int:
        return super().n_iter(replace(climbs, moves=climbs.moves.sum(keepdims=True)))


@CATALOGUE.add("n-iter-of-kept-modes", "MS-ITERATIONS", defensible=True)
class NIterOfKeptModes(Rules):
    """n_iter leaves out the seeds whose modes were suppressed."""

    def n_iter(self, climbs: Climbs) -> int:
        centers = self.suppress(self.rank(self.modes(climbs)))
        kept = np.any([direct(climbs.ends, center) == 0 for center in centers], axis=0)
        return super().n_iter(replace(climbs, moves=climbs.moves * kept))


@CATALOGUE.add("move-budget-shared", "MS-LIMIT")
class MoveBudgetShared(Rules):
    """The count of moves is not reset between seeds, so later seeds are cut short."""

    def climb(self, points: Points, seeds: Points, watch: Watcher | None = None) -> Climbs:
        climbs = super().climb(points, seeds, watch)
        late = np.cumsum(climbs.moves) - climbs.moves >= self.moves_allowed()
        if late.any():
            first = next(self.steps(points, seeds[late]))
            cut = np.flatnonzero(late)[first.seeds]
            climbs.ends[cut], climbs.last_window_sizes[cut] = first.ends, first.window_sizes
            climbs.moves[cut] = 1
        return climbs


@CATALOGUE.add("tol-clamped-to-bandwidth", "MS-TOL")
class TolClampedToBandwidth(Rules):
    """A tol above the bandwidth is lowered to it, but it must be used as given."""

    def tolerance(self) -> float:
        return super().tolerance() if self.tol is None else min(self.tol, self.bandwidth)
