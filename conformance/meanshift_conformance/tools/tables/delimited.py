"""Split text into cells, and find the header and the data among them."""

import csv
import io
import re
from collections import Counter
from itertools import pairwise

import clevercsv

from .numerals import is_number, is_word
from .table import Block, DataError

Rows = dict[int, list[str]]  # by line

SAMPLE = 20_000  # characters from which the separator is chosen
TOP = 200  # rows in which the data must start


def read_delimited(text: str, count: int | None) -> Block:
    """`count` is how many rows of data to expect, which settles a first line of numbers."""
    if re.match(r'\s*(\[\s*([\[{]|[-\d.e+]+\s*[,\s]\s*-?\d)|\{\s*")', text):
        raise DataError("it looks like JSON; give it a name that ends in .json or .jsonl")
    return find_table(*_split(text), count)


def find_table(every: Rows, delimiter: str, count: int | None) -> Block:
    """`delimiter` is empty for the cells of a spreadsheet."""
    filled = {line: row for line, row in every.items() if _filled(row)}
    above, header = _find_header(filled, count, delimiter)
    below = _find_notes(filled, header) or max(every) + 1
    data = {line: row for line, row in every.items() if above < line < below}
    top = [row for line, row in filled.items() if line > above][:TOP]
    if not header and delimiter == "," and _has_decimal_commas(top, filled.get(above, [])):
        raise DataError(f"line {min(data)} may have a decimal comma; if not, name both columns")
    width = len(header) or Counter(map(len, top)).most_common(1)[0][0]
    for line in (line for line, row in data.items() if _filled(row[width:])):
        raise DataError(
            f"line {line} has {len(data[line])} cells, but the table has {width} column(s);"
            " look for a stray separator, a decimal comma or a missing column name"
        )
    rows = [row if len(row) == width else (row + [""] * width)[:width] for row in data.values()]
    around = [line for line in filled if line < above + (not header) or line >= below]
    return Block(header, rows, list(data), "line", delimiter, around)


def _split(text: str) -> tuple[Rows, str]:
    lines = text[:SAMPLE].replace("\0", "").splitlines()  # CleverCSV refuses a NUL
    sample = [line.strip(" ") for line in lines if line.strip() and not line.startswith("# ")]
    # A space is on offer only if it parts the rows, and not just the words of a header.
    spaced = [" " in line for line in sample]
    offered = ",;\t|" + (" " if 3 * sum(spaced) > 2 * len(spaced) or any(spaced[-1:]) else "")
    if not (dialect := clevercsv.Detector().detect("\n".join(sample), delimiters=offered)):
        raise DataError("more than one separator fits; put a line of column names on top")
    delimiter, rows, done = dialect.delimiter or ",", {}, 0
    lines = io.StringIO(text, newline="").readlines()
    # Strict, because a quote that is never closed would swallow the rows after it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            if lines[done].strip(" \r\n"):
                rows[done + 1] = row
            done = reader.line_num
    except csv.Error as error:
        raise DataError(f"line {done + 1} has a stray quote or a huge cell ({error})") from None
    return rows, delimiter


def _find_header(filled: Rows, count: int | None, delimiter: str) -> tuple[int, list[str]]:
    """The last line above the data, or 0, and the names on it. When in doubt, a row is data."""
    lines, rows = list(filled)[:TOP], list(filled.values())[:TOP]
    counts = [0 if _is_comment(row) else sum(map(is_number, row)) for row in rows]
    if not any(counts):
        raise DataError("there are no rows of numbers" if rows else "the file is empty")
    top = next(at for at, numbers in enumerate(counts) if numbers)
    usual = Counter(sorted(filter(None, counts), reverse=True)).most_common(1)[0][0]
    first = next(at for at, numbers in enumerate(counts) if numbers >= usual)
    surplus = None if count is None else len(filled) - top - count
    above = [at for at in range(first) if at == top - 1 or not _is_comment(rows[at])]
    if named := {at: names for at in above if (names := _names(rows[at], rows[first:], delimiter))}:
        # The fullest, after the most blank lines, and then the upper: the lower may be spoilt data.
        fits = {at: (len(named[at]) == len(rows[first]), rows[at][0][:1] != "#") for at in named}
        at = max(named, key=lambda at: (fits[at], _filled(named[at]), lines[at] - at))
        return lines[at], named[at]
    if surplus != 0 and _are_numbered_names(rows[top], rows[top + 1 :], lines[top], surplus == 1):
        return lines[top], [cell.strip() for cell in rows[top]]
    lone = [at for at in range(top) if len(rows[at]) == 1 and _is_name(rows[at][0])]
    titles = [lines[at] for at in range(top) if at in lone or _is_comment(rows[at])]
    return max(titles, default=0), []


def _names(row: list[str], data: list[list[str]], delimiter: str) -> list[str]:
    """The row as column names, or nothing if it has no words above the numbers."""
    names, width = [cell.strip() for cell in row], len(data[0])
    if _is_comment(row) and not (names[0] == "#" and len(names) == width):
        names = names[1:] if names[0] == "#" else [names[0][2:], *names[1:]]  # numpy.savetxt
        names = names if len(names) == width else []
    elif len(names) + 1 == width and data[0][-1]:  # R and pandas put no name above the rows' own
        own = [row[0] for row in data[:3]]
        are_words = delimiter != "," and all(map(is_word, own))  # else a decimal comma is likelier
        if are_words or own in (["0", "1", "2"], ["1", "2", "3"]):
            names = ["", *names]
    over = [name for name, cell in zip(names, data[0], strict=False) if name and is_number(cell)]
    spans = len(names) > 1 or _filled(data[0]) == 1
    return names if spans and any(map(_is_name, over)) and not any(map(is_number, over)) else []


def _are_numbered_names(row: list[str], below: list[list[str]], line: int, spare: bool) -> bool:
    """Rising numbers that are unlike their columns: pandas' 0, 1, 2, or years, or wavelengths."""
    names = {at: cell for at, cell in enumerate(row) if re.fullmatch(r"\d+(\.\d+)?", cell)}
    under = [{_form(r[at]) for r in below if at < len(r) and is_number(r[at])} for at in names]
    if not (any(under) and all(a < b for a, b in pairwise(map(float, names.values())))):
        return False
    forms = [_form(name) for name in names.values()]
    if list(names.values()) == [str(at) for at in range(len(names))]:
        if spare or len(names) > 4 or (not row[0] and below[0][0]):
            return True
        real = [
            {"." in form for form in column} for column in under if column
        ]  # pandas never mixes them
        unlike, clear = {True} in real and {True, False} not in real, {False} not in real
    else:
        clear = set(forms) == {"year"}
        enough = len(names) > (3 if "." in "".join(forms) else 1) and (clear or len(below) > 3)
        unlike = enough and not any(form in own for form, own in zip(forms, under, strict=True))
    if unlike and not spare and not (clear and len(names) > 1 and len(below) >= 10):
        raise DataError(
            f"line {line} ({' '.join(row)[:40]}) may be column names or data;"
            " if names, replace them with words; if data, put a line of names above it"
        )
    return unlike


def _form(number: str) -> str:
    """Its digits before any fraction: 12 is 00, and 1.25 is 0."""
    shape = re.sub(r"\d", "0", re.sub("[.,eE].*", ".", number.strip(" -")))
    return "year" if re.fullmatch(r"(19|20)\d\d", number) else shape


def _find_notes(filled: Rows, header: list[str]) -> int | None:
    """The first line of what follows the data: comments, or prose after a blank line."""
    start = None
    for line, row in reversed(filled.items()):
        comment = _is_comment(row) and not any(map(is_number, row))
        if not (comment or (len(header) != 1 and _filled(row) == 1 and is_word(row[0]))):
            break
        start = line if comment or line - 1 not in filled else start
    return start


def _has_decimal_commas(rows: list[list[str]], title: list[str]) -> bool:
    """Lines such as 3,5 are two columns, unless one name is above them or one reads 3,05."""
    text = "".join(",".join(row) + "\n" for row in rows)
    hinted = (len(title) == 1 and not _is_comment(title)) or re.search(r",0\d", text)
    return bool(hinted and re.fullmatch(r"(-?\d+(,\d+)?\n)+", text))


def _is_name(cell: str) -> bool:
    return is_word(cell) and not re.fullmatch(r"[~<>]?[\d.]+", cell)  # which is a spoilt number


def _is_comment(row: list[str]) -> bool:
    return row[0] == "#" or row[0].startswith("# ")


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)
