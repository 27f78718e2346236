"""The four operations. Each gives a fixture's output and its float64 tolerance."""

from decimal import Decimal
from itertools import pairwise

from ....exact.admitting import Refusal, round_up
from ....formats.cases import Json
from ....formats.messages import Rows
from ..messages import DensityInput, HierarchyInput, KernelFitInput, SelectInput
from .accord import cluster_by_snapping
from .bandwidth import RULES, select
from .density import Density, Position
from .kernels import KERNELS
from .modes import cluster, nearest
from .numbers import UNIT_ROUNDOFF, Real, Vector, deviation, minus, mp
from .refusals import check_parameters, checked_bandwidths, checked_rows, is_length, require

UNDERFLOW = 1e-300
MOST_END_POINTS = 32  # more would add bytes and show nothing new


def _written(value: Real, bound: Real) -> float:
    """Without the digits that are far below the bound."""
    if abs(value) < bound / 1000:
        return 0.0
    digits = Decimal(mp.nstr(value, 28)).adjusted() - Decimal(float(bound)).adjusted() + 4
    return float(mp.nstr(value, min(digits, 25)))


def _tolerance(bound: Real, value: Real) -> float:
    """The bound, and what writing `value` can lose."""
    return round_up(float(bound * 1.001 + abs(value) * UNIT_ROUNDOFF))


def _places(density: Density, places: list[Position], bound: float) -> tuple[Rows, list[float]]:
    rows = [density.outward(place.y) for place in places]
    bounds = [bound * unit for unit in density.units]
    sizes = [max(map(abs, values)) for values in zip(*rows, strict=True)]
    return [list(map(_written, row, bounds)) for row in rows], list(map(_tolerance, bounds, sizes))


def _shares(values: Vector, share: float) -> tuple[list[float], list[float]]:
    return [_written(h, h * share) for h in values], [_tolerance(h * share, h) for h in values]


def fit(given: KernelFitInput, profile: str) -> tuple[Json, Json]:
    accord = profile == "accord"
    check_parameters(given, accord)
    if given.skip_fit:
        raise Refusal("not_fitted")
    rows = checked_rows(given.X)
    new = [] if given.predict is None else checked_rows(given.predict, len(rows[0]))
    output: Json = {}
    tolerance: Json = {}
    if given.bandwidth is None:
        require((given.rule or "gradient") in RULES)
        bandwidths, share = select(rows, given.rule or "gradient", given.kernel, accord)
        if given.standardize:
            columns = zip(*rows, strict=True)
            bandwidths = tuple(h / deviation(v) for h, v in zip(bandwidths, columns, strict=True))
        output["bandwidth"], tolerance["bandwidth"] = _shares(bandwidths, share)
    else:
        bandwidths, share = checked_bandwidths(given.bandwidth, len(rows[0])), 0
    density = Density(rows, bandwidths, given, accord, new, share)
    seeds, tol = [density.seed(z) for z in density.z], given.tol or 1e-3
    if accord:
        found = cluster_by_snapping(density, given.standardize, tol, given.max_iter)
    else:
        found = cluster(density, seeds, tol, given.max_iter)

    def labels(places: list[Position]) -> list[int]:
        numbers = range(len(found.centers))
        by_place = {
            at: found.label_of(at)
            if given.labeling == "basin"
            else nearest(density, at, found.centers, numbers)
            for at in dict.fromkeys(places)
        }
        return [by_place[at] for at in places]

    output["centers"], tolerance["centers"] = _places(density, found.centers, found.bound)
    output["labels"] = labels(seeds)
    if new:
        output["predicted"] = labels([density.seed(density.inward(row)) for row in new])
    if all(one.clear_stop for one in found.climbs):
        output["n_iter"] = max(one.moves for one in found.climbs)
        if not accord and len(rows) <= MOST_END_POINTS:
            ends, bound = (
                [one.end for one in found.climbs],
                2 * max(one.largest_error for one in found.climbs),
            )
            output["end_points"], tolerance["end_points"] = _places(density, ends, bound)
    return output, tolerance


def values(given: DensityInput, profile: str) -> tuple[Json, Json]:
    """KS-DENSITY, KS-GRADIENT and KS-MOVE."""
    check_parameters(given, profile == "accord")
    rows = checked_rows(given.X)
    new = checked_rows(given.at, len(rows[0]))
    bandwidths = checked_bandwidths(given.bandwidth, len(rows[0]))
    density = Density(rows, bandwidths, given, profile == "accord", new)
    places = [density.seed(density.inward(row)) for row in new]
    output: Json = {"density": [], "gradient": []}
    tolerance: Json = {"density": [], "gradient": []}
    scale = density.scale()
    for at in places:
        window = density.window(at.y)[0]
        height_bound, slope_bound = _sum_bounds(density, at)
        value, bound = scale * mp.exp(density.height(at.y)), scale * height_bound + UNDERFLOW
        output["density"].append(_written(value, bound))
        tolerance["density"].append(_tolerance(bound, value))
        slopes = [
            scale
            * mp.fsum(r.copies * density.weight(r) * minus(r.z, at.y)[j] for r in window)
            / unit
            for j, unit in enumerate(density.units)
        ]
        bounds = [scale * slope_bound / unit + UNDERFLOW for unit in density.units]
        output["gradient"].append(list(map(_written, slopes, bounds)))
        tolerance["gradient"].append(list(map(_tolerance, bounds, slopes)))
    moved = [density.move(at).to for at in places]
    output["moved"], tolerance["moved"] = _places(density, moved, 2 * max(to.error for to in moved))
    return output, tolerance


def _sum_bounds(density: Density, at: Position) -> tuple[Real, Real]:
    """What the bounds on the distances allow of the sum of terms, and of the sum of slopes."""
    kernel, d, rho = density.kernel, density.d, density.rho
    share, terms, slopes = 4 * (d + 2) * rho, mp.zero, mp.zero
    for row in density.rows:
        r = mp.norm(minus(row.z, at.y))
        error = at.error + rho * (1 + r)
        low, high = max(r - error, 0) / row.a, min((r + error) / row.a, density.R)
        if low <= density.R:
            most, steepest = kernel.k(low**2), kernel.g(low**2) * high
            terms += row.copies * (most * (1 + share) - kernel.k(high**2)) / row.a**d
            slopes += (
                row.copies * (steepest * (1 + share) - kernel.g(high**2) * low) / row.a ** (d + 1)
            )
    return terms, slopes


def bandwidth(given: SelectInput, profile: str) -> tuple[Json, Json]:
    require(given.rule in RULES and given.kernel in KERNELS)
    output, tolerance = _shares(*select(checked_rows(given.X), given.rule, given.kernel))
    return {"bandwidth": output}, {"bandwidth": tolerance}


def hierarchy(given: HierarchyInput, profile: str) -> tuple[Json, Json]:
    """KS-HIERARCHY."""
    require(given.kernel in KERNELS and bool(given.bandwidths))
    require(
        all(map(is_length, given.bandwidths)) and all(a < b for a, b in pairwise(given.bandwidths))
    )
    rows = checked_rows(given.X)
    options = KernelFitInput(X=[], kernel=given.kernel, standardize=given.standardize)
    below, labels, error = rows, list(range(len(rows))), 0.0
    levels, bounds = [], []
    for h in given.bandwidths:
        density = Density(rows, (mp.mpf(h),) * len(rows[0]), options)
        seeds = [density.seed(density.inward(row)) for row in below]
        if error:
            seeds = [Position(seed.y, seed.error + error / h) for seed in seeds]
        found = cluster(density, seeds, 1e-3, 300)
        labels = [found.label_of(seeds[label]) for label in labels]
        centers, bound = _places(density, found.centers, found.bound)
        levels.append({"centers": centers, "labels": labels})
        bounds.append(bound)
        below, error = [density.outward(center.y) for center in found.centers], found.bound * h
    return {"levels": levels}, {"centers": list(map(max, zip(*bounds, strict=True)))}
