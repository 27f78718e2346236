"""Generated inputs for k-means."""

from collections.abc import Collection

from hypothesis import strategies as st
from hypothesis.strategies import DrawFn

from meanshift_reference.choices.profile import Profile

from ...formats.cases import Json, Precision
from ..strategies import grids, some_of, tables

TOLERANCES = (1.0, 0.5, 0.25, 0.1, 0.01, 2.0, 1e-8)
MASSES = (1.0, 2.0, 3.0, 0.5, 0.25, 40.0, 0.0)
DEFAULT_CLUSTERS = 8


@st.composite
def fits(draw: DrawFn, options: Collection[str], profile: Profile, precision: Precision) -> Json:
    """Inputs of `kmeans`. Each has given centres or a seed, if it can, so that it repeats."""
    grid, given = draw(grids(precision)), Json()
    clusters = DEFAULT_CLUSTERS
    if "n_clusters" in options:
        clusters = given["n_clusters"] = draw(st.sampled_from((1, 2, 2, 2, 3, 3, 3, 4, 5)))
    given["X"] = rows = draw(tables(grid, clusters))
    if "init" in options and draw(st.integers(0, 2)) < 2:
        some_rows = st.permutations(rows[:12]).map(lambda shuffled: shuffled[:clusters])
        given["init"] = draw(grid.points(clusters, clusters) | some_rows)
    else:
        seeded = {"random_state": st.integers(0, 99), "n_init": st.sampled_from((1, 1, 2, 3))}
        given |= {name: draw(values) for name, values in seeded.items() if name in options}
        if {"stream", *seeded} <= set(options):
            given["stream"] = "splitmix64"
    choices = {
        "max_iter": st.integers(1, 4),
        "tol": st.sampled_from(
            (*TOLERANCES, 0.0) if profile.kmeans.allows_zero_tol else TOLERANCES
        ),
        "sample_weight": st.lists(st.sampled_from(MASSES), min_size=len(rows), max_size=len(rows)),
        "predict": grid.points() | st.just(rows),
    }
    return given | draw(some_of(options, choices))


STRATEGIES = {"kmeans": fits}
