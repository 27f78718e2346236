"""Write the input rows back, with each one's cluster beside it."""

import csv
import io
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from ...files import write_bytes
from .columns import column_names
from .numerals import is_number
from .table import Table

FORMULA_STARTS = ("=", "+", "-", "@")


def write_labelled(path: Path, table: Table, labels: Iterable[int]) -> None:
    header = table.header or column_names([], len(table.rows[0]))
    names = ("cluster" if n == 1 else f"cluster_{n}" for n in count(1))
    name = next(name for name in names if name not in header)
    # Semicolons stay, since whoever saved them has a spreadsheet that expects them.
    delimiter = "\t" if path.suffix.lower() == ".tsv" else ";" if table.delimiter == ";" else ","
    writer = csv.writer(buffer := io.StringIO(), delimiter=delimiter)
    writer.writerow([*map(_inert, header), name])
    for row, label in zip(table.rows, labels, strict=True):
        writer.writerow([*map(_inert, row), label])
    text = buffer.getvalue()
    write_bytes(path, text.encode("ascii" if text.isascii() else "utf-8-sig"))  # Excel needs a BOM


def _inert(cell: object) -> str:
    """A leading apostrophe makes a spreadsheet show the cell, and not run it."""
    text = str(cell)
    runs = text.lstrip().startswith(FORMULA_STARTS) and not is_number(text)
    return f"'{text}" if runs else text
