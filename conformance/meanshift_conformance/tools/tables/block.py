"""Find the header and the data rows among the cells. When in doubt, a row is data."""

import re
from collections import Counter
from typing import NamedTuple

from .cells import Sheet
from .numerals import is_missing, is_number, is_word
from .table import DataError

TOP = 200  # rows in which the data must start
ENOUGH = 10  # rows from which a column's habits can be told


class Block(NamedTuple):
    header: list[str]  # empty if there is none
    rows: list[list[str]]  # all of one width
    lines: list[int]
    notes: list[str]  # on the lines that were left out


def find_block(sheet: Sheet) -> Block:
    rows, lines = sheet.rows, sheet.lines
    header_at, start = _find_start(sheet)
    end = _find_end(sheet, start)
    above = start if header_at is None else header_at
    notes = _skipped(lines[:above], "above") + _skipped(lines[end:], "below")
    header = [] if header_at is None else _names(rows[header_at])
    if header and not any(map(is_word, header[1:] or header)) and any(map(is_number, header)):
        notes.append(f"took line {lines[above]} for column names")
    rows, lines = rows[start:end], lines[start:end]
    if _lacks_index_name(header, rows):
        header = ["", *header]
    width = len(header) or Counter(map(len, rows[:TOP])).most_common(1)[0][0]
    return Block(header, _squared(rows, lines, width), lines, notes)


def _find_start(sheet: Sheet) -> tuple[int | None, int]:
    """The header's row, if there is one, and the first data row."""
    rows = sheet.rows[:TOP]
    counts = [0 if _is_comment(row) else sum(map(is_number, row)) for row in rows]
    if not any(counts):
        raise DataError("there are no rows of numbers" if rows else "the file is empty")
    top = next(at for at, count in enumerate(counts) if count)
    if _is_numbered_header(rows[top], rows[top + 1 :], sheet.lines[top]):
        return top, top + 1
    usual = Counter(sorted(filter(None, counts), reverse=True)).most_common(1)[0][0]
    first = next(at for at, count in enumerate(counts) if count >= usual)
    for at in reversed(range(first)):
        if _is_header(rows[at], rows[first:]):
            # Of two such rows, the lower may be a data row that is all text.
            while at and _adjoin(sheet, at) and _outranks(rows[at - 1], rows[at], rows[first:]):
                at -= 1
            return at, at + 1
    start = next(at for at in range(first + 1) if at == first or not _is_title(sheet, at, first))
    if sheet.delimiter == ",":
        _check_not_decimal_commas(sheet, start)
    return None, start


def _names(row: list[str]) -> list[str]:
    """Without the # that numpy.savetxt puts before its header."""
    names = [cell.strip() for cell in row]
    if names[0] == "#" and len(names) > 1:
        return names[1:]
    return [names[0].removeprefix("# "), *names[1:]]


def _is_comment(row: list[str]) -> bool:
    return row[0] == "#" or row[0].startswith("# ")


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _adjoin(sheet: Sheet, at: int) -> bool:
    return sheet.lines[at] == sheet.lines[at - 1] + 1


def _is_header(row: list[str], data: list[list[str]]) -> bool:
    names = _names(row)
    if _lacks_index_name(names, data):
        return all(map(is_word, names))
    if _is_comment(row) and len(names) != len(data[0]):
        return False
    numeric = [at for at, cell in enumerate(data[0]) if is_number(cell)]
    over = [names[at] for at in numeric if at < len(names) and names[at]]
    if len(numeric) == 1 and over and re.fullmatch(r"\W*\d[\d\W]*\w{0,2}", over[0]):
        return False  # a damaged number, such as 3.6.1 or ~4
    spans = _filled(names) > 1 or not names[0] or _filled(data[0]) == 1
    return spans and any(map(is_word, over)) and not any(map(is_number, over))


def _outranks(upper: list[str], lower: list[str], data: list[list[str]]) -> bool:
    fits = _filled(lower) <= _filled(upper) <= len(data[0])
    return fits and not _is_comment(lower) and not _is_comment(upper) and _is_header(upper, data)


def _is_title(sheet: Sheet, at: int, first: int) -> bool:
    """Above data with no header. A lone word over a column of words may have lost its numbers."""
    row, data = sheet.rows[at], sheet.rows[first]
    lone = _filled(row) == 1 and is_word(row[0]) and not re.match(r"\W*\d", row[0])
    return _is_comment(row) or (lone and (is_number(data[0]) or not _adjoin(sheet, at + 1)))


def _is_numbered_header(row: list[str], below: list[list[str]], line: int) -> bool:
    """pandas names columns 0, 1, 2, and people name them by year."""
    cells = [cell.strip() for cell in row]
    numbers = {at: cell for at, cell in enumerate(cells) if is_number(cell)}
    under = [[other[at] for other in below if at < len(other)] for at in numbers]
    if not all(under):
        return False
    if list(numbers.values()) == [str(at) for at in range(len(numbers))]:
        if cells == ["", *numbers.values()] and below[0][0].strip():
            return True
        # pandas gives every number in a column a fraction, or none of them.
        habits = [{bool(re.search("[.,e]", cell)) for cell in column} for column in under]
        stands_out = {True} in habits and {True, False} not in habits
        clear = {False} not in habits
    else:
        is_year = re.compile(r"(19|20)\d\d").fullmatch
        years = len(numbers) > 1 and all(map(is_year, numbers.values()))
        stands_out = years and not any(is_year(cell) for column in under for cell in column)
        clear = True
    if stands_out and not (clear and len(below) >= ENOUGH and len(numbers) > 1):
        raise DataError(
            f"line {line} ({' '.join(cells)[:40]}) may be column names or data;"
            " if names, replace them with words; if data, put a line of names above it"
        )
    return stands_out


def _check_not_decimal_commas(sheet: Sheet, start: int) -> None:
    """Lines such as 3,5 are two columns, unless one name is above them or one reads 3,05."""
    lines = [",".join(row) for row in sheet.rows[start:TOP]]
    one_name = (
        start > 0 and len(sheet.rows[start - 1]) == 1 and not _is_comment(sheet.rows[start - 1])
    )
    hinted = one_name or any(re.search(r",0\d", line) for line in lines)
    if hinted and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines):
        raise DataError(
            f"line {sheet.lines[start]} ({lines[0]}) may be two columns, or one with a"
            " decimal comma; name both columns, or use decimal points"
        )


def _lacks_index_name(header: list[str], rows: list[list[str]]) -> bool:
    """R's write.table puts a number before each row, and no name above them."""
    if not header or not header[0] or any(len(row) != len(header) + 1 for row in rows[:TOP]):
        return False
    numbers = [row[0].strip() for row in rows[:TOP]]
    return len(numbers) > 2 and numbers == [str(at + 1) for at in range(len(numbers))]


def _find_end(sheet: Sheet, start: int) -> int:
    """Notes such as "Source: ..." may follow the data, after a blank line."""
    rows, end = sheet.rows, len(sheet.rows)
    for at in range(len(rows) - 1, start, -1):
        row = rows[at]
        prose = is_word(row[0]) and not any(is_number(c) or is_missing(c) for c in row)
        if _is_comment(row) and not any(map(is_number, row)):
            end = at
        elif not (prose and _filled(row) == 1 < _filled(rows[start])):
            break
        elif not _adjoin(sheet, at):
            end = at
    return end


def _skipped(lines: list[int], side: str) -> list[str]:
    if not lines:
        return []
    which = f"line {lines[0]}" if len(lines) == 1 else f"lines {lines[0]} to {lines[-1]}"
    return [f"skipped {which} {side} the table"]


def _squared(rows: list[list[str]], lines: list[int], width: int) -> list[list[str]]:
    for at, row in enumerate(rows):
        if len(row) != width:
            if _filled(row[width:]):
                raise DataError(
                    f"line {lines[at]} has {len(row)} cells, but the table has {width} column(s);"
                    " look for a stray separator, a decimal comma or a missing column name"
                )
            rows[at] = (row + [""] * width)[:width]
    return rows
