"""Read a table of numbers from a CSV, TSV or .npy file, or from standard input."""

import io
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...errors import CannotJudgeError
from .block import find_block
from .cells import read_cells
from .columns import column_names, find_columns, listed, reasons_to_leave_out
from .numerals import with_decimal_points
from .table import DataError, Table
from .totals import ends_with_totals

__all__ = ["Table", "read_table"]

MOST_BYTES = 200_000_000
MOST_LINES = 5_000_000


def read_table(
    source: str | Path, columns: Sequence[str] | None = None, *, if_named: bool = False
) -> Table:
    """The named or numbered columns, or else every column of numbers. `-` is standard input.

    With `if_named`, `columns` holds only for a file that has a header.
    """
    name = "standard input" if str(source) == "-" else str(source)
    try:
        content = _read_bytes(source)
        if content.startswith(np.lib.format.MAGIC_PREFIX):
            return _read_array(content, None if if_named else columns)
        return _read_text(content, columns, if_named)
    except OSError as error:
        raise CannotJudgeError(f"cannot read {name}: {error.strerror}") from None
    except DataError as error:
        raise CannotJudgeError(f"{name}: {error}") from None


def _read_bytes(source: str | Path) -> bytes:
    if str(source) == "-":
        content = sys.stdin.buffer.read(MOST_BYTES + 1)
    else:
        with open(source, "rb") as file:
            content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise DataError(f"it is over the limit of {MOST_BYTES // 10**6} MB; use a sample of it")
    return content


def _read_text(content: bytes, wanted: Sequence[str] | None, if_named: bool) -> Table:
    if max(content.count(b"\n"), content.count(b"\r")) > MOST_LINES:
        raise DataError(f"it is over the limit of {MOST_LINES:,} lines; use a sample of it")
    sheet = read_cells(content)
    block = find_block(sheet)
    cells = [[row[at] for row in block.rows] for at in range(len(block.rows[0]))]
    names = column_names(block.header, len(cells))
    if wanted is None or (if_named and not block.header):
        left_out = reasons_to_leave_out(block.header, cells)
        used = [at for at in range(len(cells)) if at not in left_out]
    else:
        used = find_columns(wanted, names)
        left_out = {at: "not chosen" for at in range(len(cells)) if at not in used}
    if not used:
        raise DataError(f"none of the columns holds mostly numbers: {listed(names)}")

    def place(row: int, column: int) -> str:
        at = used[column]
        name = f" ({listed([names[at]])})" if block.header and block.header[at] else ""
        return f"line {block.lines[row]}, column {at + 1}{name}"

    text = with_decimal_points([cells[at] for at in used], sheet.delimiter, place)
    points = np.column_stack([np.fromiter(map(float, column), np.float64) for column in text])
    for row, column in np.argwhere(~np.isfinite(points))[:1]:
        raise DataError(f"{place(row, column)} holds {text[column][row][:40]}, which is too large")
    n, notes = len(points), block.notes
    if ends_with_totals(block, points):
        n, notes = n - 1, [*notes, f"skipped the summary on line {block.lines[-1]}"]
    # A trailing separator is not worth a mention.
    for at, reason in list(left_out.items()):
        if reason == "no values" and not (block.header and block.header[at]):
            del left_out[at]
    return Table(
        points=points[:n],
        names=[names[at] for at in used],
        columns=used,
        lines=block.lines[:n],
        description="; ".join([_describe(n, names, used, left_out), *notes]),
        header=block.header,
        rows=block.rows[:n],
        delimiter=sheet.delimiter,
        text_by_column=[column[:n] for column in text],
    )


def _read_array(content: bytes, wanted: Sequence[str] | None) -> Table:
    try:
        array = np.load(io.BytesIO(content), allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        raise DataError(f"this is not a plain array of numbers: {error}") from None
    if array.dtype.kind not in "iuf" or array.ndim not in (1, 2) or array.size == 0:
        raise DataError(
            f"it holds an array of {array.dtype} with shape {array.shape},"
            " where rows and columns of real numbers are needed"
        )
    array = array.reshape(len(array), -1)
    names = column_names([], array.shape[1])
    used = list(range(len(names))) if wanted is None else find_columns(wanted, names)
    points = np.ascontiguousarray(array[:, used], np.float64)
    for row, column in np.argwhere(~np.isfinite(points))[:1]:
        raise DataError(f"row {row + 1}, {names[used[column]]} holds {points[row, column]}")
    left_out = dict.fromkeys(sorted(set(range(len(names))) - set(used)), "not chosen")
    return Table(
        points=points,
        names=[names[at] for at in used],
        columns=used,
        lines=range(1, len(array) + 1),
        description=_describe(len(array), names, used, left_out),
        header=[],
        rows=array,
    )


def _describe(n: int, names: list[str], used: list[int], left_out: dict[int, str]) -> str:
    parts = [f"{n:,} row{'s' * (n != 1)} of {listed([names[at] for at in used])}"]
    for reason in dict.fromkeys(left_out.values()):
        which = [names[at] for at in left_out if left_out[at] == reason]
        parts.append(f"left out {listed(which)} ({reason})")
    return "; ".join(parts)
