"""What the laws of every algorithm share: a clustering as arrays, groups, and a broken law."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...formats.cases import Json
from ...formats.messages import FitOutput
from ..sameness import partition

Points: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
NOISE = -1
NOT_FINITE = "a centre is not a finite number"
MOST_LABELS = 2**31


@dataclass
class BrokenLawError(Exception):
    """`summary` is the same for the same cause. `input` is the request that shows it."""

    clause: str
    summary: str
    expected: str
    got: str
    input: Json | None = None
    of_an_empty_cluster: bool = False


@dataclass(frozen=True)
class Clustering:
    """An answer that keeps ES-SHAPE.

    If it has only labels, mean shift has no `centers`. In k-means they are the means of the labels
    that are in use, which are numbered anew to count them.
    """

    input: Json
    output: Json
    rows: Points
    centers: Points
    labels: Indices
    predicted: Indices

    @classmethod
    def of(cls, given: Json, output: Json, least_label: int) -> "Clustering":
        def broken(summary: str, expected: str, got: Any) -> BrokenLawError:
            return BrokenLawError("ES-SHAPE", summary, expected, str(got), given)

        rows = np.array(given["X"], np.float64)
        try:
            fit = msgspec.convert(readable(output), FitOutput, strict=False)
        except msgspec.ValidationError as error:
            expected = "centres and labels" if has_centers(output) else "labels"
            raise broken("the answer has the wrong shape", expected, error) from None
        if widths := {len(center) for center in fit.centers} - {rows.shape[1]}:
            expected = counted(rows.shape[1], "column")
            raise broken("a centre is not as wide as the data", expected, min(widths))
        centers = np.array(fit.centers, np.float64).reshape(-1, rows.shape[1])
        if len(spoilt := centers[~np.isfinite(centers).all(axis=1)]):
            raise broken(NOT_FINITE, "finite centres", spoilt[0].tolist())
        count = len(centers) if has_centers(output) else given.get("n_clusters", MOST_LABELS)
        for labels, table in (fit.labels, "X"), (fit.predicted or [], "predict"):
            if len(labels) != len(given.get(table, labels)):
                expected = counted(len(given[table]), "label")
                raise broken("the rows do not get one label each", expected, len(labels))
            if strays := [label for label in labels if not least_label <= label < count]:
                if not has_centers(output):
                    expected, got = "labels that count clusters from 0", f"the label {strays[0]}"
                    raise broken("a label is out of range", expected, got)
                got = f"the label {strays[0]}, with {counted(len(centers), 'centre')}"
                raise broken("a label names no centre", "labels that count centres from 0", got)
        predicted = np.array((fit.predicted or []) if "predict" in given else [], np.intp)
        found = cls(given, output, rows, centers, np.array(fit.labels, np.intp), predicted)
        return found._with_means() if "n_clusters" in given and not found.has_centers else found

    def _with_means(self) -> "Clustering":
        used, first, labels = np.unique(self.labels, return_index=True, return_inverse=True)
        # A cluster with no rows has no mean, so nothing shows whether a new row belongs to it.
        predicted = self.predicted if np.isin(self.predicted, used).all() else self.predicted[:0]
        fit = replace(self, centers=self.rows[first], labels=labels)
        return replace(fit, centers=means(fit, labels)[0], predicted=used.searchsorted(predicted))

    @property
    def has_centers(self) -> bool:
        return has_centers(self.output)

    @property
    def count(self) -> int:
        """How many clusters there are."""
        return len(self.centers) if self.has_centers else len({*self.labels.tolist()} - {NOISE})

    def label_of(self, center: int) -> int:
        """As the library numbers it."""
        if self.has_centers:
            return center
        return int(np.unique(np.array(self.output["labels"], float))[center])

    def broken(self, clause: str, summary: str, expected: str, got: str) -> BrokenLawError:
        return BrokenLawError(clause, summary, expected, got, self.input)

    @cached_property
    def extent(self) -> float:
        return extent(self.rows)

    @cached_property
    def distinct(self) -> int:
        """How many different rows there are."""
        rows = self.rows[np.lexsort(self.rows.T)]
        return 1 + int((rows[1:] != rows[:-1]).any(axis=1).sum())

    @cached_property
    def weights(self) -> Points:
        return np.array(self.input.get("sample_weight", np.ones(len(self.rows))), np.float64)

    def new_rows(self) -> Points:
        return np.array(self.input.get("predict", []), np.float64).reshape(-1, self.rows.shape[1])


def has_centers(output: Json) -> bool:
    return output.get("centers") is not None


def readable(output: Json) -> Json:
    """A fit's output in the form that its type asks for, even if it has only labels."""
    return output if has_centers(output) else output | {"centers": []}


def distances(rows: Points, others: Points) -> Points:
    """A row for each of `rows`, and a column for each of `others`."""
    return np.stack([np.linalg.norm(rows - other, axis=1) for other in others], axis=1)


def nearest(rows: Points, centers: Points) -> tuple[Indices, Points]:
    """Each row's nearest centre, and its squared distance, with no table of rows by centres."""
    labels, least = np.zeros(len(rows), np.intp), np.full(len(rows), np.inf)
    for number, center in enumerate(centers):
        squared = squares(rows - center)
        labels[squared < least] = number
        np.minimum(least, squared, out=least)
    return labels, least


def squares(differences: Points) -> Points:
    return np.asarray(np.einsum("ij,ij->i", differences, differences))


def means(fit: Clustering, labels: Indices) -> tuple[Points, Points]:
    """The mean and the weight of each label's rows. A centre with none stands for its mean."""
    masses = np.bincount(labels, fit.weights, len(fit.centers)).astype(np.float64)
    sums = np.zeros_like(fit.centers)
    np.add.at(sums, labels, (fit.rows - fit.centers[labels]) * fit.weights[:, None])
    return fit.centers + sums / np.where(masses > 0, masses, 1)[:, None], masses


def extent(rows: Points) -> float:
    """The diagonal of the box round the rows."""
    return float(np.linalg.norm(np.ptp(rows, axis=0)))


def groups_of(rows: Points, gap: float) -> list[Indices]:
    """What is left when the rows are cut, again and again, wherever a column has this gap."""
    left, groups = [np.arange(len(rows))], []
    while left:
        members = left.pop()
        is_gap = np.diff(np.sort(rows[members], axis=0), axis=0) >= gap
        if is_gap.any():
            column = is_gap.any(axis=0).argmax()
            order = members[np.argsort(rows[members, column], kind="stable")]
            left += np.split(order, np.flatnonzero(is_gap[:, column]) + 1)
        else:
            groups.append(np.sort(members))
    return sorted(groups, key=lambda members: members[0])


def same_partition(labels: Indices, others: Indices) -> bool:
    return np.array_equal(partition(labels.astype(float)), partition(others.astype(float)))


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def text(point: Points) -> str:
    values = [f"{value:.10g}" for value in map(_rounded, point)]
    shown = values if len(values) <= 8 else [*values[:3], "...", *values[-3:]]
    return f"[{', '.join(shown)}]"


def texts(points: Points) -> str:
    shown = ", ".join(map(text, points[:6]))
    return shown if len(points) <= 6 else f"{shown} and {len(points) - 6:,} more"


def _rounded(value: float) -> float:
    return round(value, 4) if abs(value) >= 1 else float(f"{value:.4g}")
