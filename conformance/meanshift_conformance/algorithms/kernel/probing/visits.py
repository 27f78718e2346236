"""Tables with a *visitor*: a seed that comes near one top on its way to another.

One that passes within the merge radius tells snapping from merging afterwards. One that leaps to
just outside that radius tells `shortcut` from `snap`.
"""

import math
from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from ...questioning import narrowed
from ..exact.numbers import Array
from .radius import PLATEAU
from .subject import KernelSubject, Query
from .tables import Table, seeded

Visit = tuple[Table, list[float]]  # the rows, and the visitor
JUST_OVER = 1.03  # merge radii, between two tops
HEAVIEST = 256  # rows in a pile
FOLD = 1.1  # sigmas from the middle of a star, where its outer tops first appear


def _tuned(subject: KernelSubject, table: Callable[[float], Array], rest: Array) -> Table:
    """The table whose piles are just so far out that a seed at `rest` does not move."""

    def draws_in(reach: float) -> bool:
        offsets = table(reach) - rest
        weights = np.exp(-(offsets**2).sum(axis=1) / 2 / subject.sigma**2)
        return bool(weights @ offsets @ rest < 0)

    reach, _ = narrowed(draws_in, subject.sigma, 2.2 * subject.sigma + 0.6, 1e-10)
    return list(table(reach).tolist())


def _outweighing(subject: KernelSubject, distance: float) -> int:
    """The rows in a pile that draws a single row nearly all the way in one move."""
    return min(math.ceil(9 * math.exp((distance / subject.sigma) ** 2 / 2)), HEAVIEST)


def _two_piles(subject: KernelSubject, top: float, pile: int, x: float, y: float) -> Table:
    light = [[-x, y], [x, y]]
    rest = np.array([top, 0])
    return _tuned(subject, lambda half: np.array([[-half, 0], [half, 0]] * pile + light), rest)


def _smooth(subject: KernelSubject) -> Iterator[Visit]:
    sigma, cutoff, on_rows = subject.sigma, subject.choices.gaussian_cutoff, not subject.on_grid
    if (top := JUST_OVER * subject.radius / 2) > PLATEAU * sigma / 4:
        yield _two_piles(subject, top, 16, top / 3, 0) * 2, [top / 3, 0]
        in_reach = math.sqrt(max(cutoff**2 - (1.1 * sigma + top) ** 2, 0))
        x, y = 1.15 * top, min(max(4.6 * top, 1.5 * sigma), in_reach)
        pile = _outweighing(subject, y * on_rows)  # a start of the grid has no row to hold it back
        yield _two_piles(subject, top, pile, x, y if on_rows else 9 * sigma), [x, y]
    if subject.choices.centers == "end_point":  # one stays on a saddle, and the visitor passes it
        away = sigma / 2 if on_rows else 2.0
        x, y = 1.5 * sigma * subject.radius / 7 / away, 1.5 * sigma
        seeds: Table = [[-away, 0], [0, 0], [away, 0]] if on_rows else []
        yield [[-x, -y], [x, y]] * 16 + seeds, [away, 0]


def _creased(subject: KernelSubject) -> Iterator[Visit]:
    cutoff, gap = subject.choices.gaussian_cutoff, JUST_OVER * subject.radius

    def pile(place: float, others: int) -> Table:
        """So heavy that, with `others` at 0, it has a top at `gap` from them."""
        reach = abs(place)
        ratio = math.exp(reach * (reach - 2 * gap) / 2 / subject.sigma**2) * gap / (reach - gap)
        return [[place, 0.0]] * min(math.ceil(others * ratio), HEAVIEST)

    if gap < cutoff:  # only the visitor has both piles in view
        visitor, way_in = [0.04 * cutoff, 0.0], [[-0.98 * cutoff, 0.0]] if subject.on_grid else []
        rows = [*way_in, *[[0.0, 0.0]] * math.ceil(160 * (1 - gap / cutoff)), visitor]
        yield (rows + pile(1.03 * cutoff, len(rows))) * (1 if subject.on_grid else 2), visitor
    if gap < cutoff / 2:  # the visitor's top is just out of the left pile's reach
        visitor = [0.995 * cutoff, 0.0]
        yield [*pile(cutoff * (2.0**-12 - 1), 66), *[[0.0, 0.0]] * 64, visitor], visitor
    # The nearest tops that were not merged, and a wider pair, as a climb can stop short of its top.
    gaps = sorted(subject.parted)
    for one in gaps[:1] + [one for one in gaps if one > gap][:1]:
        table = [[x, 0.0] for x in subject.parted[one] * 2]
        yield table, [min(abs(x) for x, _ in table), 0.0]
        if subject.on_grid:  # the starts on both sides then reach a wing
            yield table, [cutoff / 512, 0.0]


def _star(subject: KernelSubject, place: float, height: float) -> Table:
    """Six piles with shallow tops, and six visitors, which alone reach the top in the middle."""
    rays = np.pad((np.eye(6) - 1 / 6) * math.sqrt(6 / 5), [(0, 0), (0, 6)])
    visitors = place * rays + height * np.eye(6, 12, 6)
    pile = min(max(_outweighing(subject, height), 48), HEAVIEST // 3)
    valley = (FOLD * subject.sigma - min(subject.radius, subject.sigma) / 4) * rays[0]
    return _tuned(subject, lambda reach: np.vstack([*[reach * rays] * pile, visitors]), valley)


def _orders(subject: KernelSubject, table: Table, visitor: list[float]) -> Iterator[Table]:
    """The seeds in groups: Left of the middle, the Visitor, its copy W, the Rest, and a far Twin.

    The twin's place among the centres shows whether the visitor found a top of its own.
    """
    others, visitors = sorted(row for row in table if row != visitor), table.count(visitor)
    groups = {
        "L": [row for row in others if row[0] <= 0],
        "V": [visitor][:visitors],
        "W": [visitor] * (visitors - 1),
        "R": [row for row in others if row[0] > 0],
    }
    if subject.on_grid:  # the visitor is the start at the origin
        rows = seeded(subject, table, visitor, (-2, 0, 2))
        groups = {"L": rows[:2], "V": rows[2:4], "W": [], "R": rows[4:6], "-": rows[6:]}
    twin = [[x + 2 * subject.far, *rest] for x, *rest in chain(*groups.values())]
    labels_show = subject.choices.labels != "nearest" or subject.offers("labeling")
    orders = ["LVW", "LVRW", "VLW", "RLVW"] if labels_show else ["LVW"]
    if subject.order_shows:
        orders.append("LVWT")
    for order in orders:
        names = [
            *order,
            *(name for name in ("-" if subject.on_grid else "RW") if name not in order),
        ]
        yield [row for name in names for row in groups.get(name, twin)]


def about_visits(subject: KernelSubject) -> Iterator[Query]:
    sigma, radius, cutoff = subject.sigma, subject.radius, subject.choices.gaussian_cutoff
    options = {"labeling": "basin"} if subject.offers("labeling") else {}
    for family, applies in (_creased, cutoff < 3 * sigma), (_smooth, cutoff > 2 * sigma):
        for visit in family(subject) if applies else ():
            yield from ((rows, options) for rows in _orders(subject, *visit))
    if cutoff > 2.8 * sigma and radius > PLATEAU * sigma / 2 and not subject.on_grid:
        fold, depth = FOLD * sigma, min(radius, sigma)
        yield _star(subject, fold - 0.35 * depth, 0), {}
        yield _star(subject, fold + depth / 4 - 1.1 * radius, max(2.7 * radius, 1.5 * sigma)), {}
