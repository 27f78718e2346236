"""Whether two backends gave the same answers to a case, right or wrong."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..formats.cases import Expectation
from ..formats.protocol import Answer
from ..judging.expecting import expectation_of
from ..judging.sameness import difference
from ..running.runner import Trial


def alike(trial: Trial, ours: Sequence[Answer], theirs: Sequence[Answer]) -> bool:
    """Outputs that only one of them has are left out. Refusals are all alike, and faults never."""
    profile, precision = trial.profile, trial.precision
    expectation = expectation_of(trial.case, profile) or Expectation()
    # Each may be a whole bound away from the exact value.
    stated = (expectation.tolerance or {}).get(precision, {})
    bounds = {name: 2 * np.asarray(bound, float) for name, bound in stated.items()}

    def same(one: Answer, other: Answer) -> bool:
        if one.output is None or other.output is None:
            return one.refused and other.refused
        return not difference(trial.case.input, one, other, precision, bounds=bounds, numbered=True)

    return len(ours) == len(theirs) and all(map(same, ours, theirs))


def equally_often(trial: Trial, ours: Sequence[Answer], theirs: Sequence[Answer]) -> bool:
    """Two random streams share no seed, so two samples are alike if each answer is as common."""
    kinds: list[tuple[Answer, list[int]]] = []
    for side, answers in enumerate((ours, theirs)):
        texts = [repr(answer.output) for answer in answers]
        for text, times in Counter(texts).items():
            answer = answers[texts.index(text)]
            counts = next((c for kind, c in kinds if alike(trial, [kind], [answer])), None)
            if counts is None:
                kinds.append((answer, counts := [0, 0]))
            counts[side] += times
    # Pearson's statistic, against a limit that equal chances exceed about once in 10,000 or less.
    misfit = sum((one - other) ** 2 / (one + other) for _, (one, other) in kinds)
    return len(ours) == len(theirs) and misfit <= 15 + 2 * len(kinds)
