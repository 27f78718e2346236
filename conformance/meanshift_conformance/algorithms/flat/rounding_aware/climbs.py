"""The climb, through each outcome of each undecided step: the modes that a seed can reach.

A position is known by the window that made it, so that seeds which meet climb on as one.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from meanshift_reference.arrays import Counts, Indices, Mask, Points

from ....judging.rounding import Bounds, InconclusiveError, Means, norms, point_text, squares
from .geometry import distinct_rows, kth_squared
from .joining import Moves, first_join
from .setting import FitSetting
from .windows import Windows

MOST_STATES = 100_000  # beyond one for each seed and move
MOST_ROUNDS = 2000
NO_MODE = -1


@dataclass(frozen=True)
class Climbs:
    """Seed `seed[i]` can end at mode `mode[i]`, after from `fewest[i]` to `most[i]` moves.

    `doubt` names the first undecided step.
    """

    modes: Means
    seed: Indices
    mode: Indices
    fewest: Counts
    most: Counts
    doubt: str

    def select(self, which: Indices | Mask) -> "Climbs":
        ends = self.seed[which], self.mode[which], self.fewest[which], self.most[which]
        return Climbs(self.modes, *ends, self.doubt)

    def moves(self) -> tuple[int, list[tuple[int, int]]]:
        """The least that the most moves of any seed can be, and the ranges that it can lie in."""
        fewest = np.full(self.seed.max() + 1, self.fewest.max())
        np.minimum.at(fewest, self.seed, self.fewest)
        least = int(fewest[self.seed].max())
        ranges = set(zip(self.fewest.tolist(), self.most.tolist(), strict=True))
        return least, sorted((max(low, least), high) for low, high in ranges if high >= least)


@dataclass(frozen=True)
class Front:
    """Seed `seed[i]` may be at `places[place[i]]`. A key holds a window's size and fingerprint."""

    places: Means
    keys: Points
    seed: Indices
    place: Indices

    @classmethod
    def of(cls, places: Means, keys: Points, seed: Indices, place: Indices) -> "Front":
        """With nothing twice, and in an order that depends only on what is there."""
        if len(seed) == 0:
            return cls(places[:0], keys[:0], seed, place)
        used, place = np.unique(place, return_inverse=True)
        firsts, groups = distinct_rows(keys[used])
        seed, place = np.divmod(np.unique(seed * len(firsts) + groups[place]), len(firsts))
        return cls(places[used[firsts]], keys[used[firsts]], seed, place)

    def select(self, which: Mask) -> "Front":
        return Front.of(self.places, self.keys, self.seed[which], self.place[which])

    def equals(self, other: "Front") -> bool:
        pairs = (self.keys, other.keys), (self.seed, other.seed), (self.place, other.place)
        return all(np.array_equal(ours, theirs) for ours, theirs in pairs)


@dataclass
class BranchingClimber:
    """Without `branching`, each step goes as float64 takes it, which is one of the ways allowed."""

    setting: FitSetting
    branching: bool
    doubt: str = ""
    budget: int = MOST_STATES
    ends: list[tuple[Front, int, int]] = field(default_factory=list)
    paths: list[Moves] = field(default_factory=list)

    def climb(self, starts: Means) -> Climbs:
        choices = self.setting.choices
        windows = Windows(
            self.setting.points, self.setting.h.value, choices.window_edge == "closed"
        )
        each, keys = np.arange(len(starts)), np.zeros((len(starts), 3 + starts.at.shape[1]))
        keys[:, 1] = -1 - each  # no window has such a fingerprint
        front = self._without_lone_rows(Front(starts, keys, each, each))
        limit = self.setting.moves_allowed
        first_limit = last_limit = limit
        if self.setting.waived in ("MS-LIMIT", "MS-STOP"):
            first_limit, last_limit = limit - 1, limit + 1
        moves = 0
        while len(front.seed) and moves < last_limit:
            moves += 1
            if moves > MOST_ROUNDS and self.doubt:
                raise InconclusiveError("an undecided climb is too long to follow", self.doubt)
            stuck, stopped, going = self._move(windows, front)
            # Once a move changes nothing, every later one offers the same ends.
            last = last_limit if going.equals(front) else moves
            self.ends += [(stuck, moves - 1, last - 1), (stopped, moves, last)]
            front, moves = going, last
            if moves >= first_limit:
                kept = front.keys if choices.at_limit == "counts" else np.zeros_like(front.keys)
                self.ends.append((replace(front, keys=kept), moves, moves))
        climbs = self._gathered(starts)
        return self._joined(climbs) if self.paths else climbs

    def _without_lone_rows(self, front: Front) -> Front:
        """MS-SEEDS. A row that may or may not be lone goes both ways."""
        setting = self.setting
        if not setting.has_lone_noise:
            return front
        gaps = kth_squared(setting.points, 2) if len(setting.points) > 1 else np.array([np.inf])
        _, groups = distinct_rows(np.concatenate([setting.points, front.places.at]))
        rows = np.empty(groups.max() + 1, np.intp)
        rows[groups[: len(gaps)]] = np.arange(len(gaps))
        gaps = gaps[rows[groups[len(gaps) :]]]
        near, far = setting.bounds.sides(gaps, setting.lone_reach, 2 * front.places.e)
        if (near & far).any():
            self.doubt = "a row's nearest lies at h from it, within rounding"
        if not self.branching:
            far = gaps > setting.lone_reach.value**2
            near = ~far
        self.ends.append((front.select(far), 0, 0))
        return front.select(near)

    def _joined(self, climbs: Climbs) -> Climbs:
        """Each seed in turn, since it may join the mode of any before it."""
        every = Moves(
            np.concatenate([moves.seed for moves in self.paths]),
            Means.joined([moves.ends for moves in self.paths]),
            np.concatenate([moves.length for moves in self.paths]),
            np.concatenate([moves.e for moves in self.paths]),
        )
        known: list[int] = []
        for end in np.argsort(climbs.seed, kind="stable"):
            moves = 0
            if known:
                path = every.select(np.flatnonzero(every.seed == climbs.seed[end]))
                moves, mode, doubt = first_join(self.setting, path, climbs.modes[np.array(known)])
                self.doubt = self.doubt or doubt
            if moves:
                climbs.mode[end], climbs.fewest[end], climbs.most[end] = known[mode], moves, moves
            elif climbs.mode[end] not in (NO_MODE, *known):
                known.append(climbs.mode[end])
        return replace(climbs, doubt=self.doubt)

    @property
    def bounds(self) -> Bounds:
        # A plain climb that is decided under the identity too need never be repeated.
        return self.setting.bounds if self.branching else self.setting.bounds.with_identity()

    def _move(self, windows: Windows, front: Front) -> tuple[Front, Front, Front]:
        """MS-EMPTY, MS-MOVE and MS-STOP: those that cannot move, that stop, and that go on."""
        parents, tallies = self._windows(windows, front.places)
        filled = tallies[:, -3] > 0
        stuck = front.select(np.isin(front.place, parents[~filled]))
        parents, tallies = parents[filled], tallies[filled]
        before, sizes = front.places[parents], tallies[:, -3].astype(np.intp)
        after = self.bounds.means(tallies[:, :-3] / sizes[:, None], sizes, before.error == 0)
        self.setting.require_digits(float(after.e.max(initial=0)))
        keys = np.column_stack([tallies[:, -3:], after.error == 0])
        may_stop, may_go = self._stops(before, after)
        first, last = parents.searchsorted(front.place), parents.searchsorted(front.place, "right")
        ways = last - first
        self.budget -= int((ways - 1).clip(0).sum())
        if self.budget < 0:
            raise InconclusiveError("too many climbs are undecided to follow them all", self.doubt)
        seed = front.seed.repeat(ways)
        way = np.arange(len(seed)) + (last - np.cumsum(ways)).repeat(ways)
        if self.setting.choices.joins_early:
            lengths = norms(after.at - before.at)
            self.paths.append(Moves(seed, after[way], lengths[way], before.e[way]))
        stops, goes = may_stop[way], may_go[way]
        if self.setting.choices.stops_together:
            stops = stops & np.isin(seed, [*seed[stops], *stuck.seed]).all()
            goes = goes | goes.any()
        going = Front.of(after, keys, seed[goes], way[goes])
        if not self.setting.choices.makes_last_move:
            # The mode is the position before the move, with the intensity of the move's window.
            after = Means(before.at, sizes, before.error)
            keys = np.column_stack([sizes, front.keys[parents, 1:]])
        return stuck, Front.of(after, keys, seed[stops], way[stops]), going

    def _windows(self, windows: Windows, places: Means) -> tuple[Indices, Points]:
        e = places.e
        if self.setting.waived == "MS-WINDOW":
            e = norms(self.bounds.column_errors(places.size))
        # Each undecided row costs a branch. A plain climb needs only the first, to name it.
        enough = self.budget + 1 if self.branching else int(not self.doubt)
        survey = windows.survey(places.at, self.bounds.doubt(self.setting.h, e), enough)
        if len(survey.rows):
            self.doubt = self.doubt or windows.describe(survey, places.at)
            if self.branching:
                return windows.branches(survey, places.at, self.budget)
        return np.arange(len(places)), survey.tallies

    def _stops(self, before: Means, after: Means) -> tuple[Mask, Mask]:
        tolerance, shifts = self.setting.tolerance, after.at - before.at
        closed = self.setting.choices.stop_edge == "closed"
        stops = (np.less_equal if closed else np.less)(norms(shifts), tolerance.value)
        doubt = self.bounds.doubt(tolerance, before.e + after.e, direct=True)
        excess = squares(shifts) - tolerance.value**2
        # A length that is summed a column at a time can round where its square does not.
        stops = np.where((doubt == 0) & (excess == 0), closed, stops)
        undecided = (np.abs(excess) < doubt) | (self.setting.waived == "MS-STOP")
        if undecided.any():
            end = point_text(after.at[undecided.argmax()])
            self.doubt = self.doubt or f"the move to {end} is as long as tol, within rounding"
        undecided &= self.branching
        return stops | undecided, ~stops | undecided

    def _gathered(self, starts: Means) -> Climbs:
        ends = [end for end in self.ends if len(end[0].seed)]
        if not ends:
            none = np.empty(0, np.intp)
            return Climbs(starts, none, none, none, none, self.doubt)
        fronts, fewest, most = zip(*ends, strict=True)
        offsets = np.cumsum([0, *(len(front.places) for front in fronts)])
        place = np.concatenate([f.place + at for f, at in zip(fronts, offsets, strict=False)])
        keys = np.concatenate([front.keys for front in fronts])
        firsts, groups = distinct_rows(keys)
        counts = [len(front.seed) for front in fronts]
        return Climbs(
            Means.joined([front.places for front in fronts])[firsts],
            np.concatenate([front.seed for front in fronts]),
            np.where(keys[place, 0] == 0, NO_MODE, groups[place]),
            np.repeat(fewest, counts),
            np.repeat(most, counts),
            self.doubt,
        )
