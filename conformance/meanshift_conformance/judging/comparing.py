"""Comparisons that every clustering judge needs."""

from collections import Counter
from collections.abc import Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..formats.messages import FitInput, FitOutput
from ..formats.verdicts import Comparison
from .operations import MalformedAnswerError

CENTERS = "centres"
LABELS = "labels"
ITERATIONS = "iterations"
COUNTS = "counts"
ANOTHER_ORDER = "the right centres, in another order"


def check_length(name: str, values: Sized | None, length: int) -> None:
    if values is None:
        raise MalformedAnswerError(f"`{name}` is missing")
    if len(values) != length:
        raise MalformedAnswerError(f"`{name}` has {len(values)} entries, not {length}")


def check_shapes(given: FitInput, output: FitOutput) -> None:
    check_length("labels", output.labels, len(given.X))
    for center in output.centers:
        check_length("a row of centers", center, len(given.X[0]))
    if given.predict is not None:
        check_length("predicted", output.predicted, len(given.predict))


@np.errstate(over="ignore")
def match_centers(got: ArrayLike, expected: ArrayLike, bound: ArrayLike) -> list[int] | None:
    """For each centre, the number of the expected one within `bound`; `None` if they differ."""
    ours, theirs = np.asarray(expected, float), np.asarray(got, float)
    if ours.shape != theirs.shape:
        return None
    if (np.abs(ours - theirs) <= np.asarray(bound)).all():
        return list(range(len(ours)))
    free, numbers = np.ones(len(ours), bool), []
    for center in theirs:
        matches = np.flatnonzero(free & (np.abs(ours - center) <= np.asarray(bound)).all(axis=1))
        if len(matches) == 0:
            return None
        free[matches[0]] = False
        numbers.append(int(matches[0]))
    return numbers


@np.errstate(over="ignore")
def different_centers(clause: str, got: Any, expected: Any, bound: ArrayLike) -> Comparison:
    """The failure for centres that `match_centers` could not match."""
    if not np.isfinite(np.asarray(got, float)).all():
        summary, where = "a centre is not finite", ""
    elif len(got) != len(expected):
        summary, where = "the number of centres differs", f"{len(got)}, not {len(expected)}"
    else:
        gaps = np.abs(np.subtract(got, expected))
        allowed = np.broadcast_to(bound, gaps.shape)
        at = tuple(np.argwhere(gaps > allowed)[0])
        summary = "the centres differ"
        where = f"centre {at[0]}, column {at[1]}: off by {gaps[at]:.3g}, bound {allowed[at]:.2g}"
    shown = {"centers": expected}, {"centers": got}
    return Comparison(CENTERS, "fail", clause, summary, *shown, where)


def compare_order(clause: str, got: Any, expected: Any, is_right: bool) -> Comparison:
    """For centres that `match_centers` did match."""
    if is_right:
        return Comparison(CENTERS, "pass")
    shown = {"centers": expected}, {"centers": got}
    return Comparison(CENTERS, "fail", clause, ANOTHER_ORDER, *shown)


def compare_labels(clause: str, name: str, got: Any, expected: Any, wrong: list[int]) -> Comparison:
    """`name` is `labels` or `predicted`, and `wrong` the rows that the judge does not accept."""
    if not wrong:
        return Comparison(LABELS, "pass")
    summary = "the predicted labels differ" if name == "predicted" else "the labels differ"
    shown = {name: expected}, {name: got}
    return Comparison(LABELS, "fail", clause, summary, *shown, rows_text(wrong))


def compare_counts(clause: str, output: FitOutput, got: list[int] | None) -> Comparison:
    """The counts against the answer's own labels."""
    sizes = Counter(output.labels)
    counts = [sizes[number] for number in range(len(output.centers))]
    return compare_value(COUNTS, clause, "counts", got, counts)


def renumbered(labels: Sequence[int], numbers: Sequence[int]) -> list[int]:
    """Labels in the expected numbering. One that names no centre is left as it is."""
    return [numbers[label] if 0 <= label < len(numbers) else label for label in labels]


def rows_text(rows: Sequence[int] | NDArray[np.intp]) -> str:
    shown = ", ".join(str(row) for row in rows[:8])
    more = f" and {len(rows) - 8} more" if len(rows) > 8 else ""
    return f"rows {shown}{more}" if len(rows) > 1 else f"row {shown}"


def compare_value(
    area: str, clause: str, name: str, got: Any, expected: Any, bound: float = 0
) -> Comparison:
    """One optional output: a number within `bound`, or anything else exactly."""
    if got is None:
        return Comparison(area, "unsupported", clause, f"no `{name}` in the answer")
    if got == expected or (bound and abs(got - expected) <= bound):
        return Comparison(area, "pass")
    where = f"bound {bound:.2g}" if bound else ""
    return Comparison(area, "fail", clause, f"{name} differs", {name: expected}, {name: got}, where)


def compare_array(
    area: str, clause: str, name: str, got: Any, expected: Any, bound: Any, *axes: str
) -> Comparison:
    """One optional output, entry by entry. `axes` name its dimensions, to say where it differs."""
    if got is None:
        return Comparison(area, "unsupported", clause, f"no `{name}` in the answer")
    ours = np.asarray(expected, float)
    try:
        theirs = np.asarray(got, float)
    except ValueError:
        raise MalformedAnswerError(f"the rows of `{name}` differ in length") from None
    if theirs.shape != ours.shape:
        raise MalformedAnswerError(f"`{name}` has the shape {theirs.shape}, not {ours.shape}")
    bounds = np.broadcast_to(bound if ours.size else 0, ours.shape)
    wrong = np.argwhere(~(np.abs(theirs - ours) <= bounds))
    if len(wrong) == 0:
        return Comparison(area, "pass")
    at = tuple(wrong[0])
    axes = axes or (("entry",) if ours.ndim == 1 else ("row", "column", "channel"))
    place = ", ".join(f"{axis} {index}" for axis, index in zip(axes, at, strict=False))
    values = f"{theirs[at]:.15g}, not {ours[at]:.15g}"
    where = f"{place}: {values}" if place else values
    where += f", bound {bounds[at]:.2g}" if bounds[at] else ""
    return Comparison(area, "fail", clause, f"{name} differs", {name: expected}, {name: got}, where)
