"""Where chance decides each fit, a library is held to the measures of many."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from ..formats.cases import Json
from ..formats.protocol import Answer
from ..judging.essentials.fits import has_centers
from ..judging.sameness import Difference, Numbers, numbers

FITS = 100
FALSE_ALARM = 1e-7  # the chance, for one test, that two samples of one library are told apart
SAME_VALUE = 1e-4  # measures that are this close may differ by rounding alone
MEASURES = {
    "cost": "mean squared distance from a row to its nearest cluster",
    "clusters": "number of clusters",
    "n_iter": "number of passes",
    "unusable": "share of fits with no usable clusters",
}

Sample = dict[str, list[float]]


def sample_of(given: Json, answers: Sequence[Answer]) -> Sample:
    rows, sample = np.array(given["X"], float), Sample({name: [] for name in MEASURES})
    for output in (answer.output or {} for answer in answers):
        centers = _centers(given, output)
        fits = centers is not None and centers.shape[1:] == rows.shape[1:] and centers.size
        if centers is None or not fits or not (np.abs(centers) < 1e100).all():
            sample["unusable"].append(1)
            continue
        squares = reduce(np.minimum, (((rows - center) ** 2).sum(axis=1) for center in centers))
        cost = np.average(squares, weights=given.get("sample_weight"))
        sample["unusable"].append(0)
        sample["cost"].append(float(f"{cost:.6g}"))
        sample["clusters"].append(len(centers))
        if isinstance(output.get("n_iter"), int):
            sample["n_iter"].append(output["n_iter"])
    return {name: sorted(values) for name, values in sample.items() if values}


def _centers(given: Json, output: Json) -> Numbers | None:
    """For an answer that has only labels, the means of their rows."""
    if has_centers(output):
        return numbers(output["centers"])
    rows, labels = np.array(given["X"], float), numbers(output.get("labels"))
    if labels is None or labels.shape != (len(rows),) or not (labels >= 0).any():
        return None
    return np.array(
        [rows[labels == label].mean(axis=0) for label in np.unique(labels[labels >= 0])]
    )


def shift(one: Sample, other: Sample) -> Difference | None:
    """The first measure that tends to be greater in one of the samples, by a rank test."""
    from scipy.stats import mannwhitneyu

    for name in (name for name in MEASURES if name in one and name in other):
        values = np.array([*one[name], *other[name]], float)
        distinct = np.unique(values)
        steps = distinct[1:][np.diff(distinct) > SAME_VALUE * distinct[1:] + 1e-9]
        ranks, split = np.searchsorted(steps, values, side="right"), len(one[name])
        if len(steps) and mannwhitneyu(ranks[:split], ranks[split:]).pvalue < FALSE_ALARM:
            means = f"{np.mean(one[name]):.4g} against {np.mean(other[name]):.4g}, on average"
            return Difference("sample", f"over {FITS} fits, the {MEASURES[name]} differs", means)
    return None


def is_more_often(count: int, other: int) -> bool:
    """Whether one of two counts, of equally many tries, is greater than chance would make it."""
    from scipy.stats import binom

    return count > other and bool(binom.sf(count - 1, count + other, 0.5) < FALSE_ALARM)
