"""From the modes that the seeds can reach to the centres: MS-EQUAL-MODES, MS-RANK, MS-SUPPRESS."""

from dataclasses import dataclass

import numpy as np

from meanshift_reference.arrays import Distances, Indices, Mask, Points
from meanshift_reference.fast import neighbors
from meanshift_reference.flat.rules import Modes

from ....judging.rounding import InconclusiveError, Means, norms, point_text
from .climbs import NO_MODE, Climbs
from .setting import Setting

MOST_PAIRS = 20_000_000


class WrongCentersError(Exception):
    def __init__(self, clause: str, summary: str, where: str) -> None:
        self.clause, self.summary, self.where = clause, summary, where


@dataclass(frozen=True)
class Kept:
    """Centre `center[i]` may be the mode `modes[i]`. In the order of the centres."""

    center: Indices
    modes: Means

    def select(self, which: Indices | Mask) -> "Kept":
        return Kept(self.center[which], self.modes[which])


@dataclass(frozen=True)
class Reach:
    """Seed `seed[i]` may give the mode `modes[mode[i]]`. One in `excused` may give none."""

    modes: Means
    seed: Indices
    mode: Indices
    excused: Indices

    @classmethod
    def of(cls, setting: Setting, climbs: Climbs, seeds: Indices) -> "Reach":
        moved = climbs.mode != NO_MODE
        used, mode = np.unique(climbs.mode[moved], return_inverse=True)
        count = max(1, len(used))
        seed, mode = np.divmod(np.unique(climbs.seed[moved] * count + mode), count)
        excused = seeds if setting.waived in ("MS-BINS", "MS-SEEDS") else climbs.seed[~moved]
        reach = cls(climbs.modes[used], seed, mode, excused)
        return reach._last_of_equals(seeds) if setting.profile == "sklearn" and len(used) else reach

    @property
    def certain(self) -> Mask:
        """For each entry, whether that seed gives that mode whatever rounding does."""
        single: Mask = np.bincount(self.seed)[self.seed] == 1
        return single & ~np.isin(self.seed, self.excused)

    def _last_of_equals(self, seeds: Indices) -> "Reach":
        """MS-EQUAL-MODES in `sklearn`: a later seed at the same position replaces a seed's mode."""
        modes, turn = self.modes, np.zeros(seeds.max() + 1, np.intp)
        np.maximum.at(turn, seeds, np.arange(len(seeds)))
        one, other, _ = pairs_within(modes.at, modes.at, 2 * modes.e.max())
        slack = modes.error[one] + modes.error[other]
        twins = (np.abs(modes.at[one] - modes.at[other]) <= slack).all(axis=1)
        twins &= modes.size[one] != modes.size[other]

        def replaced(pairs: Mask, entries: Mask) -> Mask:
            last, last_twin = np.full((2, len(modes)), -1)
            np.maximum.at(last, self.mode[entries], turn[self.seed[entries]])
            np.maximum.at(last_twin, one[pairs], last[other[pairs]])
            return np.asarray(last_twin[self.mode] > turn[self.seed])

        maybe = replaced(twins, np.ones(len(self.seed), bool))
        stays = ~replaced(twins & ~slack.any(axis=1), self.certain)
        used, mode = np.unique(self.mode[stays], return_inverse=True)
        return Reach(modes[used], self.seed[stays], mode, np.append(self.excused, self.seed[maybe]))


def kept_modes(setting: Setting, reach: Reach, centers: Points) -> Kept:
    """The modes that the centres stand for, whatever their order."""
    kept = _matched(setting, reach.modes, centers)
    mode, by, squared = pairs_within(reach.modes.at, kept.modes.at, _around_h(setting, reach))
    near, _ = setting.bounds.sides(squared, setting.h, reach.modes.e[mode] + kept.modes.e[by])
    mode, by = mode[near], by[near]
    covers = may_outrank(kept.modes[by], reach.modes[mode])
    viable = _viable(reach, kept, mode[covers], by[covers])
    _require_apart(setting, kept.select(viable), centers)
    covered = np.isin(reach.mode, mode[covers & viable[by]])
    lost = ~np.isin(reach.seed, np.append(reach.excused, reach.seed[covered]))
    if lost.any():
        raise _lost(setting, reach, kept, int(reach.mode[lost.argmax()]), mode, by)
    return kept.select(viable)


def may_outrank(one: Means, other: Means) -> Mask:
    """MS-RANK. Coordinates that tie within their bounds may go either way."""
    above, tied = one.size > other.size, one.size == other.size
    for gap, slack in zip((one.at - other.at).T, (one.error + other.error).T, strict=True):
        above |= tied & (gap > -slack)
        tied &= np.abs(gap) <= slack
    return np.asarray(above | tied)


def misplaced(kept: Kept) -> int | None:
    """The first centre that cannot come after the one before it."""
    starts = np.flatnonzero(np.diff(kept.center, prepend=-1))
    stops = np.append(starts[1:], len(kept.center))
    for center in 1 + np.flatnonzero(~may_outrank(kept.modes[starts[:-1]], kept.modes[starts[1:]])):
        earlier, later = np.mgrid[
            starts[center - 1] : starts[center], starts[center] : stops[center]
        ]
        if not may_outrank(kept.modes[earlier.ravel()], kept.modes[later.ravel()]).any():
            return int(center)
    return None


def only_centers(setting: Setting, reach: Reach) -> Points | None:
    """The right centres, if rounding can change neither them nor their order."""
    modes, rules = reach.modes, setting.rules
    if not len(modes) or not reach.certain.all():
        return None
    centers = rules.suppress(rules.rank(Modes(modes.at, modes.size)))
    kept = _matched(setting, modes, centers, exactly=True)
    kept = kept.select(_strongest(kept))
    top, mode, squared = pairs_within(kept.modes.at, modes.at, _around_h(setting, reach))
    near, far = setting.bounds.sides(squared, setting.h, kept.modes.e[top] + modes.e[mode])
    rivals = may_outrank(kept.modes[top], modes[mode]) & may_outrank(modes[mode], kept.modes[top])
    swaps = may_outrank(kept.modes[1:], kept.modes[:-1])
    return None if (near & (far | (rivals & (squared > 0)))).any() or swaps.any() else centers


def pairs_within(ones: Points, others: Points, reach: float) -> tuple[Indices, Indices, Distances]:
    """The numbers of each close pair, and its squared distance."""
    found, count = [(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0))], 0
    for block in neighbors.blocks_within(others, ones, reach):
        i, j = np.nonzero(block.squared <= reach * reach)
        found.append((block.positions[i], block.rows[j], block.squared[i, j]))
        count += len(i)
        if count > MOST_PAIRS:
            raise InconclusiveError("too many modes lie close to the centres to compare them all")
    one, other, squared = zip(*found, strict=True)
    return np.concatenate(one), np.concatenate(other), np.concatenate(squared)


def _around_h(setting: Setting, reach: Reach) -> float:
    """More than any distance between modes that may count as at most h."""
    doubt = setting.bounds.doubt(setting.h, 2 * reach.modes.e.max(keepdims=True))
    return 1.01 * float(np.sqrt(setting.h.value**2 + doubt[0]))


def _strongest(kept: Kept) -> Indices:
    order = np.lexsort((-kept.modes.size, kept.center))
    return order[np.flatnonzero(np.diff(kept.center[order], prepend=-1))]


def _matched(setting: Setting, modes: Means, centers: Points, exactly: bool = False) -> Kept:
    """Every centre is a mode that a seed can reach."""
    bounds = setting.bounds.column_errors(modes.size)
    printed = np.broadcast_to(0.0 if exactly else setting.allowance.printed, centers.shape)
    reach = 1.01 * (norms(bounds).max() + norms(printed).max())
    center, mode, _ = pairs_within(centers, modes.at, reach)
    slack = 0 if exactly else bounds[mode] + printed[center]
    same = (np.abs(centers[center] - modes.at[mode]) <= slack).all(axis=1)
    if len(strays := np.setdiff1d(np.arange(len(centers)), center[same])):
        stray = centers[strays[0]]
        gaps = norms(modes.at - stray)
        raise WrongCentersError(
            "MS-MOVE",
            "a centre is no mode that a seed can reach",
            f"centre {strays[0]} is {point_text(stray)}, {gaps.min():.3g} from the nearest mode,"
            f" {point_text(modes.at[gaps.argmin()])}",
        )
    order = np.argsort(center[same], kind="stable")
    return Kept(center[same][order], modes[mode[same][order]])


def _viable(reach: Reach, kept: Kept, mode: Indices, by: Indices) -> Mask:
    """A centre that alone can account for a certain mode must be a mode that does so.

    This tells apart modes that are too close for the centre's digits to.
    """
    count = int(kept.center[-1]) + 1
    debts, debtors = np.divmod(np.unique(mode * count + kept.center[by]), count)
    sole = np.bincount(debts, minlength=len(reach.modes)) == 1
    sole &= np.isin(np.arange(len(reach.modes)), reach.mode[reach.certain])
    owed = np.bincount(debtors[sole[debts]], minlength=count)
    paid = np.bincount(by[sole[mode]], minlength=len(kept.center))
    viable = paid == owed[kept.center]
    # Where none will do, any one of them shows the fault.
    viable[_strongest(kept)] |= np.bincount(kept.center[viable], minlength=count) == 0
    return np.asarray(viable)


def _require_apart(setting: Setting, kept: Kept, centers: Points) -> None:
    """No two centres are surely within h."""
    one, other, squared = pairs_within(kept.modes.at, kept.modes.at, setting.h.value * 1.01)
    _, far = setting.bounds.sides(squared, setting.h, kept.modes.e[one] + kept.modes.e[other])
    close = ~far & (kept.center[one] < kept.center[other])
    codes = kept.center[one[close]] * len(centers) + kept.center[other[close]]
    codes, counts = np.unique(codes, return_counts=True)
    (first, second), choices = np.divmod(codes, len(centers)), np.bincount(kept.center)
    for at in np.flatnonzero(counts == choices[first] * choices[second])[:1]:
        gap = norms(centers[[first[at]]] - centers[second[at]])[0]
        where = f"centres {first[at]} and {second[at]} are {gap:.6g} apart"
        raise WrongCentersError("MS-SUPPRESS", "two centres lie within h", where)


def _lost(
    setting: Setting, reach: Reach, kept: Kept, lost: int, mode: Indices, by: Indices
) -> WrongCentersError:
    at = reach.modes.at[lost]
    row = norms(setting.points - at).argmin()
    where = f"the mode {point_text(at)}, of intensity {reach.modes.size[lost]}, near row {row}"
    if len(weaker := by[mode == lost]):
        weakest = weaker[kept.modes.size[weaker].argmin()]
        size = kept.modes.size[weakest]
        clause = "MS-RANK" if size == reach.modes.size[lost] else "MS-INTENSITY"
        where += f", outranks centre {kept.center[weakest]}, of intensity {size}"
        return WrongCentersError(clause, "a mode is discarded for one that ranks below it", where)
    summary = "a mode is missing, though no centre lies within h of it"
    return WrongCentersError("MS-SUPPRESS", summary, where)
