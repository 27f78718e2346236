"""How numbers are spelt: what is a number, what stands for a missing one, and decimal marks."""

import re
import unicodedata
from collections.abc import Callable

from .table import DataError

Place = Callable[[int, int], str]  # from a row and a column to the words that locate the cell


def _spelling(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group} '\u2019]\d{{3}})+)"
    return re.compile(rf"[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?", re.A)


SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}
_MISSING = re.compile(
    r"n/?a|<na>|[-+]?(nan|inf|infinity)|null|none|missing|[-\u2013\u2014?.]+|#[a-z/0]+[!?]|#n/a|##+",
    re.IGNORECASE,
)


def tidy(cell: str) -> str:
    """Without padding, and with ordinary digits, spaces and minus signs."""
    if cell.isascii():
        return cell.strip()
    # Only full-width forms and spaces: folding a superscript would turn 10² into 102.
    wide = re.compile("[\uff01-\uff5e\xa0\u2009\u202f]")
    plain = wide.sub(lambda match: unicodedata.normalize("NFKC", match[0]), cell)
    return plain.replace("\u2212", "-").strip()


def is_number(cell: str) -> bool:
    return any(spelling.fullmatch(tidy(cell)) for spelling in SPELLINGS.values())


def is_missing(cell: str) -> bool:
    """NA, NaN, a dash or a spreadsheet's error: what stands where a number should."""
    return bool(_MISSING.fullmatch(cell.strip()))


def is_word(cell: str) -> bool:
    return bool(cell.strip()) and not is_number(cell) and not is_missing(cell)


def with_decimal_points(columns: list[list[str]], delimiter: str, place: Place) -> list[list[str]]:
    """Every cell as Python spells it, or an error for the first that is no number."""
    if all(map(_is_plain, columns)):
        return [list(map(str.strip, column)) for column in columns]
    columns = [list(map(tidy, column)) for column in columns]
    decimal = _decimal_mark(columns, delimiter, place)
    group = "," if decimal == "." else "."
    for at, column in enumerate(columns):
        _check_grouping(column, at, decimal, group, place)
    plain = str.maketrans(decimal, ".", group + " '\u2019")
    return [[cell.translate(plain) for cell in column] for column in columns]


def _is_plain(column: list[str]) -> bool:
    try:
        sum(map(float, column))
    except ValueError:
        return False
    return not re.search(r"[^-+.0-9eE \t]", "".join(column))  # float also takes nan and 1_0


def _decimal_mark(columns: list[list[str]], delimiter: str, place: Place) -> str:
    """One mark serves the whole file. A cell such as 2,5 settles it; 2,500 does not."""
    settled: dict[str, str] = {}
    unsettled = None
    point, comma = SPELLINGS["."].fullmatch, SPELLINGS[","].fullmatch
    for row, cells in enumerate(zip(*columns, strict=True)):
        for at, cell in enumerate(cells):
            by_point, by_comma = point(cell), comma(cell)
            if by_point and by_comma:
                if not unsettled and "," in cell:
                    unsettled = f"{place(row, at)} holds {cell}"
            elif by_point or by_comma:
                if (mark := "." if by_point else ",") not in settled:
                    settled[mark] = f"{place(row, at)} holds {cell}"
            else:
                found = f"holds {cell[:40]!r}, which is not a number" if cell else "is empty"
                other = " or the column" * (len(columns) > 1)
                raise DataError(f"{place(row, at)} {found}; correct it, or drop the line{other}")
    if len(settled) == 2:
        raise DataError(f"{', but '.join(settled.values())}; use one decimal mark throughout")
    if settled or not unsettled:
        return next(iter(settled), ".")
    if delimiter == ";":
        return ","
    raise DataError(f"{unsettled}, where the comma may mark decimals or thousands; {_UNGROUP}")


_UNGROUP = "save the file with decimal points and no thousands separators"


def _check_grouping(column: list[str], at: int, decimal: str, group: str, place: Place) -> None:
    """Among 3,6 and 1,8, a 3.333 is more likely a slip than three thousand."""
    grouped = [row for row, cell in enumerate(column) if group in cell]
    fractions = [cell for cell in column if decimal in cell] if grouped else []
    if fractions and not any(group in cell for cell in fractions):
        raise DataError(
            f"{place(grouped[0], at)} holds {column[grouped[0]]} among numbers such as"
            f" {fractions[0]}, so {group!r} may mark decimals or thousands; {_UNGROUP}"
        )
