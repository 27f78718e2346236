"""The choices that show plainly in the centres and labels of a question or two."""

import math
from itertools import product
from typing import Any

from .survey import Survey


def _far(survey: Survey) -> int:
    """A distance across which no kernel pulls, and which is a whole number of grid cells."""
    return 2 * math.ceil(6 * max(survey.sigma, 1))


def read_seeds(survey: Survey) -> None:
    """In enough columns, two piles that are far apart lie in one cell of the grid."""
    apart = max(2, min(6 * survey.sigma, 1.1 * survey.choices.gaussian_cutoff))
    columns = math.ceil((apart / 1.9) ** 2)
    count = len(survey.ask([[0] * columns] * 2 + [[1.9] * columns] * 2).centers)
    survey.note(seeds={1: "grid", 2: "rows"}.get(count))


def read_numbering(survey: Survey) -> None:
    """The groups' order is another by size, by height, by place and by first row."""
    far, half = _far(survey), min(0.9 * survey.sigma, 0.45 * survey.choices.gaussian_cutoff)
    groups: dict[int, list[float]] = {
        2: [0] * 2,
        4: [0] * 9,
        0: [0] * 2,
        1: [0, 2 * half] * 4,
        5: [0] * 2,
        3: [0] * 7,
    }
    seen = survey.ask([far * place + x for place, group in groups.items() for x in group])
    order = list(dict.fromkeys(round(center / far) for center in seen.centers))
    orders = {"rank": [4, 3, 1, 2, 0, 5], "found": list(groups), "newest": list(groups)[::-1]}
    if sorted(order) == sorted(groups):
        survey.note(numbering=next((name for name in orders if orders[name] == order), "any"))


def read_lone_row(survey: Survey) -> None:
    options: dict[str, Any] = {}
    if survey.choices.gaussian_cutoff == math.inf:
        if not (survey.offers("cutoff") or survey.offers("kernel")):
            return
        options = {"cutoff": 1.0} if survey.offers("cutoff") else {"kernel": "uniform"}
    seen = survey.ask([0, 0, 4 * _far(survey)], **options)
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
    choices = survey.choices
    if choices.centers == "end_point":
        survey.note(joins_plateaus=False)
    elif choices.gaussian_cutoff == math.inf and choices.seeds == "rows" and survey.u < 1e-10:
        count = 15 + 2 * math.ceil(2 * choices.sigmas)
        seen = survey.ask([survey.sigma * row for row in range(count)])
        survey.note(joins_plateaus=len(seen.centers) == 1)


def read_labels(survey: Survey) -> None:
    """A heavy pile draws rows that are nearer to a light one."""
    choices, answers = survey.choices, []
    step = min(2.1 * survey.sigma, 0.9 * choices.gaussian_cutoff)
    offsets = (0, 0.45, 0.9, 1.35, -0.7, -2.3) if choices.seeds == "grid" else (0, 0.9)
    for offset, rows in product(offsets, ([1.0], [1.1, 0.6])):
        table = [offset + step * x for x in (*[0] * 16, 1.9, 1.9, 1.9, *rows)]
        new = [[offset + step * x] for x in (0.6, 0.8, 0.97, 1.2, 1.4, 1.5)]
        answers.append(survey.ask(table))
        if survey.offers("predict"):
            answers.append(survey.ask(table[:19], predict=new))
    survey.labels_fit = survey.pick("labels", answers)
