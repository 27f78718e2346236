"""Twists on a generated fit, which reach code that a small plain table does not."""

from collections.abc import Collection, Iterator

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from meanshift_reference.choices.claims import Claims

from ..formats.cases import Json

TABLES = ("X", "init", "seeds", "predict")
MORE_COLUMNS = (8, 33)
MANY_ROWS = 600
INTEGERS = {"uint8": (0, 255), "int16": (-(2**15), 2**15 - 1), "int64": (-(2**53), 2**53)}
BAD_PARAMETERS = {
    "bandwidth": (0, -1, "NaN"),
    "n_clusters": (0,),
    "max_iter": (-1,),
    "tol": (-1, "NaN"),
    "n_init": (0,),
}


def twisted(
    operation: str, given: Json, options: Collection[str], claims: Claims | None
) -> SearchStrategy[Json]:
    """Most inputs are left as they are. Bad ones are made only where `claims` has them refused."""
    if operation not in ("mean_shift", "kmeans"):
        return st.just(given)
    twists = [*_valid(operation, given, options), *(_bad(given, options, claims) if claims else ())]
    # The plain input comes first, so that a failure shrinks to it.
    return st.sampled_from([{}] * (2 * len(twists)) + twists).map(lambda twist: given | twist)


def _valid(operation: str, given: Json, options: Collection[str]) -> Iterator[Json]:
    rows, tables = given["X"], [name for name in TABLES if name in given]
    values = [value for name in tables for row in given[name] for value in row]
    calls: Json = {
        "fit_first": [[3 * value + 1 for value in row] for row in rows[::-1]],
        "fit_predict": True,
        "reload": True,
    }
    for name in (name for name in calls if name in options):
        yield from [{name: calls[name]}] * 2
    if "dtype" in options and not any(value % 1 for value in values):
        fitting = (
            k for k, (low, high) in INTEGERS.items() if low <= min(values) <= max(values) <= high
        )
        yield from ({"dtype": name} for name in fitting)
    for count in MORE_COLUMNS:
        yield {name: [[0] * count + row for row in given[name]] for name in tables}
    if operation == "kmeans" and "init" in given:
        long = (name for name in ("X", "sample_weight") if name in given)
        yield {name: given[name] * (MANY_ROWS // len(rows) + 1) for name in long}


def _bad(given: Json, options: Collection[str], claims: Claims) -> Iterator[Json]:
    rows = given["X"]
    if claims.checks_data:
        spoilt = [*rows[:-1], [*rows[-1][:-1], "NaN"]]
        yield {"X": spoilt}
        if "predict" in options:
            yield from ({"predict": table} for table in (spoilt, [[*rows[0], 0]]))
        if "sample_weight" in given:
            yield {"sample_weight": [-1, *given["sample_weight"][1:]]}
    if claims.checks_parameters:
        for name in (name for name in BAD_PARAMETERS if name in options):
            yield {name: BAD_PARAMETERS[name][len(rows) % len(BAD_PARAMETERS[name])]}
