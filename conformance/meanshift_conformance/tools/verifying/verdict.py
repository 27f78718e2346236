"""The verdict on a submission, with what else would have made it conform."""

from dataclasses import dataclass, field, replace

import numpy as np

from meanshift_reference.arrays import Indices
from meanshift_reference.fast import neighbors

from ...formats.verdicts import Comparison, Verdict, verdict_of
from ...judging.comparing import CENTERS, LABELS
from ...registry.algorithms import ALGORITHMS
from .submission import Submission

IGNORE_NUMBERING = "Only the numbering is at fault: with --ignore-numbering it conforms."


@dataclass(frozen=True)
class Finding:
    comparisons: list[Comparison]
    notes: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.comparisons)

    @property
    def first(self) -> Comparison:
        """The first comparison that has the verdict of the whole."""
        return next(one for one in self.comparisons if one.verdict == self.verdict)


def verify(algorithm: str, submission: Submission) -> Finding:
    found = _in_any_numbering(algorithm, submission)
    if found.verdict != "fail" or found.first.area == LABELS or IGNORE_NUMBERING in found.notes:
        return found
    others = [name for name in ALGORITHMS[algorithm].stored_profiles if name != submission.profile]
    for profile in others:
        other = _in_any_numbering(algorithm, replace(submission, profile=profile))
        if other.verdict == "pass" or IGNORE_NUMBERING in other.notes:
            flags = f"--profile {profile}" + " --ignore-numbering" * (other.verdict != "pass")
            found.notes.append(f"It conforms under other rules: {flags}.")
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
        return Finding(found.comparisons, [IGNORE_NUMBERING] * only_order)
    other = Finding(own.judge(replace(submission, labels=labels, any_order=True)))
    if other.verdict != "pass":
        note = "The labels were first renumbered, each to the line of its centre, counting from 0."
        return Finding(other.comparisons, [note] * (other.first.area == LABELS))
    if submission.any_order:
        return other
    row = int(np.flatnonzero(labels != submission.labels)[0])
    where = f"row {row} has {submission.labels[row]}, and belongs to centre {labels[row]}"
    summary = "the right clusters, under other numbers"
    wrong = Comparison(CENTERS, "fail", own.NUMBERING_CLAUSE, summary, where=where)
    return Finding([wrong], [IGNORE_NUMBERING])
