"""Data in groups that a fit with any random stream finds."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import numpy as np

from ....exact_shared.admitting import LeftOpen, decided
from .assigning import inertia, members_of
from .openness import has_open_empties
from .passes import Passes
from .seeding import draws_per_center
from .table import Center, Floats, distance

MISS = 1e-9  # the greatest chance that a correct fit ends elsewhere
PASSES_ON_A_LINE = 4  # to fill an empty cluster, cut the line, find the groups, and stop


def group_means(passes: Passes, labels: Sequence[int]) -> list[Center]:
    """The final centres, but for their order. With more clusters than groups, some repeat."""
    table, given, choices = passes.table, passes.given, passes.choices
    decided(not choices.counts_old_center, "how near to the means a run ends")
    groups = members_of(labels, max(labels) + 1)
    means = [_mean(passes, rows) for rows in groups]
    spreads = [table.squares(mean)[rows] for mean, rows in zip(means, groups, strict=True)]
    radius = math.sqrt(max(spread.max() for spread in spreads))
    spare = given.n_clusters - len(groups)
    decided(spare == 0 or (spare > 0 and radius == 0), "the number of groups")
    if has_open_empties(given, choices, spare):
        raise LeftOpen("where an empty cluster goes")
    if spare:  # rounding decides which clusters are empty, and which rows they take
        means = [replace(mean, terms=mean.terms**2) for mean in means]
    is_every_row = table.count == given.n_clusters and (
        choices.copies_k_rows or choices.seeding == "uniform"
    )
    if given.n_clusters > 1 and not is_every_row and not _any_start_finds(passes, groups):
        decided(choices.seeding in ("k-means++", "greedy"), "a start may miss a group")
        decided(not table.is_weighted, "a start may miss a light group")
        if len(groups) > 1:
            _require_likely(passes, groups, means, spreads)
    if choices.last_update == "discarded":  # it must not stop before the means are kept
        decided(choices.seeding != "own" or choices.tolerance == "none", "the start may be kept")
        if radius > 0:
            least = [spread.min() for spread in spreads]
            first_shift = math.fsum(least) if choices.shift == "summed" else max(least)
            limit = passes.tolerance + passes.tolerance_error
            error = passes.bounds.square_error(np.array(first_shift), table.count) * len(groups)
            decided(first_shift - float(error) > limit, "the first update may be discarded")
    return means


def _mean(passes: Passes, rows: list[int]) -> Center:
    return replace(passes.table.mean(rows), terms=passes.table.terms(rows, rows), plain=False)


def _require_likely(
    passes: Passes, groups: list[list[int]], means: list[Center], spreads: list[Floats]
) -> None:
    """That k-means++ takes a row of each group, in some restart, and that run is the best."""
    bounds, table, given = passes.bounds, passes.table, passes.given
    radius = math.sqrt(max(spread.max() for spread in spreads))
    points = [table.point(mean) for mean in means]
    gap = min(distance(a, b) for a, b in combinations(points, 2)) - 2 * radius
    blur = float(bounds.square_error(np.array(4 * radius * radius), table.count))
    apart = gap * gap - float(bounds.square_error(np.array(gap * gap), table.count))
    # From one row of each group, every pass gives each row to its own group.
    decided(gap > 0 and apart > 4 * radius * radius + blur, "the groups are too near")

    # A start misses only if a draw takes a row of a group that has a centre already.
    covered = math.fsum(math.fsum(s) + len(s) * s.max() for s in spreads)
    if radius > 0 or not bounds.short:
        covered += table.count * blur
    draws = (len(groups) - 1) * draws_per_center(passes.choices, given.n_clusters)
    miss, runs = draws * covered / (min(map(len, groups)) * apart), given.n_init or 1
    decided(min(miss, 1) ** runs <= MISS, "a fit may miss a group")

    # A cluster with rows of two groups would alone have a larger inertia.
    value, error = inertia(bounds, means)
    decided(value + 2 * error < apart / 2, "the groups may not be the optimum")
    if passes.choices.inertia == "last-pass":  # which may be summed at one row of each group
        decided(covered + 2 * error < apart / 2, "the best run")


def _any_start_finds(passes: Passes, groups: list[list[int]]) -> bool:
    """Two groups on a line, where any two centres can only cut the line somewhere.

    From the means of any cut, the next pass must find the groups, by so wide a margin that the
    stop rule cannot end the run at another cut.
    """
    table, bounds = passes.table, passes.bounds
    if not len(groups) == passes.given.n_clusters == 2 or passes.limit < PASSES_ON_A_LINE:
        return False
    offsets = table.rows - table.rows[groups[0][0]]
    along = offsets[groups[1][0]]
    places = offsets @ along
    if table.is_weighted or (offsets * (along @ along) != np.outer(places, along)).any():
        return False
    length = math.sqrt((along @ along) / table.scale**2)
    line = np.array([place / table.scale**2 for place in sorted(places)]) / length
    size, count = len(groups[0]), np.arange(1, table.count)
    if max(places[groups[0]]) >= min(places[groups[1]]):
        return False
    left, right = line.cumsum()[:-1] / count, line[::-1].cumsum()[-2::-1] / count[::-1]
    middles, span = (left + right) / 2, line[-1] - line[0]
    margin = min(middles.min() - line[size - 1], line[size] - middles.max())
    # Every other cut is left by a move of at least `move`, and any cut's means are `apart`.
    move = np.delete(np.maximum(abs(left - left[size - 1]), abs(right - right[size - 1])), size - 1)
    # Two centres at one row leave a cluster empty, and the other moves to the mean of all.
    first = abs(line - line.mean()).min() / 2
    doubt = float(bounds.square_error(np.array(span * span), table.count**2))
    apart = (right - left).min()
    room = Fraction(float(min(margin / 2, first, move.min(initial=span) / 2)))
    is_clear = margin * apart > 4 * doubt and room > bounds.mean_error(table.count**2) * 4
    return bool(is_clear and room * room > passes.tolerance + passes.tolerance_error)
