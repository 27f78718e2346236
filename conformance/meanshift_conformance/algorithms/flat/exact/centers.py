"""From modes to centres, and from centres to labels."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import islice, zip_longest

from meanshift_reference.choices.flat import FlatChoices

from ....exact_shared.admitting import Undecided, is_power_of_two
from .climb import MeanOfRows, Mode
from .rounding import Length, Margins, decimal
from .table import IntegerRows, Point

_table = lru_cache(maxsize=8)(IntegerRows)

# The norm identity cannot tell so small a share of h from 0, so no sound library uses it there.
FINE_RADIUS = 1e-3


def merge_equal(modes: Sequence[Mode], choices: FlatChoices) -> list[Mode]:
    """MS-EQUAL-MODES. In floats, equal modes may differ in a last bit and stay apart.

    The strongest then suppresses the rest, which is the same unless the last one is weaker, or
    the order of the seeds counts.
    """
    groups: dict[Point, list[Mode]] = defaultdict(list)
    for mode in modes:
        groups[mode.position.at].append(mode)
    merged = []
    for at, group in groups.items():
        strongest = max(mode.intensity for mode in group)
        exact = tuple(map(all, zip(*(mode.position.exact for mode in group), strict=True)))
        intensity = group[-1].intensity if choices.equal_modes == "last" else strongest
        if choices.merge_keeps == "strongest":
            if intensity != strongest and not all(exact):
                raise Undecided("equal modes: not provably equal in floats")
            if choices.rank_ties == "seeds" and intensity != group[0].intensity:
                raise Undecided("equal modes: either seed could settle a tie")
        position = MeanOfRows(at, max(mode.position.size for mode in group), exact)
        merged.append(Mode(position, intensity, all(mode.untouched for mode in group)))
    return merged


def rank(modes: Sequence[Mode], choices: FlatChoices) -> list[Mode]:
    """MS-RANK. The modes come in the order of their seeds, and the sort is stable."""
    if choices.merge_keeps == "first":
        return list(modes)
    if choices.rank_ties == "seeds":
        return sorted(modes, key=lambda mode: -mode.intensity)
    return sorted(modes, key=lambda mode: (mode.intensity, mode.position.at), reverse=True)


def keep_centers(
    ranking: Sequence[Mode], h: Length, choices: FlatChoices, margins: Margins
) -> tuple[list[MeanOfRows], dict[Point, list[int]]]:
    """MS-SUPPRESS: the centres, and for each mode those within the merge radius.

    The order among discarded modes cannot matter, so is not checked.
    """
    share = Fraction(str(choices.merge_radius))
    radius = Length(h.value * share, h.error * decimal(share), h.literal and is_power_of_two(share))
    table = _table(tuple(mode.position.at for mode in ranking))
    size = max(mode.position.size for mode in ranking)
    error = 2 * margins.mean_error(size)
    by_coordinates = choices.merge_keeps == "strongest" and choices.rank_ties == "coordinates"
    covering: dict[int, list[int]] = defaultdict(list)
    kept: list[MeanOfRows] = []
    for place, mode in enumerate(ranking):
        if place in covering:
            continue
        near = table.ball(mode.position.at, radius.value, choices.merge_edge == "closed")
        for later, rival in enumerate(islice(ranking, place + 1, None), place + 1):
            if not by_coordinates or rival.intensity < mode.intensity:
                break
            if _leads_by_a_margin(mode, rival, 0, size, margins):
                break
            if later not in covering and (choices.numbering == "rank" or later in near.inside):
                _require_order(mode, rival, size, margins)
        for square in near.closest_calls:
            margins.require_margin("suppression", square, error, radius, share < FINE_RADIUS)
        for other in near.on_boundary:
            if other not in covering or choices.labels == "climb":
                exact = all(mode.position.exact + ranking[other].position.exact)
                margins.require_exact_boundary("suppression", radius, exact)
        for other in near.inside.tolist():
            covering[other].append(len(kept))
        kept.append(mode.position)
    return kept, {ranking[place].position.at: numbers for place, numbers in covering.items()}


def _leads_by_a_margin(mode: Mode, rival: Mode, column: int, size: int, margins: Margins) -> bool:
    lead = mode.position.at[column] - rival.position.at[column]
    return decimal(lead) > 2 * margins.column_error(column, size)


def _require_order(mode: Mode, rival: Mode, size: int, margins: Margins) -> None:
    a, b = mode.position, rival.position
    for column in range(margins.width):
        if _leads_by_a_margin(mode, rival, column, size, margins):
            return
        untouched = (mode.untouched and rival.untouched) or (a.exact[column] and b.exact[column])
        if a.at[column] != b.at[column] or not untouched:
            raise Undecided(f"rank: column {column} nearly ties at {float(a.at[column])}")


def label(
    rows: Sequence[Point],
    centers: Sequence[MeanOfRows],
    h: Length,
    noise: bool,
    margins: Margins,
    reached: Sequence[list[int]] = (),
) -> list[int]:
    """MS-LABEL, and MS-NOISE if `noise`. `reached` has the centres that took each row's mode."""
    table = _table(tuple(center.at for center in centers))
    error = margins.mean_error(max(center.size for center in centers))

    @cache
    def label_of(row: Point, *own: int) -> int:
        nearest = table.nearest(row)
        exact = all(all(centers[number].exact) for number in nearest.rows)
        if noise and nearest.square == h.value**2:
            margins.require_exact_boundary("noise", h, exact)
        elif noise:
            margins.require_margin("noise", nearest.square, error, h)
            if nearest.square > h.value**2:
                return -1
        if len(own) > 1:
            raise Undecided("label: two centres could have taken the row's mode")
        if own:
            return own[0]
        if len(nearest.rows) > 1 and not (exact and margins.squares_are_exact(nearest.square)):
            raise Undecided("label: a tie, but not provably so in floats")
        if nearest.runner_up is not None:
            slack = 2 * margins.square_error(nearest.runner_up, error, h.value)
            if decimal(nearest.runner_up - nearest.square) <= slack:
                raise Undecided("label: two centres are nearly as near")
        return nearest.rows[0]

    return [label_of(row, *own) for row, own in zip_longest(rows, reached, fillvalue=())]
