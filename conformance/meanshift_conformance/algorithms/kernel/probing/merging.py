"""The way of merging: which of two close tops is kept, and what stops a seed on its way."""

from collections.abc import Iterator
from itertools import chain

from .results import about_labels
from .survey import Query, Survey
from .tables import Table, seeded, wings
from .visits import about_visits


def _reach(survey: Survey) -> float:
    return min(2 * survey.sigma, survey.choices.gaussian_cutoff)


def _lopsided(survey: Survey, spread: float | None = None) -> Table:
    """Two tops that merge. The first seed's is a little lower, as its rows are spread."""
    gaps = (gap for gap in survey.merged if gap > 0.02 * survey.sigma)
    if not (gap := min(gaps, key=lambda gap: abs(gap - 0.8 * survey.radius), default=0)):
        return []
    both_stay = 0.2 * survey.sigma * (gap / 2 / survey.sigma) ** 1.5
    spread = spread or min(both_stay, 0.02 * _reach(survey))
    rows = [[x, side * spread * (x < 0)] for x in survey.merged[gap] for side in (-1, 1)]
    return seeded(survey, rows)


def _about_merging(survey: Survey) -> Iterator[Query]:
    hill = [_reach(survey) / 2 * x for x in (0.55, 0, 0.3, 1.7, 0.9)]
    tables = [_lopsided(survey), seeded(survey, hill), seeded(survey, hill[::-1])]
    yield from ((table, {}) for table in tables if table)
    if "flat_support" in survey.found:  # its window leaves small tops, whatever the Gaussian's does
        for rows in [0] * 8 + [-0.97, 0.97], [0, 0.7, 1.45, 1.45], [*wings(1, 1 / 4), 257 / 256]:
            yield [survey.choices.flat_support * x for x in rows], {"kernel": "uniform"}
    if survey.offers("max_neighbors"):
        yield [0, 0.1, 0.4, 0.4], {"max_neighbors": 2}
        # From the start at 4, a window that is wide enough leaps to the second row.
        leap = seeded(survey, [0, 0, 1.2, 1.2] + [-survey.far] * 128, (0, 0), (0, 4))
        for name, value in ("kernel", "uniform"), ("adaptive", True):
            if survey.on_grid and survey.offers(name):
                yield leap, {name: value, "max_neighbors": 1}
    yield from about_visits(survey)


def read_merging(survey: Survey) -> None:
    """With the labels: snapping shows in them, and equal rows that snap apart show their rule."""
    survey.pick(labels=about_labels(survey), merging=_about_merging(survey))
    if "labels" not in survey.found and survey.choices.merging in ("snap", "shortcut"):
        survey.pick(labels=chain(about_labels(survey), about_visits(survey)))


def read_ties(survey: Survey) -> None:
    """The first seed's top is lower than another by less than a tie, but more than rounding."""
    choices, spread = survey.choices, 1e-5 * min(survey.sigma, survey.choices.gaussian_cutoff)
    if survey.u > 1e-10:
        return
    if choices.numbering == "rank":
        is_first = survey.ask([0, 2 * spread, survey.far, survey.far]).centers[0] < survey.far / 2
    elif survey.found.get("merging") == "strongest" and (rows := _lopsided(survey, spread)):
        is_first = survey.ask(rows).nearest(-survey.on_grid) < -survey.on_grid
    else:
        return
    survey.note(ties="first_seed" if is_first else "any")
