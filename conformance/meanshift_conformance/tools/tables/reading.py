"""Read a table of numbers from a file, or from standard input."""

import gzip
import sys
import zlib
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from ...errors import CannotJudgeError
from . import rows
from .columns import column_names, find_columns, listed, reasons_to_leave_out
from .formats import MOST_BYTES, TOO_LARGE, read_block
from .identifiers import UNCLEAR
from .numerals import with_decimal_points, without_symbol
from .table import Block, DataError, Table

Wanted = Sequence[str] | None  # as --columns takes them; None for every column of numbers


def read_table(
    source: str | Path,
    columns: Wanted | Callable[[list[str]], Wanted] = None,
    *,
    skip_missing: bool | None = None,
    count: int | None = None,
) -> Table:
    """`-` is standard input. `columns` may depend on the header; `count` is the rows to expect."""
    name = "standard input" if str(source) == "-" else str(source)
    plain = name.lower().removesuffix(".gz")
    try:
        opener = open if plain == name.lower() else gzip.open
        with nullcontext(sys.stdin.buffer) if str(source) == "-" else opener(source, "rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise DataError(TOO_LARGE)
        block = read_block(content, Path(plain).suffix, count)
        return _table(block, columns(block.header) if callable(columns) else columns, skip_missing)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise CannotJudgeError(f"cannot read {name}: {cause}") from None
    except DataError as error:
        raise CannotJudgeError(f"{name}: {error}") from None


def _table(block: Block, wanted: Wanted, skip_missing: bool | None) -> Table:
    names, is_text = column_names(block.header, len(block.rows[0])), isinstance(block.rows, list)
    cells = (
        [without_symbol(list(column)) for column in zip(*block.rows, strict=True)]
        if is_text
        else []
    )
    unused = reasons_to_leave_out(block.header, cells) | dict.fromkeys(block.categories, "classes")
    used = [at for at in range(len(names)) if at not in unused]
    if wanted is not None:
        used = find_columns(wanted, names, used)
        unused = {at: unused.get(at, "not chosen") for at in range(len(names)) if at not in used}
    elif unclear := [names[at] for at in unused if unused[at] == UNCLEAR]:
        raise DataError(
            f"{listed(unclear)} may hold {UNCLEAR}; name the columns to use with --columns,"
            f" or leave it out with --columns -{listed(unclear[:1])}"
        )
    notes = _grouped(unused, lambda some: listed([names[at] for at in some]))
    if not used:
        raise DataError("; ".join(["there is no column of numbers to use", *notes]))

    def place(row: int, column: int) -> str:
        at = used[column]
        name = f" ({listed([names[at]])})" if block.header and block.header[at] else ""
        return f"{block.unit} {block.lines[row]}, column {at + 1}{name}"

    text = with_decimal_points([cells[at] for at in used if is_text], block.delimiter, place)
    numbers = [np.fromiter(map(float, column), np.float64) for column in text]
    points = np.column_stack(numbers) if is_text else block.rows[:, used].astype(np.float64)
    for row, column in np.argwhere(np.isinf(points))[:1]:
        raise DataError(f"{place(row, column)} holds a number that is too large")
    chosen = [names[at] for at in used]
    reasons = rows.gaps(block, points, chosen, place, skip_missing)
    if is_text:
        reasons |= rows.summary(block, points, [r for r in range(len(points)) if r not in reasons])
    kept = [row for row in range(len(points)) if row not in reasons]
    left_out = dict.fromkeys(block.around, "outside the table")
    left_out |= {block.lines[row]: why for row, why in reasons.items()}
    notes += _grouped(left_out, lambda some: _lines(block.unit, some))
    if skipped := [row for row, why in reasons.items() if why == "missing"]:
        notes.append(rows.missing_values(np.isnan(points[skipped]), chosen, len(points)))
    used_rows = f"{len(kept):,} {'row' if len(kept) == 1 else 'rows'} of {listed(chosen)}"
    description = "; ".join([used_rows, *notes, *block.notes])
    return Table(block, points[kept], chosen, used, kept, left_out, description, text)


def _lines(unit: str, numbers: list[int]) -> str:
    return f"{unit}{'s' if len(numbers) > 1 else ''} {listed(numbers, 6)}"


def _grouped(reasons: dict[int, str], named: Callable[[list[int]], str]) -> list[str]:
    return [
        f"left out {named([at for at in sorted(reasons) if reasons[at] == why])} ({why})"
        for why in dict.fromkeys(reasons.values())
    ]
