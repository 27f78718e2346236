"""Large inputs. A fixture holds the recipe and its smallest input, and the runner grows it."""

from collections.abc import Iterator
from typing import Any

from msgspec import structs

from meanshift_conformance.formats.cases import Case, Json, Recipe
from meanshift_conformance.judging.essentials.recipes import SMALL, generate

from .writing import EXAMPLE, Writer

ROWS = "Rows past a chunk, a tree's leaf or a narrow counter."
FAR = "Long sums or norms that lose their digits far from the origin."
CLUSTERS = "Narrow labels, or another path for many clusters."
COLUMNS = "Columns past a block, or another path for wide data."
PILES = "A narrow count of equal rows."
NEW_ROWS = "A predict that works in chunks."


def cases() -> Iterator[Case]:
    for operation in "mean_shift", "kernel_mean_shift":
        yield from _mean_shift(Writer(operation, has_examples=operation == "mean_shift"))
    yield from _kmeans(Writer("kmeans"))


def _case(case: Writer, name: str, exposes: str, recipe: Json, *options: str, **laws: Any) -> Case:
    made = Recipe(count=SMALL[recipe.get("grows", "rows")], **recipe)
    given = generate(made, case.operation, options)
    if "bin_seeding" in options:
        given["bin_seeding"] = True
    if "cluster_all" in options:
        given["cluster_all"] = False
    written = case("SIZE", name, exposes, given, recipe=made, **laws)
    if made.shape == "piles":  # a library that drops equal rows does so at any size
        return structs.replace(written, clauses=[*written.clauses, "ES-REPEATS"])
    return written


def _mean_shift(case: Writer) -> Iterator[Case]:
    two, groups = {"shape": "two"}, {"shape": "groups", "shuffled": True}
    yield _case(case, EXAMPLE, ROWS, two)
    yield _case(case, "shuffled-and-far", FAR, groups, origin=1_000_000)
    yield _case(case, "groups", ROWS, {"shape": "groups"})
    yield _case(case, "piles", PILES, {"shape": "piles"})
    yield _case(case, "clusters", CLUSTERS, {"grows": "clusters"})
    yield _case(
        case, "clusters-predict", CLUSTERS, {"grows": "clusters", "shuffled": True}, "predict"
    )
    yield _case(case, "columns", COLUMNS, {"grows": "columns"})
    yield _case(case, "new-rows", NEW_ROWS, {"grows": "new rows"}, "predict")
    if case.operation == "mean_shift":  # with few seeds, even a quadratic library goes far
        yield _case(case, "seeds", ROWS, two, "seeds")
        yield _case(case, "bin-seeding", ROWS, {"shape": "groups"}, "bin_seeding")
        yield _case(case, "noise", ROWS, {"shape": "tail"}, "cluster_all")


def _kmeans(case: Writer) -> Iterator[Case]:
    two, groups = {"shape": "two"}, {"shape": "groups", "shuffled": True}
    yield _case(case, "one-cluster", ROWS, {"shape": "one"}, settles=True)
    yield _case(case, "two-groups", ROWS, two, settles=True)
    yield _case(case, "shuffled-and-far", FAR, two | {"shuffled": True}, origin=1e6, settles=True)
    yield _case(case, "cloud", "A fit of only the first rows.", {"shape": "cloud"})
    yield _case(case, "init", ROWS, groups, "init", settles=True)
    yield _case(case, "weights", ROWS, two, "sample_weight", settles=True)
    many = {"grows": "clusters", "shape": "cloud", "shuffled": True}
    yield _case(case, "clusters", CLUSTERS, many)
    yield _case(case, "clusters-init", CLUSTERS, {"grows": "clusters"}, "init", settles=True)
    yield _case(case, "clusters-predict", CLUSTERS, many, "predict")
    yield _case(case, "piles", PILES, {"shape": "piles"})
    yield _case(case, "columns", COLUMNS, {"grows": "columns"})
    yield _case(case, "columns-init", COLUMNS, {"grows": "columns"}, "init", settles=True)
    yield _case(case, "new-rows", NEW_ROWS, {"grows": "new rows"}, "predict")
