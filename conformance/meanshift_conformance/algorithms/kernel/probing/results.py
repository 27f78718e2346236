"""The choices that show plainly in the centres and labels of a question or two."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from .subject import KernelSubject, Query


def read_seeds(subject: KernelSubject) -> None:
    """In enough columns, two piles that are far apart lie in one cell of the grid."""
    apart = max(2, min(6 * subject.sigma, 1.1 * subject.choices.gaussian_cutoff))
    columns = math.ceil((apart / 1.9) ** 2)
    count = len(subject.ask([[0] * columns] * 2 + [[1.9] * columns] * 2).centers)
    subject.note(seeds={1: "grid", 2: "rows"}.get(count))


def read_numbering(subject: KernelSubject) -> None:
    """The groups' order is another by size, by height, by place and by first row."""
    far, half = subject.far, min(0.9 * subject.sigma, 0.45 * subject.choices.gaussian_cutoff)
    groups: dict[int, list[float]] = {
        2: [0] * 2,
        4: [0] * 9,
        0: [0] * 3,
        1: [0, 2 * half] * 4,
        5: [0] * 4,
        3: [0] * 7,
    }
    seen = subject.ask([far * place + x for place, group in groups.items() for x in group])
    order = list(dict.fromkeys(round(center / far) for center in seen.centers))
    orders = {"rank": [4, 3, 1, 5, 0, 2], "found": list(groups), "newest": list(groups)[::-1]}
    if sorted(order) == sorted(groups):
        subject.note(numbering=next((name for name in orders if orders[name] == order), "any"))


def read_lone_row(subject: KernelSubject) -> None:
    options: dict[str, Any] = {}
    if subject.choices.gaussian_cutoff == math.inf:
        if not (subject.offers("cutoff") or subject.offers("kernel")):
            return
        options = {"cutoff": 1.0} if subject.offers("cutoff") else {"kernel": "uniform"}
    seen = subject.ask([0, 0, 4 * subject.far], **options)
    outcome = len(seen.centers), seen.output.labels[-1] == -1
    subject.note(lone_row={(2, False): "cluster", (1, True): "noise"}.get(outcome))


def read_saddles(subject: KernelSubject) -> None:
    sigma, cutoff = subject.sigma, subject.choices.gaussian_cutoff
    if cutoff > 3.1 * sigma:  # a row on the minimum between two piles
        seen = subject.ask([0, *[-3 * sigma, 3 * sigma] * 8])
        subject.note(leaves_saddles=abs(seen.nearest(0)) > sigma)
    else:  # a pile that only a probe can see
        seen = subject.ask([0, 0, *[cutoff + 2.0**-12] * 2])
        subject.note(leaves_saddles=abs(seen.nearest(0)) > sigma / 100)


def read_plateaus(subject: KernelSubject) -> None:
    """Evenly spaced rows have a level top, or with a cut-off a small top at each waypoint."""
    if subject.choices.centers == "end_point":
        subject.note(joins_plateaus=False)
    if subject.choices.centers == "end_point" or subject.u > 1e-10:
        return
    cutoff = min(subject.choices.gaussian_cutoff, 7.8 * subject.sigma - 0.1)  # or lost in rounding
    step, shift, is_level = 0.24, 0.0, cutoff > 5.5 * subject.sigma
    # There are tops at the rows and half-way between them, and the seeds need the wider ones.
    if subject.on_grid:
        shift = 0.5 * (abs(cutoff / step % 1 - 0.5) > 0.25)
    else:
        step = cutoff / (math.ceil(cutoff / step) + 0.5)
    count = math.floor(cutoff / step + shift) + 4 - shift
    # The tops four steps from the middle have the first seeds, and a dip makes them the highest.
    places = sorted(np.arange(-count, count + 1), key=lambda x: abs(abs(x) - 4 - subject.on_grid))
    dip = 0.0 if is_level else 1e-3 * min(subject.sigma, cutoff)
    seen = subject.ask([[step * x - subject.on_grid, dip * (abs(x) < 1)] for x in places])
    tops = np.array([-4, 4]) * step - subject.on_grid
    are_kept = all(abs(seen.nearest(top) - top) < step / 4 for top in tops)
    subject.note(joins_plateaus=len(seen.centers) == 1 if is_level else not are_kept)


def about_labels(subject: KernelSubject) -> Iterator[Query]:
    """A heavy pile draws rows that are nearer to a light one."""
    step = min(2.1 * subject.sigma, 0.9 * subject.choices.gaussian_cutoff)
    offsets = (0, 0.45, 0.9, 1.35, -0.7, -2.3) if subject.on_grid else (0,)
    for offset, rows in product(offsets, ([1.0], [1.1, 0.6])):
        table = [offset + step * x for x in (*[0] * 16, 1.9, 1.9, 1.9, *rows)]
        yield table, {}
        if subject.offers("predict"):
            new = [[offset + step * x] for x in (0.6, 0.8, 0.97, 1.2, 1.4, 1.5)]
            yield table[:19], {"predict": new}
