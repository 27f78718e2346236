"""Large inputs with known answers, made from a short recipe and never stored.

Mean shift gets tight groups that are far apart, at a bandwidth of 1. k-means gets groups that are
a tenth as wide as the gaps between them, or an even cloud.
"""

import math
from collections.abc import Collection

import numpy as np

from ...formats.cases import Json, Recipe
from .fits import Indices, Points

# The sizes at which a recipe is tried in turn. Each lies just past the places where chunks, trees
# and narrow counters usually begin.
LADDERS = {
    "rows": (300, 1100, 2200, 4400, 11_000, 35_000, 110_000),
    "new rows": (300, 4400, 110_000),
    "clusters": (20, 70, 140, 300, 700, 1100),
    "columns": (20, 140, 300, 800, 1100),
}
SMALL = {"rows": 32, "new rows": 8, "clusters": 4, "columns": 3}
LAST_SHARE = 0.06  # of the smaller of two groups: more than any least cluster size
GROUPS = 6
CLOUD_CLUSTERS = 9
# The gap between groups, and the diagonal of each.
LENGTHS: dict[str, tuple[float, float]] = {
    "mean_shift": (12, 0.28),
    "kernel_mean_shift": (12, 0.28),
    "kmeans": (100, 10),
}


def generate(recipe: Recipe, operation: str, options: Collection[str] = ()) -> Json:
    """The input, with those of `init`, `seeds`, `sample_weight` and `predict` that are named."""
    draw = np.random.RandomState(0)  # NumPy never changes this generator's numbers
    gap, width = LENGTHS[operation]
    if recipe.shape == "cloud":
        return _cloud(recipe, options, draw)
    places, sizes = _layout(recipe)
    if recipe.shape == "tail" or (recipe.shape == "piles" and operation != "kmeans"):
        gap = 0.25
    if recipe.shape == "piles":
        width = 0
    corners, groups = gap * places, np.repeat(np.arange(len(sizes)), sizes)
    rows = corners[groups] + width * _offsets(sizes, places.shape[1], draw)
    weights = 1 + np.arange(len(rows)) * 7 // len(rows)
    if recipe.shuffled:
        order = draw.permutation(len(rows))
        rows, weights = rows[order], weights[order]
    given: Json = {"X": _listed(rows)}
    if operation == "kmeans":
        given["n_clusters"] = 1 if recipe.shape in ("one", "piles") else len(sizes)
    else:
        given["bandwidth"] = 1
    if "init" in options:  # so far off that no tolerance ends the run before its first move
        given["init"] = _listed(corners - 2 * width / math.sqrt(places.shape[1]))
    if "seeds" in options:
        given["seeds"] = _listed(corners)
    if "sample_weight" in options:
        given["sample_weight"] = weights.tolist()
    if "predict" in options:
        count = recipe.count if recipe.grows == "new rows" else min(len(rows), 2000)
        given["predict"] = _listed(rows[draw.randint(len(rows), size=count)])
    return given


def _cloud(recipe: Recipe, options: Collection[str], draw: np.random.RandomState) -> Json:
    is_of_rows = recipe.grows == "rows"
    rows = 100 * draw.random_sample((recipe.count if is_of_rows else 5 * recipe.count, 2))
    rows = rows if recipe.shuffled else rows[np.argsort(rows[:, 0])]
    given: Json = {"X": _listed(rows), "n_clusters": CLOUD_CLUSTERS if is_of_rows else recipe.count}
    if "predict" in options:
        given["predict"] = _listed(100 * draw.random_sample((min(len(rows), 2000), 2)))
    return given


def _layout(recipe: Recipe) -> tuple[Points, Indices]:
    """The groups' places on a lattice, and their numbers of rows."""
    count = recipe.count
    if recipe.grows == "clusters":
        side = math.ceil(math.sqrt(count))
        return np.column_stack(np.divmod(np.arange(count), side)) * 1.0, np.full(count, 4)
    if recipe.grows == "columns":
        # The groups differ in the first, the middle or the last column alone.
        places = np.zeros((4, count))
        places[[1, 2, 3], [0, count // 2, count - 1]] = 1
        return places, np.full(4, 8)
    if recipe.grows == "new rows":
        count = 4 * GROUPS
    if recipe.shape == "groups":
        sizes = np.diff(np.arange(GROUPS + 1) * count // GROUPS)
        return np.column_stack(np.divmod(np.arange(GROUPS), 2)) * 1.0, sizes
    if recipe.shape == "tail":  # its last rows climb to the first, and end far from their centre
        few = max(2, count // 30)
        return np.array([[0.0, 0], [3.5, 0], [6, 0]]), np.array([count - 3 * few, 2 * few, few])
    last = count // 3 if recipe.shape in ("one", "piles") else max(4, round(LAST_SHARE * count))
    return np.array([[0.0, 0.0], [1.0, 0.0]]), np.array([count - last, last])


def _offsets(sizes: Indices, columns: int, draw: np.random.RandomState) -> Points:
    """Within a box whose diagonal is 1. The first column rises, so no part stands for a group."""
    offsets = 0.6 / math.sqrt(columns - 1) * draw.random_sample((sizes.sum(), columns))
    offsets[:, 0] = np.concatenate([np.linspace(0, 0.8, size) for size in sizes])
    return offsets


def _listed(rows: Points) -> list[list[float]]:
    return list(rows.round(6).tolist())
