"""Generated inputs for the kernel family."""

from collections.abc import Collection
from itertools import accumulate
from typing import Any

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn, SearchStrategy

from meanshift_reference.choices.profile import STANDARD, Profile
from meanshift_reference.kernel.bandwidth import RULES
from meanshift_reference.kernel.chosen import kernels_of

from ...formats.cases import Json, Precision
from ..strategies import Grid, grids, some_of, tables

# Most bandwidths are a little off the grid: a row at a window's edge can be judged only if the
# backend happens to round as the oracle does. The fixtures hold the exact edges.
STRETCHES = (1, *[1.07, 0.83, 0.61] * 5)
QUICK_RULES = ("gradient", "silverman", "scott", "plug-in")


@st.composite
def fits(draw: DrawFn, options: Collection[str], profile: Profile, precision: Precision) -> Json:
    """Inputs of `kernel_mean_shift`. A few have no bandwidth and no spread, and must be refused."""
    grid = draw(grids(precision))
    choices = _density_choices(profile) | {
        "max_iter": st.integers(1, 4),
        "tol": st.sampled_from((0.3, 0.03, 0.003)),
        "labeling": st.just("nearest"),
        "predict": grid.points(),
    }
    given = {"X": draw(tables(grid))} | draw(_kernel(options, profile))
    given |= draw(some_of(options, choices))
    if "bandwidth" in options and draw(st.integers(0, 9)) < 8:
        return given | {"bandwidth": draw(_bandwidths(grid, given, profile))}
    return given | draw(some_of(options, {"rule": st.sampled_from(QUICK_RULES)}))


@st.composite
def densities(
    draw: DrawFn, options: Collection[str], profile: Profile, precision: Precision
) -> Json:
    """Inputs of `kernel_density`, in units whose density the precision can hold."""
    grid = draw(grids(precision).filter(lambda g: precision == "float64" or 1e-4 < g.unit < 1e4))
    given = {"X": draw(tables(grid)), "at": draw(grid.points())} | draw(_kernel(options, profile))
    given |= draw(some_of(options, _density_choices(profile)))
    return given | {"bandwidth": draw(_bandwidths(grid, given, profile))}


@st.composite
def selections(
    draw: DrawFn, options: Collection[str], profile: Profile, precision: Precision
) -> Json:
    """Inputs of `select_bandwidth`."""
    given = {"X": draw(tables(draw(grids(precision)), 2))} | draw(_kernel(options, STANDARD))
    return given | ({"rule": draw(st.sampled_from(RULES))} if "rule" in options else {})


@st.composite
def hierarchies(
    draw: DrawFn, options: Collection[str], profile: Profile, precision: Precision
) -> Json:
    """Inputs of `mode_hierarchy`."""
    grid = draw(grids(precision))
    given = {"X": draw(tables(grid))} | draw(_kernel(options, STANDARD))
    given |= draw(some_of(options, {"standardize": st.just(True)}))
    steps = draw(st.lists(_lengths(grid, given), min_size=1, max_size=3))
    return given | {"bandwidths": list(accumulate(steps))}


def _kernel(options: Collection[str], profile: Profile) -> SearchStrategy[Json]:
    names = ["gaussian", *kernels_of(profile.kernel)]
    return st.fixed_dictionaries({"kernel": st.sampled_from(names)} if "kernel" in options else {})


def _density_choices(profile: Profile) -> dict[str, SearchStrategy[Any]]:
    choices: dict[str, SearchStrategy[Any]] = {
        "adaptive": st.just(True),
        "cutoff": st.sampled_from((3.0, 2.0, 1.3, 0.7)),
        "max_neighbors": st.integers(1, 8),
        "standardize": st.just(True),
    }
    taken = {"adaptive": profile.kernel.takes_adaptive, "cutoff": profile.kernel.takes_cutoff}
    return {name: values for name, values in choices.items() if taken.get(name, True)}


def _lengths(grid: Grid, given: Json) -> SearchStrategy[float]:
    if given.get("standardize"):
        return st.sampled_from((0.53, 0.29, 1.07, 0.11))
    return st.builds(lambda a, b: a * b, grid.lengths(3), st.sampled_from(STRETCHES))


def _bandwidths(grid: Grid, given: Json, profile: Profile) -> SearchStrategy[float | list[float]]:
    lengths = _lengths(grid, given)
    if not profile.kernel.takes_bandwidth_per_column:
        return lengths
    return lengths | st.lists(lengths, min_size=grid.columns, max_size=grid.columns)


STRATEGIES = {
    "kernel_mean_shift": fits,
    "kernel_density": densities,
    "select_bandwidth": selections,
    "mode_hierarchy": hierarchies,
}
