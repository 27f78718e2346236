"""A program's answer, read from its files and set beside the data."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from meanshift_reference.arrays import LARGEST_LENGTH, Indices, Points

from ...errors import CannotJudgeError
from ...formats.cases import Json, Precision
from ...judging.rounding import Amount, Arithmetic
from ...reports.wording import counted
from ..exploring.preparing import Preparation
from ..tables.reading import Table, read_table
from .digits import printing_errors

TABLES = ("seeds", "init")  # the options that hold points
LABEL_COLUMNS = ("cluster", "label", "labels")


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

    def standardized(self, preparation: Preparation) -> list["Submission"]:
        """With the centres in either unit: standardised, or the file's. The likelier is first."""
        points, scale = preparation.forward(self.points), np.array(preparation.scale)
        sizes = np.abs(self.points).max(axis=0) / scale + np.abs(points).max(axis=0)
        # Each program rounds the mean and the deviation in its own way.
        blur = 2 * (len(points) + 3) * Arithmetic(self.precision).u * sizes
        seeds = {k: preparation.forward(v) for k, v in self.options.items() if k in TABLES}
        as_read = replace(self, points=points, blur=blur, options=self.options | seeds)
        converted = replace(
            as_read, centers=preparation.forward(self.centers), printed=self.printed / scale
        )
        return [one for one in (as_read, converted) if one.lies_among_rows] or [as_read]

    @property
    def lies_among_rows(self) -> bool:
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        outside = np.abs(self.centers - self.centers.clip(low, high))
        return bool((outside <= self.printed + self.blur).all())


def read_points(source: str | Path, data: Table) -> Table:
    """A table with the data's columns: by name if it has them all, and else in order."""
    table = read_table(source)
    if data.header and table.names != data.names and set(data.names) <= set(table.header):
        table = read_table(source, data.names)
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
    table, count = read_table(source), len(data.points)
    if len(named := [name for name in table.header if name.casefold() in LABEL_COLUMNS]) == 1:
        table = read_table(source, named)
    values, lines = table.points, list(table.lines)
    if values.shape == (1, count):
        values, lines = values.T, lines * count
    if values.shape[1] != 1:
        raise CannotJudgeError(
            f"{source} has {values.shape[1]} columns of numbers; give one label a line,"
            " or name their column 'label'"
        )
    if len(values) != count:
        named_0 = len(values) == count + 1 and values[0, 0] == 0 and not table.header
        raise CannotJudgeError(
            f"{source} has {counted(len(values), 'label')} for {counted(count, 'row')} of data"
            + "; if its first line is a column name, delete it" * bool(named_0)
        )
    labels = values[:, 0]
    for row in np.flatnonzero((labels != np.round(labels)) | (np.abs(labels) > 2**53))[:1]:
        raise CannotJudgeError(f"{source}: line {lines[row]} holds {labels[row]:g}, not a label")
    return labels.astype(np.intp), lines


def printed_to(centers: Table) -> Points:
    """An array of float64 has lost nothing."""
    if isinstance(centers.rows, np.ndarray) and centers.rows.dtype == np.float64:
        return np.zeros_like(centers.points)
    return printing_errors(centers.cells)
