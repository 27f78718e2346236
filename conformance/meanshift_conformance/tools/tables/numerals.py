"""How numbers are spelt: what is a number, what stands for a missing one, and decimal marks."""

import re
from collections.abc import Callable

from .table import DataError

Place = Callable[[int, int], str]  # from a row and a column to the words that locate the cell

CURRENCIES = "$£¥€"
# Only full-width forms, spaces and the minus sign: folding a superscript would turn 10² into 102.
_PLAIN = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\xa0\u2009\u202f\u2212", "   -"
)


def _spelling(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group} '\u2019]\d{{3}})+)"
    return re.compile(rf"[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?", re.A)


SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}
_PYTHON = re.compile(r" *[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)? *", re.A)
_MISSING = re.compile(
    r"n/?a|<na>|[-+]?(nan|inf|infinity)|null|none|missing|[-\u2013\u2014?.]+|#[a-z/0]+[!?]|#n/a|##+",
    re.IGNORECASE,
)


def tidy(cell: str) -> str:
    return (cell if cell.isascii() else cell.translate(_PLAIN)).strip()


def is_number(cell: str) -> bool:
    bare = tidy(cell).strip(CURRENCIES + " ")
    return any(spelling.fullmatch(bare) for spelling in SPELLINGS.values())


def is_missing(cell: str) -> bool:
    """Nothing, NA, NaN, a dash or a spreadsheet's error: what stands where a number should."""
    return not cell.strip() or bool(_MISSING.fullmatch(cell.strip()))


def is_word(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


def without_symbol(column: list[str]) -> list[str]:
    """A currency or a percent sign that every value has is the column's unit."""
    for symbol in CURRENCIES + "%":
        if all(symbol in cell or is_missing(cell) for cell in column):
            mark = rf"\s*[{symbol}]\s*" + (r"|,(?=\d{3})" if symbol in "$£¥" else "")
            return [re.sub(mark, "", cell) for cell in column]
    return column


def with_decimal_points(columns: list[list[str]], delimiter: str, place: Place) -> list[list[str]]:
    """Every cell as Python spells it, with nan for a missing one. A word is an error."""
    texts = ["\n".join(column) for column in columns]
    is_sure = any(re.search(r"\.(?!\d{3}\b)", text) for text in texts) or "." not in "".join(texts)
    if is_sure and all(all(map(_PYTHON.fullmatch, column)) for column in columns):
        return [list(map(str.strip, column)) for column in columns]
    columns = [["nan" if is_missing(cell) else tidy(cell) for cell in cells] for cells in columns]
    settled: dict[str, str] = {}  # one mark serves the file: 2,5 settles it, and 2,500 does not
    for at, column in enumerate(columns):
        for cell in (cell for cell in dict.fromkeys(column) if cell != "nan"):
            marks = [mark for mark, spelling in SPELLINGS.items() if spelling.fullmatch(cell)]
            if not marks:
                where = f"{place(column.index(cell), at)} holds {cell[:40]!r}"
                raise DataError(f"{where}, which is not a number; correct it, or drop its column")
            if len(marks) == 1 and marks[0] not in settled:
                settled[marks[0]] = f"{place(column.index(cell), at)} holds {cell}"
    if len(settled) == 2:
        raise DataError(f"{', but '.join(settled.values())}; use one decimal mark throughout")
    decimal = next(iter(settled), "," if delimiter == ";" and "," in "".join(texts) else ".")
    group = "," if decimal == "." else "."
    for at, column in enumerate(columns):
        grouped, fractions = ([cell for cell in column if m in cell] for m in (group, decimal))
        # Among 3,6 and 1,8, a 3.333 may be a slip.
        doubts = grouped if not settled or (fractions and not {*grouped} & {*fractions}) else []
        if not settled and (whole := [len(cell) for cell in column if cell.isdecimal()]):
            # R prints 2 beside 1.125, but nothing prints 950 beside 1.010 for 1.01.
            odd = max(whole) == 3 or (delimiter, decimal) == (";", ".")
            doubts += [cell for cell in fractions if odd or cell.endswith("0")]
        if doubts := [cell for cell in doubts if delimiter or "," in cell]:
            raise DataError(
                f"{place(column.index(doubts[0]), at)} holds {doubts[0]}, whose mark may be for"
                " decimals or thousands; save it with decimal points and no thousands separators"
            )
    plain = str.maketrans(decimal, ".", group + " '\u2019")
    return [[cell.translate(plain) for cell in column] for column in columns]
