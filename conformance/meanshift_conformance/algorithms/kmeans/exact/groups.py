"""Data in groups so far apart that a fit with any random stream finds them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from .bounds import require
from .passes import Passes, inertia, members_of
from .seeding import draws_per_center
from .table import Center, distance

MISS = 1e-9  # the greatest chance that a correct fit ends elsewhere


def group_means(passes: Passes, labels: Sequence[int]) -> list[Center]:
    """The final centres, but for their order. With more clusters than groups, some repeat."""
    bounds, table, given = passes.bounds, passes.table, passes.given
    groups = members_of(labels, max(labels) + 1)
    means = [replace(table.mean(rows), terms=len(rows), plain=False) for rows in groups]
    spreads = [table.squares(mean)[rows] for mean, rows in zip(means, groups, strict=True)]
    radius = math.sqrt(max(spread.max() for spread in spreads))
    spare = given.n_clusters - len(groups)
    require(spare == 0 or (spare > 0 and radius == 0), "the number of groups")
    if spare:  # rounding decides which clusters are empty, and which rows they take
        means = [replace(mean, terms=mean.terms**2) for mean in means]
    if len(groups) > 1:
        points = [table.point(mean) for mean in means]
        gap = min(distance(a, b) for a, b in combinations(points, 2)) - 2 * radius
        blur = float(bounds.square_error(np.array(4 * radius * radius), table.count))
        apart = gap * gap - float(bounds.square_error(np.array(gap * gap), table.count))
        # From one row of each group, every pass gives each row to its own group.
        require(gap > 0 and apart > 4 * radius * radius + blur, "the groups are too near")

        # A start misses only if a draw takes a row of a group that has a centre already.
        covered = math.fsum(math.fsum(s) + len(s) * s.max() for s in spreads)
        covered += table.count * blur * (radius > 0 or not bounds.short)
        draws = (len(groups) - 1) * draws_per_center(passes.profile, given.n_clusters)
        miss, runs = draws * covered / (min(map(len, groups)) * apart), given.n_init or 1
        require(min(miss, 1) ** runs <= MISS, "a fit may miss a group")

        # A cluster with rows of two groups would alone have a larger inertia.
        value, error = inertia(bounds, means)
        require(value + 2 * error < apart / 2, "the groups may not be the optimum")
    if passes.profile == "rustyml" and radius > 0:  # it must not stop before the means are kept
        first_shift = math.fsum(spread.min() for spread in spreads)
        limit = passes.tolerance + passes.tolerance_error
        error = float(bounds.square_error(np.array(first_shift), table.count)) * len(groups)
        require(first_shift - error > limit, "the first update may be discarded")
    return means
