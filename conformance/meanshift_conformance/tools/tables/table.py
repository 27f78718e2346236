"""What reading a file gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from meanshift_reference.arrays import Points


class DataError(Exception):
    """What is wrong inside a file. `read_table` adds the file's name."""


@dataclass(frozen=True)
class Table:
    points: Points
    names: list[str]  # of the used columns; "column 2" where the file gives none
    columns: list[int]  # of the used columns, from 0
    lines: Sequence[int]  # where each row starts, from 1; in an array, the row's number
    description: str  # one line: the columns used, and what was left out and why
    header: list[str]  # of every column; empty if the file has none
    rows: Sequence[Sequence[object]]  # every column, as the file has it
    delimiter: str = ","
    text_by_column: list[list[str]] | None = None

    @property
    def dtype(self) -> np.dtype[Any] | None:
        """Of a .npy file. Text has none."""
        return self.rows.dtype if isinstance(self.rows, np.ndarray) else None

    @cached_property
    def cells(self) -> list[list[str]]:
        """The text of `points`, row by row, with a decimal point and the digits as printed."""
        if self.text_by_column is None:
            return [[str(row[column]) for column in self.columns] for row in self.rows]
        return [list(row) for row in zip(*self.text_by_column, strict=True)]
