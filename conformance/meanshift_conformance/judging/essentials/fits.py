"""What the laws of every algorithm share: a fit as arrays, its groups, and a broken law."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...formats.cases import Json
from ...formats.messages import FitOutput

Points: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
NOISE = -1


@dataclass
class BrokenLawError(Exception):
    """`summary` is the same for the same cause. `input` is the request that shows it."""

    clause: str
    summary: str
    expected: str
    got: str
    input: Json | None = None


@dataclass(frozen=True)
class Fit:
    """An answer that keeps ES-SHAPE."""

    input: Json
    output: Json
    rows: Points
    centers: Points
    labels: Indices
    predicted: Indices

    @classmethod
    def of(cls, given: Json, output: Json, least_label: int) -> "Fit":
        def broken(summary: str, expected: str, got: Any) -> BrokenLawError:
            return BrokenLawError("ES-SHAPE", summary, expected, str(got), given)

        rows = np.array(given["X"], np.float64)
        try:
            fit = msgspec.convert(output, FitOutput, strict=False)
        except msgspec.ValidationError as error:
            raise broken("the answer has the wrong shape", "centres and labels", error) from None
        if widths := {len(center) for center in fit.centers} - {rows.shape[1]}:
            expected = counted(rows.shape[1], "column")
            raise broken("a centre is not as wide as the data", expected, min(widths))
        centers = np.array(fit.centers, np.float64).reshape(-1, rows.shape[1])
        if not np.isfinite(centers).all():
            raise broken("a centre is not a finite number", "finite centres", fit.centers)
        for labels, table in (fit.labels, "X"), (fit.predicted or [], "predict"):
            if len(labels) != len(given.get(table, labels)):
                expected = counted(len(given[table]), "label")
                raise broken("the rows do not get one label each", expected, len(labels))
            if strays := [label for label in labels if not least_label <= label < len(centers)]:
                got = f"the label {strays[0]}, with {counted(len(centers), 'centre')}"
                raise broken("a label names no centre", "labels that count centres from 0", got)
        predicted = np.array(fit.predicted or [], np.intp)
        return cls(given, output, rows, centers, np.array(fit.labels, np.intp), predicted)

    def broken(self, clause: str, summary: str, expected: str, got: str) -> BrokenLawError:
        return BrokenLawError(clause, summary, expected, got, self.input)

    def new_rows(self) -> Points:
        return np.array(self.input.get("predict", []), np.float64).reshape(-1, self.rows.shape[1])


def distances(rows: Points, others: Points) -> Points:
    """A row for each of `rows`, and a column for each of `others`."""
    return np.stack([np.linalg.norm(rows - other, axis=1) for other in others], axis=1)


def extent(rows: Points) -> float:
    """The diagonal of the box round the rows."""
    return float(np.linalg.norm(np.ptp(rows, axis=0)))


def groups_of(rows: Points, gap: float) -> list[Indices]:
    """The most groups such that rows of different ones differ by `gap` in some column."""
    left, groups = np.arange(len(rows)), []
    while len(left):
        members, left = [left[0]], left[1:]
        for member in members:  # which grows as it is walked
            near = np.abs(rows[left] - rows[member]).max(axis=1) < gap
            members.extend(left[near])
            left = left[~near]
        groups.append(np.sort(members))
    return groups


def same_partition(labels: Indices, others: Indices) -> bool:
    return len(set(zip(labels, others, strict=True))) == len(set(labels)) == len(set(others))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def text(point: Points) -> str:
    values = [f"{value:.10g}" for value in map(_rounded, point)]
    shown = values if len(values) <= 8 else [*values[:3], "...", *values[-3:]]
    return f"[{', '.join(shown)}]"


def _rounded(value: float) -> float:
    return round(value, 4) if abs(value) >= 1 else float(f"{value:.4g}")
