"""Bytes to cells of text. The libraries choose the encoding and the separator."""

import csv
import io
from typing import NamedTuple

import chardet
import clevercsv

from .table import DataError

# Left to choose freely, chardet reads "größe" above a page of digits as Chinese,
# and CleverCSV splits "1.5e+00 2.5e+00" at the plus signs.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
DELIMITERS = ",;\t|"
SAMPLE = 20_000  # characters from which the separator is chosen


class Sheet(NamedTuple):
    rows: list[list[str]]  # without the blank ones
    lines: list[int]
    delimiter: str


def read_cells(content: bytes) -> Sheet:
    guess = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
    if guess["encoding"] is None:
        raise DataError("this is neither text nor a .npy array; save it as CSV")
    text = content.decode(guess["encoding"], errors="replace")
    sample = text[:SAMPLE].replace("\0", "")  # CleverCSV refuses a NUL, even in a cell of text
    dialect = clevercsv.Detector().detect(sample, delimiters=_delimiters(sample))
    if dialect is None:
        raise DataError("more than one separator fits; put a line of column names on top")
    return _split(io.StringIO(text, newline="").readlines(), dialect.delimiter or ",")


def _delimiters(sample: str) -> str:
    """A space is on offer only if it parts the rows, and not just the words of a header."""
    lines = [line.strip() for line in sample.splitlines() if line.strip() and line[0] != "#"]
    spaced = [" " in line for line in lines]
    return DELIMITERS + " " * (3 * sum(spaced) > 2 * len(spaced) or any(spaced[-1:]))


def _split(lines: list[str], delimiter: str) -> Sheet:
    # Strict, because a quote that is never closed would swallow the rows after it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    sheet, done = Sheet([], [], delimiter), 0
    try:
        for row in reader:
            # A lone "" is how pandas writes a missing value in a file of one column.
            if "".join(row).strip() or (row == [""] and '"' in lines[done]):
                sheet.rows.append(row)
                sheet.lines.append(done + 1)
            done = reader.line_num
    except csv.Error as error:
        raise DataError(f"line {done + 1} has a stray quote or a huge cell ({error})") from None
    return sheet
