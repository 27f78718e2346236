"""From the modes that the seeds can reach to the centres: MS-RANK and MS-SUPPRESS."""

from dataclasses import dataclass

import numpy as np

from meanshift_reference.arrays import Indices, Mask, Points
from meanshift_reference.choices.flat import FlatChoices

from ....judging.rounding import norms, point_text, squares
from .geometry import pairs_within
from .ranking import Modes, Reach
from .setting import FitSetting


class WrongCentersError(Exception):
    def __init__(self, clause: str, summary: str, where: str) -> None:
        self.clause, self.summary, self.where = clause, summary, where


@dataclass(frozen=True)
class Kept:
    """Centre `center[i]` may be the mode `modes[i]`. In the order of the centres."""

    center: Indices
    modes: Modes

    def select(self, which: Indices | Mask) -> "Kept":
        return Kept(self.center[which], self.modes[which])


def kept_modes(setting: FitSetting, reach: Reach, centers: Points) -> Kept:
    """The modes that the centres stand for, whatever their order."""
    kept = _matched(setting, reach.modes, centers)
    mode, by, squared = pairs_within(reach.modes.at, kept.modes.at, _around_radius(setting, reach))
    near, _ = setting.merges(squared, reach.modes.e[mode] + kept.modes.e[by])
    mode, by = mode[near], by[near]
    covers = kept.modes[by].may_outrank(reach.modes[mode], setting.choices)
    viable = _viable(reach, kept, mode[covers], by[covers], setting.choices)
    _require_apart(setting, kept.select(viable), centers)
    covered = np.isin(reach.mode, mode[covers & viable[by]])
    lost = ~np.isin(reach.seed, np.append(reach.excused, reach.seed[covered]))
    if lost.any():
        raise _lost(setting, reach, kept, int(reach.mode[lost.argmax()]), mode, by)
    return kept.select(viable)


def misplaced(kept: Kept, choices: FlatChoices) -> int | None:
    """The first centre that cannot come after the one before it."""
    starts = np.flatnonzero(np.diff(kept.center, prepend=-1))
    stops = np.append(starts[1:], len(kept.center))
    in_order = kept.modes[starts[:-1]].may_outrank(kept.modes[starts[1:]], choices)
    for center in 1 + np.flatnonzero(~in_order):
        earlier, later = np.mgrid[
            starts[center - 1] : starts[center], starts[center] : stops[center]
        ]
        if not kept.modes[earlier.ravel()].may_outrank(kept.modes[later.ravel()], choices).any():
            return int(center)
    return None


def only_centers(setting: FitSetting, reach: Reach) -> Points | None:
    """The right centres, if rounding can change neither them nor their order."""
    modes, choices = reach.modes, setting.choices
    if not len(modes) or not reach.certain.all():
        return None
    left, tops = modes.in_order(choices), []
    while len(left):
        tops.append(left[0])
        top, rest = modes[left[:1]], modes[left[1:]]
        squared = squares(rest.at - top.at)
        near, far = setting.merges(squared, top.e + rest.e)
        if (near & (far | (rest.may_outrank(top, choices) & (squared > 0)))).any():
            return None
        left = left[1:][far]
    kept = modes[np.array(tops)]
    return None if kept[1:].may_outrank(kept[:-1], choices).any() else kept.at


def _around_radius(setting: FitSetting, reach: Reach) -> float:
    """More than any distance between modes that may count as within the merge radius."""
    doubt = setting.bounds.doubt(setting.radius, 2 * reach.modes.e.max(keepdims=True))
    return 1.01 * float(np.sqrt(setting.radius.value**2 + doubt[0]))


def _best(kept: Kept, choices: FlatChoices) -> Indices:
    """For each centre, the entry whose mode ranks first."""
    order = kept.modes.in_order(choices)
    return order[np.unique(kept.center[order], return_index=True)[1]]


def _matched(setting: FitSetting, modes: Modes, centers: Points) -> Kept:
    """Every centre is a mode that a seed can reach."""
    bounds = np.maximum(setting.bounds.column_errors(modes.size), modes.error)
    printed = np.broadcast_to(setting.allowance.printed, centers.shape)
    reach = 1.01 * (norms(bounds).max() + norms(printed).max())
    center, mode, _ = pairs_within(centers, modes.at, reach)
    slack = bounds[mode] + printed[center]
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


def _viable(reach: Reach, kept: Kept, mode: Indices, by: Indices, choices: FlatChoices) -> Mask:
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
    viable[_best(kept, choices)] |= np.bincount(kept.center[viable], minlength=count) == 0
    return np.asarray(viable)


def _require_apart(setting: FitSetting, kept: Kept, centers: Points) -> None:
    """No two centres are surely within the merge radius."""
    one, other, squared = pairs_within(kept.modes.at, kept.modes.at, setting.radius.value * 1.01)
    _, far = setting.merges(squared, kept.modes.e[one] + kept.modes.e[other])
    close = ~far & (kept.center[one] < kept.center[other])
    codes = kept.center[one[close]] * len(centers) + kept.center[other[close]]
    codes, counts = np.unique(codes, return_counts=True)
    (first, second), choices = np.divmod(codes, len(centers)), np.bincount(kept.center)
    for at in np.flatnonzero(counts == choices[first] * choices[second])[:1]:
        gap = norms(centers[[first[at]]] - centers[second[at]])[0]
        where = f"centres {first[at]} and {second[at]} are {gap:.6g} apart"
        raise WrongCentersError(
            "MS-SUPPRESS", f"two centres lie within {_radius_text(setting)}", where
        )


def _lost(
    setting: FitSetting, reach: Reach, kept: Kept, lost: int, mode: Indices, by: Indices
) -> WrongCentersError:
    at = reach.modes.at[lost]
    row = norms(setting.points - at).argmin()
    where = f"the mode {point_text(at)}, of intensity {reach.modes.size[lost]}, near row {row}"
    if len(weaker := by[mode == lost]):
        weakest = weaker[kept.modes.size[weaker].argmin()]
        size = kept.modes.size[weakest]
        by_order = size == reach.modes.size[lost] or setting.choices.merge_keeps == "first"
        clause = "MS-RANK" if by_order else "MS-INTENSITY"
        where += f", outranks centre {kept.center[weakest]}, of intensity {size}"
        return WrongCentersError(clause, "a mode is discarded for one that ranks below it", where)
    summary = f"a mode is missing, though no centre lies within {_radius_text(setting)} of it"
    return WrongCentersError("MS-SUPPRESS", summary, where)


def _radius_text(setting: FitSetting) -> str:
    share = setting.choices.merge_radius
    return "h" if share == 1 else f"{share:g} h"
