"""A program's answer, read from its files and set beside the data."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from meanshift_reference.arrays import LARGEST_LENGTH, Indices, Points

from ...errors import CannotJudgeError
from ...formats.cases import Json, Precision
from ...judging.rounding import Amount, Arithmetic, mean_roundoff
from ...reports.wording import counted
from ..exploring.preparing import Preparation
from ..tables.columns import EARLIER_LABELS
from ..tables.reading import read_table
from ..tables.table import Table
from .digits import printing_errors

TABLES = ("seeds", "init")  # the options that hold points
LABEL_COLUMNS = ("cluster", "cluster_id", "label", "labels")


@dataclass(frozen=True)
class Submission:
    """`printed` bounds what printing did to each value of the centres, and `blur` how far each
    column of `points` may be from what the program had. `options` are the fit's parameters."""

    points: Points
    centers: Points
    labels: Indices
    printed: Points
    options: Json
    profile: str = "standard"
    precision: Precision = "float64"
    any_order: bool = False
    blur: Amount = 0.0

    def prepared(self, preparation: Preparation) -> list["Submission"]:
        """With the centres in each unit that they may be in: standardised, or the file's."""
        if preparation == Preparation():
            return [self]
        points, u = preparation.forward(self.points), Arithmetic(self.precision).u
        sizes = preparation.forward_errors(np.abs(self.points).max(axis=0, keepdims=True))[0]
        # Each program rounds the mean and the deviation in its own way.
        blur = mean_roundoff(len(points), u) * (sizes + np.abs(points).max(axis=0))
        seeds = {k: preparation.forward(v) for k, v in self.options.items() if k in TABLES}
        as_read = replace(self, points=points, blur=blur, options=self.options | seeds)
        centers, printed = preparation.forward(self.centers), self.printed
        converted = replace(as_read, centers=centers, printed=preparation.forward_errors(printed))
        if preparation.components:
            return [converted]
        return [one for one in (as_read, converted) if one.lies_among_rows] or [as_read]

    @property
    def lies_among_rows(self) -> bool:
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        outside = np.abs(self.centers - self.centers.clip(low, high))
        return bool((outside <= self.printed + self.blur).all())


def read_answer(
    centers: Path, labels: Path, data: Table
) -> tuple[Table, tuple[Indices, list[int]]]:
    """The labels tell how many centres to expect, and so whether a first line of 0,1 is one."""
    numbers, lines = read_labels(labels, data)
    return read_points(centers, data, len(np.unique(numbers[numbers >= 0]))), (numbers, lines)


def read_points(source: str | Path, data: Table, count: int | None = None) -> Table:
    """A table with the data's columns: by name if it has them all, and else in order."""

    def by_name(header: list[str]) -> list[str] | None:
        is_named = data.block.header and all(header.count(name) == 1 for name in data.names)
        return data.names if is_named else None

    table = read_table(source, by_name, count=count)
    if table.block.header[:1] == ["0"] and any(cell.isdecimal() for cell in _as_printed(table)[0]):
        table = read_table(source, by_name)  # pandas would have written 2.0, so 0,1 is a centre
    if len(table.names) != len(data.names):
        raise CannotJudgeError(
            f"{source} has {counted(len(table.names), 'column')} of numbers, but the data has"
            f" {len(data.names)}; give one point a row, and choose the data's with --columns"
        )
    if np.abs(table.points).max() > LARGEST_LENGTH:
        raise CannotJudgeError(f"{source} holds values beyond {LARGEST_LENGTH:g}; rescale the data")
    return table


def read_labels(source: str | Path, data: Table) -> tuple[Indices, list[int]]:
    """The labels, and the line of each."""
    count = len(data.points)
    table = read_table(source, _label_column, skip_missing=True, count=len(data.block.rows))
    values, lines = table.points, table.lines
    if len(table.block.rows) == len(data.block.rows) > count and {*data.kept} <= {*table.kept}:
        beside = np.searchsorted(
            table.kept, data.kept
        )  # a row that was left out may have any label
        values, lines = values[beside], [lines[row] for row in beside]
    if values.shape == (1, count):
        values, lines = values.T, lines * count
    if values.shape[1] != 1:
        raise CannotJudgeError(
            f"{source} has {values.shape[1]} columns of numbers; give one label a line,"
            " or name their column 'label'"
        )
    if len(values) != count:
        raise CannotJudgeError(
            f"{source} has {counted(len(values), 'label')} for {counted(count, 'row')} of data"
        )
    labels = values[:, 0]
    for row in np.flatnonzero((labels != np.round(labels)) | (np.abs(labels) > 2**53))[:1]:
        raise CannotJudgeError(f"{source}: line {lines[row]} holds {labels[row]:g}, not a label")
    return labels.astype(np.intp), lines


def _label_column(header: list[str]) -> list[str] | None:
    """`cluster --out` puts its own last, after any column of the data that has such a name."""
    if header and EARLIER_LABELS.fullmatch(header[-1]):
        return header[-1:]
    named = [name for name in header if name.casefold() in LABEL_COLUMNS]
    return named if len(named) == 1 else None


def _as_printed(table: Table) -> list[list[str]]:
    columns = table.text or [table.block.rows[:, at] for at in table.columns]
    return [[str(column[row]) for column in columns] for row in table.kept]


def printed_to(centers: Table) -> Points:
    """An array of float64 has lost nothing."""
    if centers.dtype == np.float64:
        return np.zeros_like(centers.points)
    return printing_errors(_as_printed(centers))
