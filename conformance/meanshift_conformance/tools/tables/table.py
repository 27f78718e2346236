"""What reading a file gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from meanshift_reference.arrays import Points


class DataError(Exception):
    """What is wrong inside a file. `read_table` adds the file's name."""


class Block(NamedTuple):
    """Every row and column, as the file has them."""

    header: list[str]  # empty if there is none
    rows: Any  # lists of text, all of one width, or an array
    lines: Sequence[int]  # where each row starts, from 1
    unit: str = "row"  # what `lines` counts: "line" in a format that has them
    delimiter: str = ""  # empty in a format whose numbers have one spelling
    around: Sequence[int] = ()  # the lines of titles and notes
    categories: Sequence[int] = ()  # the columns that the file declares to be such
    notes: Sequence[str] = ()  # on what else the file holds


@dataclass(frozen=True)
class Table:
    block: Block
    points: Points
    names: list[str]  # of the used columns; "column 2" where the file gives none
    columns: list[int]  # of the used columns, from 0
    kept: list[int]  # for each point, its row in the block
    left_out: dict[int, str]  # why, for each line that gives no point
    description: str  # one line: the columns used, and what was left out and why
    text: list[list[str]]  # the used columns, with decimal points; none for an array

    @property
    def dtype(self) -> np.dtype[Any] | None:
        """Of a .npy file. Text has none."""
        return getattr(self.block.rows, "dtype", None)

    @property
    def lines(self) -> list[int]:
        return [self.block.lines[row] for row in self.kept]
