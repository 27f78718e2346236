"""Probes of the window, the move and the stop."""

import math
from functools import partial

from meanshift_reference.choices.flat import FlatChoices
from meanshift_reference.choices.record import steps

from ....formats.messages import Rows
from .subject import TINY_UNIT, FlatReading, FlatSubject, column, same_n_iter


def window_edge(subject: FlatSubject) -> None:
    """Two piles at exactly h meet in the middle, or stay where they are."""
    got = subject.fit(X=column(0, 0, 1, 1), bandwidth=1)
    places = set(got.centers.round(4).ravel().tolist()) if got else set()
    if places == {0.5} or (places and places <= {0, 1}):
        subject.found["window_edge"] = "closed" if places == {0.5} else "open"


def _short_move(
    subject: FlatSubject, length: float, h: float, **options: float
) -> FlatReading | None:
    """The first seed moves by `length` times h. If it goes on, a pile draws it away."""
    if subject.choices.stops_together:
        return subject.fit(X=_quiet(length, h, pile=0), bandwidth=h, **options)
    rows = [0, 2 * length, *[1 + length / 2] * 2, *[1.4375] * 8]
    got = subject.fit(X=column(*(row * h for row in rows)), bandwidth=h, **options)
    return got if got and got.has_center([1.35 * h], 0.02 * h) else None


def _quiet(length: float, h: float, pile: int = 8) -> Rows:
    """Two rows meet, and their second move has this length, when every other seed is at rest.

    With more copies at a larger h, a rule on the sum or the mean of the moves shows no tolerance.
    """
    rows: Rows = [[0, 0, 0], [0, 0, 7 / 16]]
    rows += [[2 * length, side * 63 / 64, 7 / 32] for side in (1, -1)]
    rows = (rows + [[1 + length / 2, 0, 7 / 32]] * pile) * (1 if h in (1, TINY_UNIT) else 2)
    return [[value * h for value in (*row, 1 / 16)] for row in rows + [[8.0, 0, 0]] * 2]


def _all_stop(subject: FlatSubject, h: float, length: float, **options: float) -> bool | None:
    got = subject.fit(X=_quiet(length, h), bandwidth=h, **options)
    return not (abs(got.centers[:, 0] / h - 0.8) < 0.1).any() if got else None


def _stops(subject: FlatSubject, h: float, length: float, **options: float) -> bool | None:
    if subject.choices.stops_together:
        return _all_stop(subject, h, length, **options)
    got = _short_move(subject, length, h, **options)
    return got.has_center([0], h / 8) if got else None


def _stops_after(subject: FlatSubject, h: float, distance: float) -> bool | None:
    return _stops(subject, h, distance / h)


def _finest(subject: FlatSubject) -> float:
    return 1e-6 if subject.is_float32 else 1e-12


def stopping(subject: FlatSubject) -> None:
    """A very short move is a seed's last while others move on, or only if they do not."""
    for h in 1, TINY_UNIT:
        if (alone := _stops(subject, h, _finest(subject))) is None:
            return
        if alone or _all_stop(subject, h, _finest(subject)):
            together = {"stopping": "together", "at_limit": "counts"}  # or it would not apply
            subject.found |= {"stopping": "each"} if alone else together
            return


def tolerance(subject: FlatSubject) -> None:
    """One that is too fine to measure is given as the finest that can be."""
    finest = _finest(subject)
    widest = steps(FlatChoices)["tolerance"].most
    # An absolute one may show only beside a tiny h.
    h = next((h for h in (1, TINY_UNIT) if _stops(subject, h, finest) is not False), None)
    if h is None:
        subject.found |= {"tolerance": finest, "tolerance_unit": "bandwidth"}
        return
    here, wider = (partial(_stops_after, subject, unit) for unit in (h, 2 * h))
    if here(1.01 * widest * h) is not False:
        return
    number = subject.bisect(here, finest * h, 1.01 * widest * h)
    if number is None or number > widest:
        return
    if subject.turns_at(wider, number):
        subject.found |= {"tolerance": number, "tolerance_unit": "absolute"}
    elif h == 1 and subject.turns_at(wider, 2 * number):
        subject.found |= {"tolerance": number, "tolerance_unit": "bandwidth"}
    if got := _short_move(subject, number / h / 2, h):
        _read_last_move(subject, got, number / 2)


def _read_last_move(subject: FlatSubject, got: FlatReading, length: float) -> None:
    ends = got.centers[:, 0]
    made, unmade = (bool((abs(ends - end) <= length / 4).any()) for end in (length, 0))
    if made != unmade:
        subject.found["makes_last_move"] = made


def stop_edge(subject: FlatSubject) -> None:
    """A move of exactly a given tolerance, or else of the default if every bit of it is known."""
    tol = 2.0**-6 if subject.offers("tol") else subject.choices.tolerance
    options = {"tol": tol} if subject.offers("tol") else {}

    def stops(length: float) -> bool | None:
        return _stops(subject, 1, length, **options)

    step = 8 * subject.resolution * tol if options else math.ulp(tol)
    if stops(tol - step) and stops(tol + step) is False and (on_it := stops(tol)) is not None:
        subject.found["stop_edge"] = "closed" if on_it else "open"
    if options and (got := _short_move(subject, tol / 2, 1, **options)):
        _read_last_move(subject, got, tol / 2)


def number_type(subject: FlatSubject) -> None:
    """A mean of a third shows how many digits it was kept in."""
    given = {"X": column(0, 0, 1), "bandwidth": 4}
    wide, narrow = subject.fit(**given), subject.fit(**given, dtype="float32")
    if wide and narrow and wide.has_center([1 / 3], 1e-12) and narrow.has_center([1 / 3], 1e-6):
        subject.found["keeps_float32"] = not narrow.has_center([1 / 3], 1e-12)


def counting(subject: FlatSubject) -> None:
    subject.rule_out(["counts_last_move"], [{"X": column(0, 0), "bandwidth": 1}], same_n_iter)


def joining(subject: FlatSubject) -> None:
    """A seed lands near the first mode. If it climbs on, it alone gets between two pairs of piles.

    The last column keeps the piles out of every corner's sight, and the row that gives the corner
    at 1 out of that seed's.
    """
    rows = [*([0, x / 16, 0, 0] for x in (1, 1, 1, 1, -13.5, 15.5)), [0, 1.9, 0, 0.9]]
    for out, copies in (0.8, 8), (1.375, 24):
        rows += [[out, 0.25, side * 0.58, -1 / 64] for side in (1, -1)] * copies
    subject.rule_out(["joins_early", "merge_keeps"], [{"X": rows, "bandwidth": 1}])
