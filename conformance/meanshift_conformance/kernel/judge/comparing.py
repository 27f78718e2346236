"""Hold a clustering to what is expected of it, whether a fixture or the oracle says so."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from msgspec import structs

from ...formats.messages import Rows
from ...formats.verdicts import Comparison
from ...judging import comparing
from ...judging.comparing import CENTERS, LABELS
from ...judging.operations import MalformedAnswerError, Question
from ..undecided.expecting import Expected

# A case about one of these says nothing about why its centres came out wrong.
AFTER_CENTERS = ("KS-BASIN", "KS-NEAREST", "KS-PREDICT", "KS-WARN")


def own_clause(question: Question[Any], usual: str) -> str:
    """The clause that a fixture is about. A generated input is about none."""
    own = (clause for clause in question.clauses if clause not in AFTER_CENTERS)
    return next(own, usual) if question.expected else usual


def unless_in_doubt(doubts: list[str], found: Iterable[Comparison]) -> Iterator[Comparison]:
    for one in found:
        if doubts and one.verdict == "fail":
            yield structs.replace(one, verdict="inconclusive", clause=None, summary=doubts[0])
        else:
            yield one


def compare_array(
    area: str, clause: str, name: str, got: Any, expected: Any, bound: Any
) -> Comparison:
    """An optional output, entry by entry. `bound` is broadcast over the entries."""
    if got is None:
        return Comparison(area, "unsupported", summary=f"no `{name}` in the answer")
    try:
        gaps = np.abs(np.asarray(got, float) - np.asarray(expected, float))
        if np.shape(got) != np.shape(expected):
            raise ValueError
    except ValueError:
        raise MalformedAnswerError(f"`{name}` must have the shape {np.shape(expected)}") from None
    allowed = np.broadcast_to(bound, gaps.shape)
    if (gaps <= allowed).all():
        return Comparison(area, "pass")
    at = tuple(np.argwhere(~(gaps <= allowed))[0].tolist())
    where = f"entry {list(at)}: off by {gaps[at]:.3g}, bound {allowed[at]:.2g}"
    return Comparison(area, "fail", clause, f"{name} differs", {name: expected}, {name: got}, where)


def compare_clustering(
    expected: Expected, clause: str, centers: Rows, labelled: dict[str, tuple[str, list[int]]]
) -> Iterator[Comparison]:
    """`labelled` gives each list of labels, by its name, with the clause that it answers to."""
    wanted, bound = expected.output["centers"], expected.tolerance["centers"]
    numbers = comparing.match_centers(centers, wanted, bound)
    if numbers is None:
        yield comparing.different_centers(clause, centers, wanted, bound)
        return
    if _is_ranked(expected, numbers):
        yield Comparison(CENTERS, "pass")
    else:
        shown = {"centers": wanted}, {"centers": centers}
        yield Comparison(CENTERS, "fail", "KS-RANK", "the right centres, in another order", *shown)
    for name, (label_clause, labels) in labelled.items():
        right = expected.output[name]
        possible = expected.also.get(name) or [{label} for label in right]
        ours = comparing.renumbered(labels, numbers)
        if wrong := [row for row, label in enumerate(ours) if label not in possible[row]]:
            summary = "the labels differ" if name == "labels" else "the predicted labels differ"
            where = comparing.rows_text(wrong)
            yield Comparison(
                LABELS, "fail", label_clause, summary, {name: right}, {name: labels}, where
            )
        else:
            yield Comparison(LABELS, "pass")


def _is_ranked(expected: Expected, numbers: list[int]) -> bool:
    if numbers == sorted(numbers) or expected.heights is None:
        return numbers == sorted(numbers)
    heights = expected.heights[numbers]
    return bool((heights <= np.minimum.accumulate(heights) + expected.height_bound).all())


def compare_refusal(refused: bool, reason: str | None, clause: str) -> Comparison:
    """For when the backend or the oracle refuses. `reason` is the oracle's."""
    if refused and reason:
        return Comparison("errors", "pass")
    if refused:
        return Comparison("errors", "fail", clause, "it refuses a valid input", "an answer")
    return Comparison("errors", "fail", clause, "it answers where it must refuse", reason)
