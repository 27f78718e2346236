"""Probes of the limit on moves, with a trail that one seed takes many moves to follow."""

import math
from bisect import bisect_left, bisect_right
from functools import cache
from itertools import product

import numpy as np

from meanshift_reference.choices.flat import FlatChoices
from meanshift_reference.choices.record import steps

from ....formats.cases import Json
from .subject import CLOSE, FlatSubject, column, same_n_iter

H = 8192
RAILS = 4  # columns, in each of which two rails run beside the trail
ASIDE, TILT = 0.75 * H, H / 64  # the tilt keeps every corner off the trail
REACH = math.sqrt(H**2 - ASIDE**2 - TILT**2)  # how far along the rails a seed on the trail sees
START = 8  # the first row, which at 0 would lie on the edge of a corner's window
LENGTHS = 310, 1100
USUAL = 300, 301, 1000, 1001


def limit(subject: FlatSubject) -> None:
    """Each move from 7 brings one more row into reach. A pile and a pair stop after one and two."""
    rows = column(7, 8190, 12280, 15000, 17050, 20500, *(H * at for at in (-8, -8, -15.9, -15.7)))
    questions = [{"X": rows, "bandwidth": H, "max_iter": moves} for moves in (1, 2, 3)]
    subject.rule_out(["extra_move", "at_limit"], questions, same_n_iter)


def _lay(laying: int, first: int, tolerance: float) -> tuple[list[int], list[float]]:
    """Where the pairs of rows lie, and where each move from 0 ends.

    Each of the first `laying` moves brings just enough new pairs into reach to go on. There are
    `first` more at the start, or the first row would draw the seeds on them together.
    """
    pairs, path = [math.floor(REACH) - 2] * first, [0.0]

    def mean(at: float) -> float:
        seen = pairs[bisect_left(pairs, at - REACH) : bisect_right(pairs, at + REACH)]
        sees_start = at - START <= H
        return (2 * sum(seen) + START * sees_start) / (2 * len(seen) + sees_start)

    while len(path) == 1 or path[-1] - path[-2] > tolerance:
        at = path[-1]
        if len(path) <= laying:
            pairs.append(math.floor(at + REACH) - 2)
            while mean(at) - at < 1.1 * tolerance:
                pairs.append(pairs[-1])
        path.append(mean(at))
    return pairs, path[1:]


@cache
def _laid(moves: int, tolerance: float) -> tuple[list[int], list[float]]:
    """A seed runs on for a few moves past the last pair, so several layings are tried."""
    for first, spare in product(range(7, 40), (1, 2, 3)):
        pairs, path = _lay(moves - spare, first, tolerance)
        if len(path) == moves:
            break
    return pairs, path


def trail(subject: FlatSubject, moves: int) -> tuple[Json, list[float]]:
    """A question whose first row stops after this many moves along column 0, and their ends.

    A seed on a rail sees no other rail, and soon stops, so the question is quick with any seeds.
    """
    choices = subject.choices
    unit = H if choices.tolerance_unit == "bandwidth" else 1
    pairs, path = _laid(moves, choices.tolerance * unit)
    rows = np.zeros((1 + 2 * len(pairs), RAILS + 2))
    rows[0, 0] = START
    columns = 1 + np.unique(pairs, return_inverse=True)[1] % RAILS
    for side, rail in (1, rows[1::2]), (-1, rows[2::2]):
        rail[:, 0], rail[:, -1] = pairs, -side * TILT
        rail[np.arange(len(pairs)), columns] = side * ASIDE
    return {"X": rows.tolist(), "bandwidth": H}, path


def _moves_made(subject: FlatSubject, moves: int) -> int | None:
    """How far along a trail its centre lies: 0 if it has none, `None` if that cannot be read."""
    given, path = trail(subject, moves)
    if subject.offers("seeds"):
        given["seeds"] = [given["X"][0], given["X"][-1]]
    if len(path) != moves or not (got := subject.fit(**given)):
        return None
    ends = got.centers[(np.abs(got.centers[:, 1:]) <= CLOSE * H).all(axis=1), 0]
    made = np.flatnonzero((np.abs(ends[:, None] - path) <= CLOSE * H).any(axis=0)) + 1
    if len(made) == 0:
        return None if len(ends) else 0
    return moves if made[-1] >= moves - 1 else int(made[0])  # the last move may be unmade


def default_limit(subject: FlatSubject) -> None:
    """A limit that the longest trail does not reach is given as the next power of ten."""
    least = int(steps(FlatChoices)["max_iter"].least)
    enough, made = least - 1, None
    # Where every row moves until the last has stopped, the long trail could take minutes.
    is_dear = subject.choices.stops_together and not subject.offers("seeds")
    for too_many in LENGTHS[: 1 if is_dear else None]:
        if (made := _moves_made(subject, too_many)) != too_many:
            break
        enough = too_many - 1
    else:
        subject.found["max_iter"] = 10 ** len(str(too_many))
        subject.found.setdefault("extra_move", False)
        return
    fate = "counts" if made else "dropped"
    while made == 0 and too_many - enough > 1:
        # The seed was dropped, so find the longest trail that it finishes.
        moves = next((n for n in USUAL if enough < n < too_many), (enough + too_many) // 2)
        if (finished := _moves_made(subject, moves)) not in (0, moves):
            return
        enough, too_many = (moves, too_many) if finished else (enough, moves)
    if made is None or fate != subject.found.get("at_limit", fate):
        return
    moves = made or enough
    # Without `max_iter` only the sum of the limit and the extra move shows.
    extra = subject.found.get("extra_move", moves % 10 == 1)
    if moves - extra >= least:
        subject.found |= {"max_iter": moves - extra, "extra_move": extra, "at_limit": fate}
