"""The way of merging: which of two close tops is kept, and what stops a seed on its way."""

from collections.abc import Iterator
from itertools import chain

from .results import about_labels
from .subject import KernelSubject, Query
from .tables import Table, seeded, wings
from .visits import about_visits


def _reach(subject: KernelSubject) -> float:
    return min(2 * subject.sigma, subject.choices.gaussian_cutoff)


def _lopsided(subject: KernelSubject, spread: float | None = None) -> Table:
    """Two tops that merge. The first seed's is a little lower, as its rows are spread."""
    gaps = (gap for gap in subject.merged if gap > 0.02 * subject.sigma)
    if not (gap := min(gaps, key=lambda gap: abs(gap - 0.8 * subject.radius), default=0)):
        return []
    both_stay = 0.2 * subject.sigma * (gap / 2 / subject.sigma) ** 1.5
    spread = spread or min(both_stay, 0.02 * _reach(subject))
    rows = [[x, side * spread * (x < 0)] for x in subject.merged[gap] for side in (-1, 1)]
    return seeded(subject, rows)


def _about_merging(subject: KernelSubject) -> Iterator[Query]:
    hill = [_reach(subject) / 2 * x for x in (0.55, 0, 0.3, 1.7, 0.9)]
    tables = [_lopsided(subject), seeded(subject, hill), seeded(subject, hill[::-1])]
    yield from ((table, {}) for table in tables if table)
    if "flat_support" in subject.found:  # its window leaves small tops, as the Gaussian's may not
        for rows in [0] * 8 + [-0.97, 0.97], [0, 0.7, 1.45, 1.45], [*wings(1, 1 / 4), 257 / 256]:
            yield [subject.choices.flat_support * x for x in rows], {"kernel": "uniform"}
    if subject.offers("max_neighbors"):
        yield [0, 0.1, 0.4, 0.4], {"max_neighbors": 2}
        # From the start at 4, a window that is wide enough leaps to the second row.
        leap = seeded(subject, [0, 0, 1.2, 1.2] + [-subject.far] * 128, (0, 0), (0, 4))
        for name, value in ("kernel", "uniform"), ("adaptive", True):
            if subject.on_grid and subject.offers(name):
                yield leap, {name: value, "max_neighbors": 1}
    yield from about_visits(subject)


def read_merging(subject: KernelSubject) -> None:
    """With the labels: snapping shows in them, and equal rows that snap apart show their rule."""
    subject.pick(labels=about_labels(subject), merging=_about_merging(subject))
    if "labels" not in subject.found and subject.choices.merging in ("snap", "shortcut"):
        subject.pick(labels=chain(about_labels(subject), about_visits(subject)))


def read_ties(subject: KernelSubject) -> None:
    """The first seed's top is lower than another by less than a tie, but more than rounding."""
    choices, spread = subject.choices, 1e-5 * min(subject.sigma, subject.choices.gaussian_cutoff)
    if subject.u > 1e-10:
        return
    if choices.numbering == "rank":
        is_first = (
            subject.ask([0, 2 * spread, subject.far, subject.far]).centers[0] < subject.far / 2
        )
    elif subject.found.get("merging") == "strongest" and (rows := _lopsided(subject, spread)):
        is_first = subject.ask(rows).nearest(-subject.on_grid) < -subject.on_grid
    else:
        return
    subject.note(ties="first_seed" if is_first else "any")
