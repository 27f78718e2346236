"""Twists on a generated fit, which reach code that a small plain table does not."""

from collections.abc import Collection, Iterator

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from meanshift_reference.choices.claims import Claims

from ..formats.cases import Json
from ..formats.messages import TABLES
from ..judging.claiming import POSITIVE
from .strategies import habits

TWISTED = ("mean_shift", "estimate_bandwidth", "kmeans")
MORE_COLUMNS = (8, 33, 65)
MANY_ROWS = 600
INTEGERS = {"uint8": (0, 255), "int16": (-(2**15), 2**15 - 1), "int64": (-(2**53), 2**53)}
BAD_PARAMETERS = {
    "bandwidth": (0, -1, "NaN", "Infinity"),
    "n_clusters": (0,),
    "max_iter": (-1,),
    "tol": (-1, "NaN"),
    "n_init": (0,),
    "min_bin_freq": (0,),
    "quantile": (-0.5, 1.5, "NaN"),
    "n_samples": (0,),
}


def twisted(
    operation: str, given: Json, options: Collection[str], claims: Claims | None
) -> SearchStrategy[Json]:
    """Many inputs are left as they are. Bad ones are made only where `claims` has them refused."""
    # The plain input comes first, so that a failure shrinks to it.
    twists = [habits(given, options)] * 3
    if operation in TWISTED:
        twists += [st.sampled_from([{}, *_valid(operation, given, options)])] * 2
        bad = _bad(given, options)
        if refused := [twist for kind, twist in bad if claims and _is_checked(kind, claims)]:
            twists.append(st.sampled_from(refused))
    return st.sampled_from(twists).flatmap(lambda twist: twist).map(lambda twist: given | twist)


def _valid(operation: str, given: Json, options: Collection[str]) -> Iterator[Json]:
    rows, tables = given["X"], [name for name in TABLES if name in given]
    values = [value for name in tables for row in given[name] for value in row]
    calls: Json = {
        "fit_first": [[3 * value + 1 for value in row] for row in rows[::-1]],
        "fit_predict": True,
        "reload": True,
    }
    yield from ({name: calls[name]} for name in calls if name in options)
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


def _bad(given: Json, options: Collection[str]) -> Iterator[tuple[str, Json]]:
    """Each with what is bad in it, as the claim `unchecked` names that."""
    rows = given["X"]
    for name in ("X", *(name for name in ("predict", "seeds") if name in options)):
        kind = "other_parameters" if name == "seeds" else "non_finite"
        yield kind, {name: [*rows[:-1], [*rows[-1][:-1], "NaN"]]}
        yield kind, {name: [["Infinity", *rows[0][1:]], *rows[1:]]}
        if name != "X":
            yield "dimension_mismatch", {name: [[*rows[0], 0]]}
        if name != "X" and len(rows[0]) > 1:
            yield "dimension_mismatch", {name: [rows[0][:1]]}
    if "sample_weight" in options:
        yield "invalid_input", {"sample_weight": [-1] + [1] * (len(rows) - 1)}
    for name in (name for name in BAD_PARAMETERS if name in options):
        kind = name if name in POSITIVE else "other_parameters"
        yield from ((kind, {name: value}) for value in BAD_PARAMETERS[name])


def _is_checked(kind: str, claims: Claims) -> bool:
    is_parameter = kind in (*POSITIVE, "other_parameters")
    is_claimed = claims.checks_parameters if is_parameter else claims.checks_data
    return is_claimed and kind not in claims.unchecked
