"""The verdict on a submission, with what else would have made it conform."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from meanshift_reference.arrays import Indices
from meanshift_reference.fast import neighbors

from ...formats.verdicts import Comparison, Verdict, verdict_of
from ...judging.comparing import CENTERS, LABELS
from ...registry.algorithms import ALGORITHMS
from ..exploring.preparing import Preparation
from .digits import may_be_float32
from .submission import Submission

BEST_FIRST = ("pass", "inconclusive", "fail")
IGNORE_NUMBERING = "Only the numbering is at fault: with --ignore-numbering it conforms."
STANDARDIZE = "It conforms if the program standardised the columns: add --standardize."
WHICH_PRECISION = "it breaks a rule in float64, but may be right in float32; give --precision"


@dataclass(frozen=True)
class Finding:
    comparisons: list[Comparison]
    notes: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.comparisons)

    @property
    def has_clusters(self) -> bool:
        """Whether the answer is right, but perhaps for its numbering."""
        return self.verdict == "pass" or IGNORE_NUMBERING in self.notes

    @property
    def first(self) -> Comparison:
        """The first comparison that has the verdict of the whole."""
        return next(one for one in self.comparisons if one.verdict == self.verdict)


def verify(
    algorithm: str, submission: Submission, preparation: Preparation, knows_precision: bool
) -> Finding:
    """A failure is judged again under each option that the user may have left out."""

    def judged(preparation: Preparation = preparation, **changes: Any) -> Finding:
        readings = replace(submission, **changes).prepared(preparation)
        findings = [_in_any_numbering(algorithm, reading) for reading in readings]
        return min(findings, key=lambda one: (BEST_FIRST.index(one.verdict), not one.has_clusters))

    found = judged()
    if found.verdict != "fail" or found.has_clusters:
        return found
    if not knows_precision and may_be_float32(submission.centers, submission.printed):
        narrow = judged(precision="float32")
        if narrow.verdict != "fail":
            doubt = Comparison(CENTERS, "inconclusive", summary=WHICH_PRECISION)
            return Finding([doubt], [f"In float64, {found.first.summary} ({found.first.clause})."])
        if narrow.has_clusters:
            return narrow
    standardized = Preparation.fit(submission.points, standardize=True)
    if preparation == Preparation() and judged(standardized).has_clusters:
        found.notes.append(STANDARDIZE)
    if found.first.area == LABELS:
        return found
    for profile in ALGORITHMS[algorithm].stored_profiles:
        if profile != submission.profile and (other := judged(profile=profile)).has_clusters:
            numbering = "" if other.verdict == "pass" else " --ignore-numbering"
            found.notes.append(f"It conforms under other rules: --profile {profile}{numbering}.")
    return found


def renumbered(submission: Submission) -> Indices:
    """Each label is given its own centre: the one that is nearest to most of its rows."""
    labels, count = submission.labels, len(submission.centers)
    nearest, _ = neighbors.nearest(submission.centers, submission.points)
    pairs, votes = np.unique(np.column_stack([labels, nearest]), axis=0, return_counts=True)
    numbers, free = {-1: -1}, set(range(count))
    for label, center in pairs[np.lexsort((pairs[:, 0] != pairs[:, 1], -votes))].tolist():
        if label not in numbers and center in free:
            numbers[label] = center
            free.remove(center)
    for label in sorted(set(labels.tolist()) - set(numbers)):
        numbers[label] = label if label in free else min(free, default=count)
        free.discard(numbers[label])
    return np.array([numbers[label] for label in labels.tolist()])


def _in_any_numbering(algorithm: str, submission: Submission) -> Finding:
    own = ALGORITHMS[algorithm].verifier()
    found, labels = Finding(own.judge(submission)), renumbered(submission)
    if found.verdict != "fail":
        return found
    if (labels == submission.labels).all():
        only_order = found.first.summary == own.ANOTHER_ORDER and (
            verdict_of(one for one in found.comparisons if one is not found.first) == "pass"
        )
        return Finding(found.comparisons, [IGNORE_NUMBERING] if only_order else [])
    other = Finding(own.judge(replace(submission, labels=labels, any_order=True)))
    if other.verdict != "pass":
        note = "The labels were first renumbered, each to the line of its centre, counting from 0."
        return Finding(other.comparisons, [note] if other.first.area == LABELS else [])
    if submission.any_order:
        return other
    row = int(np.flatnonzero(labels != submission.labels)[0])
    where = f"row {row} has {submission.labels[row]}, and belongs to centre {labels[row]}"
    summary = "the right clusters, under other numbers"
    wrong = Comparison(CENTERS, "fail", own.NUMBERING_CLAUSE, summary, where=where)
    return Finding([wrong], [IGNORE_NUMBERING])
