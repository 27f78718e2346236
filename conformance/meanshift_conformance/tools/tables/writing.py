"""Write results as CSV: the input rows with each one's cluster, and the centres."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from meanshift_reference.arrays import Indices

from ...files import write_bytes
from .columns import column_names
from .numerals import is_number
from .table import Table

FORMULA_STARTS = ("=", "+", "-", "@")


def in_place(table: Table, labels: Indices) -> list[int | None]:
    """A label for each row of the file, so that a join by position is right."""
    by_row = dict(zip(table.kept, labels.tolist(), strict=True))
    return [by_row.get(row) for row in range(len(table.block.rows))]


def write_labelled(path: Path, table: Table, labels: Indices) -> None:
    block = table.block
    header = block.header or column_names([], len(block.rows[0]))
    names = ("cluster" if n == 1 else f"cluster_{n}" for n in count(1))
    name = next(name for name in names if name not in header)
    rows = ([*row, label] for row, label in zip(block.rows, in_place(table, labels), strict=True))
    # Semicolons stay, since whoever saved them has a spreadsheet that expects them.
    write_rows(path, [[*header, name], *rows], ";" if block.delimiter == ";" else ",")


def write_rows(path: Path, rows: Iterable[Sequence[object]], delimiter: str = ",") -> None:
    delimiter = "\t" if path.suffix.lower() == ".tsv" else delimiter
    csv.writer(buffer := io.StringIO(), delimiter=delimiter).writerows(map(_inert, r) for r in rows)
    text = buffer.getvalue()
    write_bytes(path, text.encode("ascii" if text.isascii() else "utf-8-sig"))  # Excel needs a BOM


def _inert(cell: object) -> str:
    """A leading apostrophe makes a spreadsheet show the cell, and not run it."""
    text = "" if cell is None else str(cell).encode(errors="replace").decode()
    runs = text.lstrip().startswith(FORMULA_STARTS) and not is_number(text)
    return f"'{text}" if runs else text
