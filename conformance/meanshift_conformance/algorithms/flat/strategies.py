"""Generated inputs for mean shift and its bandwidth estimate."""

from collections.abc import Collection

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn

from meanshift_reference.choices.profile import Profile

from ...formats.cases import Json, Precision
from ..strategies import SPAN, Grid, grids, some_of, tables

ROWS_FOR_AN_ESTIMATE = 7  # with fewer, the default estimate is 0
WHOLE_NUMBERS = Grid(columns=1, divisions=1, unit=1, offset=0)


@st.composite
def fits(draw: DrawFn, options: Collection[str], profile: Profile, precision: Precision) -> Json:
    """Inputs of `mean_shift`. A few have no mode or an estimate of 0, and must be refused."""
    # A boundary is decided only for a few small whole numbers, so those get a share of their own.
    grid, is_tiny = draw(grids(precision)), draw(st.sampled_from((False, False, False, True)))
    grid, most = (WHOLE_NUMBERS, 3) if is_tiny else (grid, 10)
    least = 1 if "bandwidth" in options else ROWS_FOR_AN_ESTIMATE
    given: Json = {"X": draw(tables(grid, least, most))}
    # The draws are the same either way, so that a failure can shrink to one with a bandwidth.
    bandwidth, luck = draw(grid.lengths(2 if is_tiny else SPAN)), draw(st.sampled_from(range(30)))
    if "bandwidth" in options and luck < (22 if len(given["X"]) >= ROWS_FOR_AN_ESTIMATE else 29):
        given["bandwidth"] = bandwidth
    choices = {
        "max_iter": st.integers(0 if profile.flat.extra_move else 1, 4),
        "tol": grid.lengths(2).map(lambda length: length / 2),
        "bin_seeding": st.just(profile.flat.seeds == "rows"),
        "min_bin_freq": st.integers(1, 3),
        "cluster_all": st.just(False),
        "seeds": grid.points(),
        "predict": grid.points(),
    }
    return given | draw(some_of(options, choices))


@st.composite
def estimates(
    draw: DrawFn, options: Collection[str], profile: Profile, precision: Precision
) -> Json:
    """Inputs of `estimate_bandwidth`."""
    given: Json = {"X": draw(tables(draw(grids(precision))))}
    rows = len(given["X"])
    if "quantile" in options and draw(st.integers(0, 4)) < 4:
        ends = (1.0, 0.0) if profile.flat.quantile_ends else ()
        round_ones = st.sampled_from((*ends, 0.9, 0.75, 0.7, 0.6, 0.5, 0.4, 0.25, 0.1))
        given["quantile"] = draw(round_ones | st.integers(1, 99).map(lambda share: share / 100))
    # Any subset may be drawn, so keep to sizes of which there are few subsets.
    fewest = 1 if rows <= 10 else rows - 1
    choices = {"n_samples": st.integers(fewest, rows + 1), "random_state": st.integers(0, 99)}
    given |= draw(some_of(options, choices))
    if "stream" in options and "n_samples" in given:
        given["stream"] = "splitmix64"
    return given


STRATEGIES = {"mean_shift": fits, "estimate_bandwidth": estimates}
