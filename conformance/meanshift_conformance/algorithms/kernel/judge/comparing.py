"""Hold a clustering to what is expected of it, by a fixture or by the exact code."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from msgspec import structs

from ....formats.messages import Rows
from ....formats.verdicts import Comparison
from ....judging import comparing
from ....judging.operations import Question
from ..exact.solve import Solution

# A case about one of these says nothing about why its centres came out wrong.
AFTER_CENTERS = ("KS-BASIN", "KS-NEAREST", "KS-PREDICT", "KS-WARN")


def own_clause(question: Question[Any], usual: str) -> str:
    """The clause that a fixture is about. A generated input is about none."""
    return question.first_clause(usual, *AFTER_CENTERS) if question.expected else usual


def unless_in_doubt(doubts: list[str], found: Iterable[Comparison]) -> Iterator[Comparison]:
    for one in found:
        if doubts and one.verdict == "fail":
            yield structs.replace(one, verdict="inconclusive", clause=None, summary=doubts[0])
        else:
            yield one


def compare_clustering(
    expected: Solution,
    clause: str,
    centers: Rows,
    labelled: dict[str, tuple[str, list[int]]],
    any_order: bool = False,
) -> Iterator[Comparison]:
    """`labelled` gives each list of labels, by its name, with the clause that it answers to."""
    wanted, bound = expected.output["centers"], expected.tolerance["centers"]
    numbers = comparing.match_centers(centers, wanted, bound)
    if numbers is None:
        yield comparing.different_centers(clause, centers, wanted, bound)
        return
    in_order = any_order or _is_ranked(expected, numbers)
    yield comparing.compare_order("KS-RANK", centers, wanted, in_order)
    for name, (label_clause, labels) in labelled.items():
        right = expected.output[name]
        possible = expected.also.get(name) or [[label] for label in right]
        ours = comparing.renumbered(labels, numbers)
        wrong = [row for row, label in enumerate(ours) if label not in possible[row]]
        yield comparing.compare_labels(label_clause, name, labels, right, wrong)


def _is_ranked(expected: Solution, numbers: list[int]) -> bool:
    if numbers == sorted(numbers) or expected.heights is None:
        return numbers == sorted(numbers)
    heights = expected.heights[numbers]
    return bool((heights <= np.minimum.accumulate(heights) + expected.height_bound).all())
