"""The limit on moves, from rows whose density rises so evenly that a climb goes on and on."""

import math

import numpy as np

from ....formats.cases import Json
from ...questioning import Unreadable
from .subject import KernelSubject

CLIMBS = (330, 1100, 5500)  # moves
MOST_ROWS = 1200
WIDEST_MERGE = 1.0
SAME_PLACE = 1e-10  # far above float64's rounding over any climb, and far below any move


def _ramp(subject: KernelSubject, moves: int) -> tuple[list[float], Json, float]:
    """Rows, their kernel, and their top, which the first seed is still far from after `moves`.

    A window's edge puts a step in the way at each row, unless the rows are close together.
    """
    choices = subject.choices
    kernels: list[tuple[Json, float, float]] = [
        ({}, min(subject.sigma, choices.gaussian_cutoff / 1.7), choices.gaussian_cutoff)
    ]
    if subject.found.get("takes_biweight"):
        kernels.append(({"kernel": "biweight"}, 0.45, 1.0))
    for fineness in 0.8 ** np.arange(30):
        for options, spread, radius in kernels:
            speed = max(12 * spread / moves, 3 * (choices.accuracy or choices.tolerance))
            length = speed * moves + 2 * min(radius, 3.5 * spread) + 2 * WIDEST_MERGE
            growth, step = speed / spread**2, fineness * spread
            count = math.expm1(min(growth * length, 20)) / growth / step
            if count <= MOST_ROWS:
                rows = (np.log1p(growth * step * np.arange(count)) / growth).tolist()
                path = subject.paths(rows, 1, 2 * moves, **options)[:, 0]
                if len(path) > moves and path[-1] - path[moves] > 1.5 * WIDEST_MERGE:
                    return rows, options, path[-1]
    raise Unreadable


def _limit(subject: KernelSubject, moves: int) -> int | None:
    """By the centres that are short of the top, or else by `n_iter`. It may be above `moves`.

    Seeds can follow each other so exactly that several limits fit, and another ramp then decides.
    """
    fitting = np.ones(moves + 1, bool)
    for more in range(0, 70, 7):
        rows, options, top = _ramp(subject, moves + more)
        seen = subject.ask(rows, **options)
        short = seen.centers[seen.centers < top - WIDEST_MERGE / 2]
        if subject.choices.centers == "summit":
            break
        if len(short) == 0:
            return moves + 1
        paths = subject.paths(rows, None, moves, **options)
        fitting &= paths[:, 0] + WIDEST_MERGE >= short.min()
        # Rounding builds up along a climb, and differs from one processor to the next.
        near = max(64 * subject.u, SAME_PLACE) * (1 + top)
        for center in short:
            fitting &= np.abs(paths - center).min(axis=1) <= near
        if fitting.sum() == 1:
            return int(fitting.argmax())
        if not fitting.any():
            return moves + 1 if paths[moves, 0] < short.min() else seen.output.n_iter
        if seen.output.n_iter:
            break
    return seen.output.n_iter


def read_limit(subject: KernelSubject) -> None:
    """A limit that the longest climb does not reach is given as the next power of ten."""
    for moves in CLIMBS if "accuracy" in subject.found else ():  # else no climb's end shows
        limit = _limit(subject, moves)
        if limit is None or limit <= moves:
            subject.found.pop("max_iter", None)  # this climb was cut short, so that guess is wrong
            subject.note(max_iter=limit)
            return
        subject.note(max_iter=10 ** math.ceil(math.log10(moves)))
