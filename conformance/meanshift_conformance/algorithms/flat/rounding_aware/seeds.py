"""MS-SEEDS, MS-BINS and MS-BIN-FREQ: each list of seeds that an implementation may start from."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from meanshift_reference.arrays import Indices, Points

from ....judging.rounding import InconclusiveError, Means, norms
from .geometry import distinct_rows
from .setting import FitSetting

MOST_GRIDS = 4096
MOST_BINNED_ROWS = 2_000_000  # over all the grids


@dataclass(frozen=True)
class Seeds:
    """Distinct `starts`, and lists of their numbers. `doubt` names the first undecided cell."""

    starts: Means
    lists: list[Indices]
    doubt: str = ""


def possible_seeds(setting: FitSetting, branching: bool) -> Seeds:
    lists, doubt = [setting.points if setting.seeds is None else setting.seeds], ""
    if setting.binned:
        lists, doubt = _bin_seeds(setting, branching)
    if setting.waived in ("MS-BINS", "MS-SEEDS"):
        lists = [np.concatenate([setting.points, *lists])]
    every = np.concatenate(lists)
    if len(every) == 0:
        return Seeds(setting.bounds.rows(every), [np.empty(0, np.intp)], doubt)
    firsts, groups = distinct_rows(every)
    if setting.choices.joins_early:  # a repeat of a seed has more modes to join
        firsts = groups = np.arange(len(every))
    numbers = np.split(groups, np.cumsum([len(seeds) for seeds in lists[:-1]], dtype=np.intp))
    return Seeds(_starts(setting, every[firsts]), numbers, doubt)


def _starts(setting: FitSetting, at: Points) -> Means:
    starts, h = setting.bounds.rows(at), setting.h
    if not setting.binned or setting.choices.bin_seed == "first_row":
        return starts
    # A grid point is a multiple of h, with as many times its error.
    if h.literal and setting.bounds.step and h.value % setting.bounds.step == 0:
        return starts
    error = setting.bounds.column_errors(starts.size) + np.abs(at) / h.value * h.error
    setting.require_digits(float(norms(error).max()))
    return Means(at, starts.size, error)


def _bin_seeds(setting: FitSetting, branching: bool) -> tuple[list[Points], str]:
    points = setting.points
    cells, other_cells = _cells(setting)
    rows, columns = np.nonzero(cells != other_cells)
    if len(rows) == 0:
        return [_seeds_of(setting, cells)], ""
    doubt = f"row {rows[0]} lies on the edge of a cell in column {columns[0]}, within rounding"
    if not branching:
        return [_seeds_of(setting, cells)], doubt
    # Equal values in a column fall on the same side.
    _, edges = distinct_rows(np.column_stack([points[rows, columns], columns]))
    count = int(edges.max()) + 1
    if 2**count > min(MOST_GRIDS, MOST_BINNED_ROWS / len(points)):
        raise InconclusiveError("too many cells are undecided to follow them all", doubt)
    lists = {}
    for crossings in product((False, True), repeat=count):
        grid, crossed = cells.copy(), np.array(crossings)[edges]
        grid[rows[crossed], columns[crossed]] = other_cells[rows[crossed], columns[crossed]]
        seeds = _seeds_of(setting, grid)
        lists[seeds.tobytes()] = seeds
    return list(lists.values()), doubt


def _cells(setting: FitSetting) -> tuple[Points, Points]:
    """Each value's cell index, and the other one that rounding may give it."""
    points, h, bounds = setting.points, setting.h, setting.bounds
    kind = setting.choices.bin_seed
    if kind == "grid_point":
        places = points / h.value
        cells, edges = np.round(places), np.floor(places) + 0.5
    else:
        places = (points if kind == "corner" else points - points.min(axis=0)) / h.value
        cells, edges = np.floor(places), np.round(places)
    slack = (2 * bounds.column_errors(np.array([1])) + np.abs(edges) * h.error) / h.value
    if slack.max() >= 0.5:
        raise InconclusiveError("the cells of the grid are finer than rounding")
    undecided = (
        (np.abs(places - edges) <= slack) & ((edges != 0) | (kind == "corner")) & (places != 0)
    )
    undecided &= ~((bounds.short | (kind == "corner")) & h.is_power_of_two)
    return cells, np.where(undecided, cells + np.where(cells >= edges, -1, 1), cells)


def _seeds_of(setting: FitSetting, cells: Points) -> Points:
    firsts, groups = distinct_rows(cells)
    firsts = np.sort(firsts[np.bincount(groups) >= setting.given.min_bin_freq])
    kind, full = setting.choices.bin_seed, cells[firsts]
    if kind == "first_row" or (kind == "grid_point" and len(firsts) == len(cells)):
        return setting.points[firsts]
    return (full[np.lexsort(full.T[::-1])] if kind == "corner" else full) * setting.h.value
