"""The choices that show plainly in the centres and labels of a question or two."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from .survey import Query, Survey


def read_seeds(survey: Survey) -> None:
    """In enough columns, two piles that are far apart lie in one cell of the grid."""
    apart = max(2, min(6 * survey.sigma, 1.1 * survey.choices.gaussian_cutoff))
    columns = math.ceil((apart / 1.9) ** 2)
    count = len(survey.ask([[0] * columns] * 2 + [[1.9] * columns] * 2).centers)
    survey.note(seeds={1: "grid", 2: "rows"}.get(count))


def read_numbering(survey: Survey) -> None:
    """The groups' order is another by size, by height, by place and by first row."""
    far, half = survey.far, min(0.9 * survey.sigma, 0.45 * survey.choices.gaussian_cutoff)
    groups: dict[int, list[float]] = {
        2: [0] * 2,
        4: [0] * 9,
        0: [0] * 3,
        1: [0, 2 * half] * 4,
        5: [0] * 4,
        3: [0] * 7,
    }
    seen = survey.ask([far * place + x for place, group in groups.items() for x in group])
    order = list(dict.fromkeys(round(center / far) for center in seen.centers))
    orders = {"rank": [4, 3, 1, 5, 0, 2], "found": list(groups), "newest": list(groups)[::-1]}
    if sorted(order) == sorted(groups):
        survey.note(numbering=next((name for name in orders if orders[name] == order), "any"))


def read_lone_row(survey: Survey) -> None:
    options: dict[str, Any] = {}
    if survey.choices.gaussian_cutoff == math.inf:
        if not (survey.offers("cutoff") or survey.offers("kernel")):
            return
        options = {"cutoff": 1.0} if survey.offers("cutoff") else {"kernel": "uniform"}
    seen = survey.ask([0, 0, 4 * survey.far], **options)
    outcome = len(seen.centers), seen.output.labels[-1] == -1
    survey.note(lone_row={(2, False): "cluster", (1, True): "noise"}.get(outcome))


def read_saddles(survey: Survey) -> None:
    sigma, cutoff = survey.sigma, survey.choices.gaussian_cutoff
    if cutoff > 3.1 * sigma:  # a row on the minimum between two piles
        seen = survey.ask([0, *[-3 * sigma, 3 * sigma] * 8])
        survey.note(leaves_saddles=abs(seen.nearest(0)) > sigma)
    else:  # a pile that only a probe can see
        seen = survey.ask([0, 0, *[cutoff + 2.0**-12] * 2])
        survey.note(leaves_saddles=abs(seen.nearest(0)) > sigma / 100)


def read_plateaus(survey: Survey) -> None:
    """Evenly spaced rows have a level top, or with a cut-off a small top at each waypoint."""
    if survey.choices.centers == "end_point":
        survey.note(joins_plateaus=False)
    if survey.choices.centers == "end_point" or survey.u > 1e-10:
        return
    cutoff = min(survey.choices.gaussian_cutoff, 7.8 * survey.sigma - 0.1)  # or lost in rounding
    step, shift, is_level = 0.24, 0.0, cutoff > 5.5 * survey.sigma
    # There are tops at the rows and half-way between them, and the seeds need the wider ones.
    if survey.on_grid:
        shift = 0.5 * (abs(cutoff / step % 1 - 0.5) > 0.25)
    else:
        step = cutoff / (math.ceil(cutoff / step) + 0.5)
    count = math.floor(cutoff / step + shift) + 4 - shift
    # The tops four steps from the middle have the first seeds, and a dip makes them the highest.
    places = sorted(np.arange(-count, count + 1), key=lambda x: abs(abs(x) - 4 - survey.on_grid))
    dip = 1e-3 * min(survey.sigma, cutoff) * (not is_level)
    seen = survey.ask([[step * x - survey.on_grid, dip * (abs(x) < 1)] for x in places])
    tops = np.array([-4, 4]) * step - survey.on_grid
    are_kept = all(abs(seen.nearest(top) - top) < step / 4 for top in tops)
    survey.note(joins_plateaus=len(seen.centers) == 1 if is_level else not are_kept)


def about_labels(survey: Survey) -> Iterator[Query]:
    """A heavy pile draws rows that are nearer to a light one."""
    step = min(2.1 * survey.sigma, 0.9 * survey.choices.gaussian_cutoff)
    offsets = (0, 0.45, 0.9, 1.35, -0.7, -2.3) if survey.on_grid else (0,)
    for offset, rows in product(offsets, ([1.0], [1.1, 0.6])):
        table = [offset + step * x for x in (*[0] * 16, 1.9, 1.9, 1.9, *rows)]
        yield table, {}
        if survey.offers("predict"):
            new = [[offset + step * x] for x in (0.6, 0.8, 0.97, 1.2, 1.4, 1.5)]
            yield table[:19], {"predict": new}
