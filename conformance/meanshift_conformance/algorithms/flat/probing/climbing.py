"""Probes of the window, the stop and the limit on moves."""

import math
from functools import partial

import numpy as np

from meanshift_reference.arrays import Points
from meanshift_reference.choices.flat import FlatChoices
from meanshift_reference.choices.record import steps
from meanshift_reference.fast.flat import FastRules

from ....formats.cases import Json
from .inquiry import CLOSE, TINY_UNIT, Fit, Inquiry, column, same_labels, same_n_iter

TRAIL_H = 10000.37


def window_edge(inquiry: Inquiry) -> None:
    """Two piles at exactly h meet in the middle, or stay where they are."""
    got = inquiry.fit(X=column(0, 0, 1, 1), bandwidth=1)
    places = set(got.centers.round(4).ravel().tolist()) if got else set()
    if places == {0.5} or (places and places <= {0, 1}):
        inquiry.found["window_edge"] = "closed" if places == {0.5} else "open"
    if inquiry.choices.window_edge == "open":
        inquiry.found.pop("zero_estimate", None)  # with h = 0 there is no mode either way


def _short_move(inquiry: Inquiry, length: float, h: float, **options: float) -> Fit | None:
    """The first seed moves by `length` times h. If it goes on, a pile draws it away."""
    rows = [0, 2 * length, *[1 + length / 2] * 2, *[1.4375] * 8]
    got = inquiry.fit(X=column(*(row * h for row in rows)), bandwidth=h, **options)
    return got if got and got.has_center([1.35 * h], 0.02 * h) else None


def _stops(inquiry: Inquiry, h: float, length: float, **options: float) -> bool | None:
    got = _short_move(inquiry, length, h, **options)
    return got.has_center([0], h / 8) if got else None


def _stops_after(inquiry: Inquiry, h: float, distance: float) -> bool | None:
    return _stops(inquiry, h, distance / h)


def tolerance(inquiry: Inquiry) -> None:
    """One that is too fine to measure is given as the finest that can be."""
    finest = 1e-6 if inquiry.is_float32 else 1e-12
    widest = steps(FlatChoices)["tolerance"].most
    # An absolute one may show only beside a tiny h.
    h = next((h for h in (1, TINY_UNIT) if _stops(inquiry, h, finest) is not False), None)
    if h is None:
        inquiry.found |= {"tolerance": finest, "tolerance_unit": "bandwidth"}
        return
    here, wider = (partial(_stops_after, inquiry, unit) for unit in (h, 2 * h))
    if here(1.01 * widest * h) is not False:
        return
    number = inquiry.bisect(here, finest * h, 1.01 * widest * h)
    if number is None or number > widest:
        return
    if inquiry.turns_at(wider, number):
        inquiry.found |= {"tolerance": number, "tolerance_unit": "absolute"}
    elif h == 1 and inquiry.turns_at(wider, 2 * number):
        inquiry.found |= {"tolerance": number, "tolerance_unit": "bandwidth"}
    if got := _short_move(inquiry, number / h / 2, h):
        _read_last_move(inquiry, got, number / 2)


def _read_last_move(inquiry: Inquiry, got: Fit, length: float) -> None:
    made, unmade = (got.has_center([end], length / 4) for end in (length, 0))
    if made != unmade:
        inquiry.found["makes_last_move"] = made


def stop_edge(inquiry: Inquiry) -> None:
    """Only a given tolerance can equal a move exactly."""
    tol = 2.0**-6
    stops = partial(_stops, inquiry, 1, tol=tol)
    if inquiry.turns_at(stops, tol) and (on_it := stops(tol)) is not None:
        inquiry.found["stop_edge"] = "closed" if on_it else "open"
    if got := _short_move(inquiry, tol / 2, 1, tol=tol):
        _read_last_move(inquiry, got, tol / 2)


def number_type(inquiry: Inquiry) -> None:
    """A mean of a third shows how many digits it was kept in."""
    given = {"X": column(0, 0, 1), "bandwidth": 4}
    wide, narrow = inquiry.fit(**given), inquiry.fit(**given, dtype="float32")
    if wide and narrow and wide.has_center([1 / 3], 1e-12) and narrow.has_center([1 / 3], 1e-6):
        inquiry.found["keeps_float32"] = not narrow.has_center([1 / 3], 1e-12)


def counting(inquiry: Inquiry) -> None:
    inquiry.rule_out(["counts_last_move"], [{"X": column(0, 0), "bandwidth": 1}], same_n_iter)


def joining(inquiry: Inquiry) -> None:
    """A row lands near the first mode. If it climbs on, it stays there, or sees a pile."""
    rows = [*[[0.0, 0.0]] * 4, [-0.9, 0], [0.9, 0]]
    questions = [{"X": rows + [[-0.18, 0.99]] * pile, "bandwidth": 1} for pile in (0, 2, 40)]
    questions.append(questions[2] | {"seeds": [[0, 0], [-0.9, 0]]})
    inquiry.rule_out(
        ["joins_early"], questions, lambda *fits: same_n_iter(*fits) and same_labels(*fits)
    )


def _trail(moves: int) -> list[list[float]]:
    """Rows laid so that each move from 0 brings just one more into reach."""
    rows, position = np.zeros(1), 0.0
    for _ in range(moves):
        rows = np.append(rows, math.floor(position + TRAIL_H) - 1)
        position = rows[np.abs(rows - position) <= TRAIL_H].mean()
    return column(*rows.tolist())


def limit(inquiry: Inquiry) -> None:
    """Beside a trail lie a pile that stops after one move, and a pair that stops after two."""
    rows = [[x + 7] for (x,) in _trail(6)]  # so that no row is at h from a grid point
    rows += column(*(TRAIL_H * at for at in (-8, -8, -15.9, -15.7)))
    questions = [{"X": rows, "bandwidth": TRAIL_H, "max_iter": moves} for moves in (1, 2, 3)]
    inquiry.rule_out(["extra_move", "at_limit"], questions, same_n_iter)


def default_limit(inquiry: Inquiry) -> None:
    """Follow a long trail. A limit that it does not reach is given as the next power of ten."""
    alone = inquiry.offers("seeds")
    far = [-8 * TRAIL_H]  # its mode spares the fit from having none
    given: Json = {"X": [*_trail(1100 if alone else 310), far, far], "bandwidth": TRAIL_H}
    given |= {"seeds": [[0], far]} if alone else {}
    if not (got := inquiry.fit(**given)):
        return
    moves = _moves_allowed(inquiry, given, got)
    extra = inquiry.found.get("extra_move", moves % 10 == 1)
    if not steps(FlatChoices)["max_iter"].allows(moves - extra):
        return
    values = {"max_iter": moves - extra, "extra_move": extra}
    fates = [inquiry.found["at_limit"]] if "at_limit" in inquiry.found else ["counts", "dropped"]
    fitting = [
        fate
        for fate in fates
        if inquiry.explains(values | {"at_limit": fate}, given, got, same_n_iter)
    ]
    # The answer shows the limit only if another one would have changed it.
    other = {"max_iter": 300 if moves - extra > 310 else 1000}
    if fitting and not inquiry.explains(other, given, got, same_n_iter):
        inquiry.found |= values if extra else {"max_iter": moves}
        inquiry.found |= {"at_limit": fitting[0]} if len(fitting) == 1 else {}


def _moves_allowed(inquiry: Inquiry, given: Json, got: Fit) -> int:
    rules = FastRules(TRAIL_H, max_iter=10_000, choices=inquiry.choices)
    path: list[Points] = [
        step.ends[0] for step in rules.steps(np.array(given["X"]), np.zeros((1, 1)))
    ]
    beyond: int = 10 ** len(str(len(path))) + inquiry.choices.extra_move
    if isinstance(n_iter := got.output.get("n_iter"), int):
        moves = n_iter + (not inquiry.choices.counts_last_move)
        return moves if moves < len(path) - inquiry.choices.joins_early else beyond
    near = CLOSE * TRAIL_H
    if ends := [move for move, end in enumerate(path[:-2], 1) if got.has_center(end, near)]:
        return ends[0]
    if got.has_center(path[-1], near) or "seeds" not in given:
        return beyond
    # The seed was dropped, so find how far along its path it must start in order to finish.
    enough, too_many = 1, len(path)
    while too_many - enough > 1:
        moves = (enough + too_many) // 2
        later = inquiry.fit(**given | {"seeds": [path[-moves - 1].tolist(), given["seeds"][1]]})
        finishes = later and later.has_center(path[-1], near)
        enough, too_many = (moves, too_many) if finishes else (enough, moves)
    return enough
