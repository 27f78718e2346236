"""The four operations, under any choices."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise
from typing import Any

import numpy as np

from meanshift_reference.choices.kernel import KernelChoices

from ....exact_shared.admitting import Refusal, Undecided, refuse_unless, round_up
from ....formats.cases import Json
from ....formats.messages import Rows
from ..messages import DensityInput, HierarchyInput, KernelFitInput, SelectInput
from .bandwidth import RULES, select
from .climbing import Stopping
from .density import Density, Position
from .kernels import POWERS, Shape
from .modes import Clustering, Labels, cluster
from .numbers import (
    LOOSEST,
    UNIT_ROUNDOFF,
    Array,
    Numbers,
    Real,
    deviation,
    distances,
    mp,
    numbered,
    widened,
)
from .refusals import check_parameters, checked_bandwidths, checked_rows, is_length
from .snapping import has_grid_start

UNDERFLOW = {"float64": 1e-300, "float32": 1e-32}
MOST_END_POINTS = 32  # more would add bytes to a fixture and show nothing new
STANDARD = KernelChoices()


@dataclass
class Solution:
    """`output` and `tolerance` are as in a fixture. The rest, which only a judging `Numbers`
    leaves, says what else conforms."""

    output: Json = field(default_factory=dict)
    tolerance: Json = field(default_factory=dict)
    also: dict[str, list[Labels]] = field(default_factory=dict)  # each row's possible labels
    heights: Array | None = None  # given when near ties leave the order of the centres open
    height_bound: float = 0
    clustering: Clustering | None = None  # of a fit
    levels: list[tuple["Solution", list[str]]] = field(default_factory=list)  # with their doubts


def _written(value: Real, bound: Real) -> float:
    """Without the digits that are far below the bound."""
    if abs(value) < bound / 1000:
        return 0.0
    digits = Decimal(mp.nstr(value, 28)).adjusted() - Decimal(float(bound)).adjusted() + 4
    return float(mp.nstr(value, min(digits, 25)))


def _tolerance(bound: Real, value: Real) -> float:
    """The bound, and what writing `value` can lose."""
    return round_up(float(bound * 1.001 + abs(value) * UNIT_ROUNDOFF))


def _places(
    density: Density, places: Sequence[Position], bound: Array | float
) -> tuple[Rows, list[float]]:
    rows, bounds = [density.outward(place.y) for place in places], density.units * bound
    sizes = np.abs(np.array(rows)).max(axis=0) if rows else []
    return [list(map(_written, row, bounds)) for row in rows], list(map(_tolerance, bounds, sizes))


def _shares(values: Array, share: float) -> tuple[list[float], list[float]]:
    return [_written(h, h * share) for h in values], [_tolerance(h * share, h) for h in values]


def _centers(found: Clustering, solution: Solution) -> None:
    density = found.density
    printed = density.units**-1 * density.numbers.printed
    if max(printed) > LOOSEST:
        raise Undecided("the centres are printed with too few digits to tell right from wrong")
    places = _places(density, [top.at for top in found.centers], printed + found.bound)
    solution.output["centers"], solution.tolerance["centers"] = places
    if found.open_order and not found.density.numbers.judging:
        found.density.numbers.doubt("two centres are equally high")
    if found.open_order:
        solution.heights = np.array([top.height for top in found.centers], float)
        solution.height_bound = sum(top.height_bound + 1e-9 for top in found.centers)


def _labels(found: Clustering, z: Array, labeling: str | None, fitted: bool) -> list[Labels]:
    density, (firsts, groups) = found.density, numbered(z)
    if fitted and found.snaps:  # equal rows can snap to different modes
        firsts = groups = list(range(len(z)))
    possible = [found.label(density.seed(z[i]), labeling, i if fitted else None) for i in firsts]
    if not density.numbers.judging and any(labels[1:] for labels in possible):
        density.numbers.doubt("a row is equally near to two clusters")
    return [possible[group] for group in groups]


def fit(given: KernelFitInput, choices: KernelChoices, numbers: Numbers) -> Solution:
    check_parameters(given, choices)
    if given.skip_fit:
        raise Refusal("not_fitted")
    rows, solution = checked_rows(given.X), Solution()
    output, tolerance = solution.output, solution.tolerance
    new = [] if given.predict is None else [checked_rows(given.predict, len(rows[0]))]
    if given.bandwidth is None:
        refuse_unless((given.rule or "gradient") in RULES)
        kernel = Shape.named(given.kernel, choices, numbers)
        bandwidths, share = select(rows, given.rule or "gradient", kernel)
        if given.standardize:
            bandwidths = bandwidths / [deviation(values) for values in rows.T]
        output["bandwidth"], tolerance["bandwidth"] = _shares(bandwidths, share)
    else:
        bandwidths, share = checked_bandwidths(given.bandwidth, len(rows[0])), 0
    if choices.accuracy and choices.centers == "end_point" and (given.tol or given.max_iter):
        numbers.doubt("`tol` and `max_iter` act on a stop test of the library's own")
    density = Density(rows, bandwidths, given, choices, numbers, new, share)
    stopping = Stopping(density, given.tol, given.max_iter)
    found = cluster(stopping, [density.seed(z) for z in density.z], given.standardize)
    solution.clustering = found
    _centers(found, solution)
    solution.also["labels"] = _labels(found, density.z, given.labeling, fitted=True)
    for more in new:
        solution.also["predicted"] = _labels(found, density.inward(more), given.labeling, False)
    output |= {name: [labels[0] for labels in each] for name, each in solution.also.items()}
    climbs = found.climbs.values()
    if climbs and not choices.accuracy and not any(climb.spread for climb in climbs):
        output["n_iter"] = max(climb.moves for climb in climbs)
        has_ends = choices.seeds == "rows" and not (found.snaps or found.has_noise)
        if has_ends and (numbers.judging or len(rows) <= MOST_END_POINTS):
            ends = [found.climbs[tuple(z)].end for z in density.z]
            bound = 2 * max(climb.largest_error for climb in climbs)
            output["end_points"], tolerance["end_points"] = _places(density, ends, bound)
    return solution


def values(given: DensityInput, choices: KernelChoices, numbers: Numbers) -> Solution:
    """KS-DENSITY, KS-GRADIENT and KS-MOVE."""
    check_parameters(given, choices)
    rows = checked_rows(given.X)
    new = checked_rows(given.at, len(rows[0]))
    bandwidths = checked_bandwidths(given.bandwidth, len(rows[0]))
    density = Density(rows, bandwidths, given, choices, numbers, [new])
    if choices.seeds == "grid" and not has_grid_start(density, given.standardize):
        numbers.doubt("a library may fit before it gives a density, and the fit has no mode")
    places = [density.seed(z) for z in density.inward(new)]
    output: Json = {"density": [], "gradient": []}
    tolerance: Json = {"density": [], "gradient": []}
    scale, underflow = density.scale(), UNDERFLOW[numbers.precision]
    lost = 0 if numbers.wide else underflow  # a sum can underflow before it is scaled
    for at in places:
        window, (height_bound, slope_bound) = density.window(at.y), _sum_bounds(density, at)
        value = scale * mp.exp(density.height(at.y))
        bound = scale * (height_bound + lost) + underflow
        output["density"].append(_written(value, bound))
        tolerance["density"].append(_tolerance(bound, value))
        sums = widened(density.weights(window) @ window.offsets) / density.units
        slopes = sums * (scale * mp.exp(-window.lift * density.kernel.rate / 2))
        bounds = [scale * (slope_bound + lost) / unit + underflow for unit in density.units]
        output["gradient"].append(list(map(_written, slopes, bounds)))
        tolerance["gradient"].append(list(map(_tolerance, bounds, slopes)))
    moved = [density.move(at).to for at in places]
    output["moved"], tolerance["moved"] = _places(density, moved, 2 * max(to.error for to in moved))
    return Solution(output, tolerance)


def _sum_bounds(density: Density, at: Position) -> tuple[Real, Real]:
    """What the bounds on the distances allow of the sum of terms, and of the sum of slopes."""
    kernel, d, rho, r = density.kernel, density.d, density.rho, distances(density.rows, at.y)
    error, more = (1 + r) * rho + at.error, 1 + 4 * (d + 2) * density.numbers.real(rho)
    low, high = np.maximum(r - error, 0) / density.a, np.minimum((r + error) / density.a, density.R)
    inside = low <= density.R
    low, high, a, copies = low[inside], high[inside], density.a[inside], density.copies[inside]
    terms = (kernel.k(low**2) * more - kernel.k(high**2)) / a**d
    slopes = (kernel.g(low**2) * high * more - kernel.g(high**2) * low) / a ** (d + 1)
    return terms @ copies, slopes @ copies


def bandwidth(given: SelectInput, choices: KernelChoices, numbers: Numbers) -> Solution:
    """Alone, the rules are specified for the standard kernels only."""
    refuse_unless(given.rule in RULES and given.kernel in POWERS)
    kernel = Shape.named(given.kernel, STANDARD, numbers)
    if Shape.named(given.kernel, choices, numbers).per_sigma(1) != kernel.per_sigma(1):
        numbers.doubt("the profile gives this kernel's bandwidth another meaning")
    output, tolerance = _shares(*select(checked_rows(given.X), given.rule, kernel))
    return Solution({"bandwidth": output}, {"bandwidth": tolerance})


def hierarchy(given: HierarchyInput, choices: KernelChoices, numbers: Numbers) -> Solution:
    """KS-HIERARCHY, which is specified for the standard choices only."""
    refuse_unless(given.kernel in POWERS and bool(given.bandwidths))
    refuse_unless(
        all(map(is_length, given.bandwidths)) and all(a < b for a, b in pairwise(given.bandwidths))
    )
    rows, whole = checked_rows(given.X), Solution()
    if choices != STANDARD:
        numbers.doubt("a hierarchy is specified for the standard choices only")
    options = KernelFitInput(X=[], kernel=given.kernel, standardize=given.standardize)
    below, labels, error = rows, list(range(len(rows))), 0.0
    for h in given.bandwidths:
        density = Density(rows, widened([h] * len(rows[0])), options, STANDARD, numbers)
        seeds = [density.seed(z) for z in density.inward(below)]
        if error:
            seeds = [Position(seed.y, seed.error + error / h) for seed in seeds]
        found, level = cluster(Stopping(density), seeds), Solution()
        _centers(found, level)
        labels = level.output["labels"] = [found.own[label] for label in labels]
        whole.levels.append((level, list(numbers.doubts)))
        if found.open_order:  # ties on the next level go by this order
            numbers.doubt("two centres of the level below are equally high")
        below = np.array([density.outward(top.at.y) for top in found.centers])
        error = found.bound * h
    bounds = zip(*(level.tolerance["centers"] for level, _ in whole.levels), strict=True)
    whole.output["levels"] = [level.output for level, _ in whole.levels]
    whole.tolerance["centers"] = list(map(max, bounds))
    return whole


SOLVERS: dict[str, tuple[type[Any], Callable[[Any, KernelChoices, Numbers], Solution]]] = {
    "kernel_mean_shift": (KernelFitInput, fit),
    "kernel_density": (DensityInput, values),
    "select_bandwidth": (SelectInput, bandwidth),
    "mode_hierarchy": (HierarchyInput, hierarchy),
}
