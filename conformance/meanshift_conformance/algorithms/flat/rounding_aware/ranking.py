"""MS-RANK and MS-EQUAL-MODES: the modes that the seeds can reach, and how they may rank."""

from dataclasses import dataclass

import numpy as np

from meanshift_reference.arrays import Indices, Mask
from meanshift_reference.choices.flat import FlatChoices

from ....judging.rounding import Means
from .climbs import NO_MODE, Climbs
from .geometry import pairs_within
from .setting import FitSetting


@dataclass(frozen=True)
class Modes(Means):
    """The first seed to reach a mode has a turn from `earliest` to `latest`."""

    earliest: Indices
    latest: Indices

    def __getitem__(self, which: Indices | Mask | slice) -> "Modes":
        return Modes(*(values[which] for values in vars(self).values()))

    def may_outrank(self, other: "Modes", choices: FlatChoices) -> Mask:
        """Coordinates that tie within their bounds may go either way."""
        sooner = self.earliest <= other.latest
        if choices.merge_keeps == "first":
            return sooner
        above, tied = self.size > other.size, self.size == other.size
        if choices.rank_ties == "seeds":
            return np.asarray(above | (tied & sooner))
        for gap, slack in zip((self.at - other.at).T, (self.error + other.error).T, strict=True):
            above |= tied & (gap > -slack)
            tied &= np.abs(gap) <= slack
        return np.asarray(above | tied)

    def in_order(self, choices: FlatChoices) -> Indices:
        """Their numbers, the best first, as they stand in float64."""
        ties = [self.earliest] if choices.rank_ties == "seeds" else -self.at.T[::-1]
        return np.lexsort(
            [self.earliest] if choices.merge_keeps == "first" else [*ties, -self.size]
        )


@dataclass(frozen=True)
class Reach:
    """Seed `seed[i]` may give the mode `modes[mode[i]]`. One in `excused` may give none."""

    modes: Modes
    seed: Indices
    mode: Indices
    excused: Indices

    @classmethod
    def of(cls, setting: FitSetting, climbs: Climbs, seeds: Indices) -> "Reach":
        choices, moved = setting.choices, climbs.mode != NO_MODE
        used, mode = np.unique(climbs.mode[moved], return_inverse=True)
        seed, mode = np.divmod(np.unique(climbs.seed[moved] * len(used) + mode), len(used))
        excused = seeds if setting.waived in ("MS-BINS", "MS-SEEDS") else climbs.seed[~moved]
        means, turns = climbs.modes[used], np.zeros((2, len(used)), np.intp)
        reach = cls(Modes(means.at, means.size, means.error, *turns), seed, mode, excused)
        if choices.merge_keeps == "first" or choices.rank_ties == "seeds":
            reach._find_turns(seeds)
        if choices.merge_keeps == "strongest" and choices.equal_modes == "last":
            return reach._last_of_equals(seeds)
        return reach

    @property
    def certain(self) -> Mask:
        """For each entry, whether that seed gives that mode whatever rounding does."""
        single: Mask = np.bincount(self.seed)[self.seed] == 1
        return single & ~np.isin(self.seed, self.excused)

    def _twins(self) -> tuple[Indices, Indices, Mask]:
        """The pairs of modes that may be at one position, and whether they surely are."""
        modes = self.modes
        one, other, _ = pairs_within(modes.at, modes.at, 2 * modes.e.max())
        slack = modes.error[one] + modes.error[other]
        twins = (np.abs(modes.at[one] - modes.at[other]) <= slack).all(axis=1)
        return one[twins], other[twins], np.asarray(~slack[twins].any(axis=1))

    def _find_turns(self, seeds: Indices) -> None:
        turn, first = np.full(seeds.max() + 1, len(seeds)), np.full(len(self.modes), len(seeds))
        np.minimum.at(turn, seeds, np.arange(len(seeds)))
        turns, certain = turn[self.seed], self.certain
        np.minimum.at(first, self.mode, turns)
        one, other, _ = self._twins()
        self.modes.earliest[:] = first
        np.minimum.at(self.modes.earliest, one, first[other])
        np.maximum.at(self.modes.latest, self.mode, turns)
        np.minimum.at(self.modes.latest, self.mode[certain], turns[certain])

    def _last_of_equals(self, seeds: Indices) -> "Reach":
        """A later seed at the same position replaces a seed's mode."""
        modes, turn = self.modes, np.zeros(seeds.max() + 1, np.intp)
        np.maximum.at(turn, seeds, np.arange(len(seeds)))
        one, other, surely = self._twins()
        unlike = modes.size[one] != modes.size[other]

        def replaced(pairs: Mask, entries: Mask) -> Mask:
            last, last_twin = np.full((2, len(modes)), -1)
            np.maximum.at(last, self.mode[entries], turn[self.seed[entries]])
            np.maximum.at(last_twin, one[pairs], last[other[pairs]])
            return np.asarray(last_twin[self.mode] > turn[self.seed])

        maybe = replaced(unlike, np.ones(len(self.seed), bool))
        stays = ~replaced(unlike & surely, self.certain)
        used, mode = np.unique(self.mode[stays], return_inverse=True)
        return Reach(modes[used], self.seed[stays], mode, np.append(self.excused, self.seed[maybe]))
