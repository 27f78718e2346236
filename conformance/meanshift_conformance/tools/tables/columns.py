"""Choose the columns to use, and say why the others are left out."""

import re
from collections.abc import Sequence

from ...errors import suggestion
from .numerals import is_number, is_word
from .table import DataError

SAMPLE = 1000  # cells, spread over a column, that say whether it holds numbers

_UNNAMED = re.compile(r"|Unnamed: \d+|\.\.\.1")
_IDENTIFIER = re.compile(r"(?i:(.*[ _.])?id|index|idx|row|rownames|no\.?|nr\.?|#)|.*[a-z]I[Dd]")
_EARLIER_LABELS = re.compile(r"cluster(_\d+)?")  # as `cluster --out` writes them
_WHOLE = re.compile(r"\s*\d+([.,]0*)?\s*")
# Two numbers in one cell mean a wrong separator, which must not pass for a column of text.
_RUN_TOGETHER = re.compile(r"[-+]?[\d.]+[ ;|\t]+[-+]?[\d.]+")


def column_names(header: Sequence[str], width: int) -> list[str]:
    return [(header[at] if header else "") or f"column {at + 1}" for at in range(width)]


def find_columns(wanted: Sequence[str], names: list[str]) -> list[int]:
    """By name, else by name in any letter case, else by number from 1."""
    found = [_find(name.strip(), names) for name in wanted]
    if not found:
        raise DataError("no column was chosen")
    if twice := [at for at in found if found.count(at) > 1]:
        raise DataError(f"the column {names[twice[0]]} was chosen twice")
    return found


def _find(wanted: str, names: list[str]) -> int:
    matches = [at for at, name in enumerate(names) if name == wanted] or [
        at for at, name in enumerate(names) if name.casefold() == wanted.casefold()
    ]
    if len(matches) > 1:
        raise DataError(f"{len(matches)} columns are named {wanted}; choose one by its number")
    if matches:
        return matches[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise DataError(
        f"there is no column {wanted!r} among {listed(names)} (numbered 1 to {len(names)})"
        + suggestion(wanted, names)
    )


def reasons_to_leave_out(header: Sequence[str], columns: list[list[str]]) -> dict[int, str]:
    reasons = {at: reason for at, cells in enumerate(columns) if (reason := _not_numbers(cells))}
    for at, name in enumerate(header):
        marks_rows = _IDENTIFIER.fullmatch(name) or (at == 0 and _UNNAMED.fullmatch(name))
        others_remain = len(reasons) < len(columns) - 1
        whole = (_WHOLE.fullmatch(cell) or not is_number(cell) for cell in columns[at])
        if marks_rows and at not in reasons and others_remain and all(whole):
            reasons[at] = "row identifiers"
        labels = (_WHOLE.fullmatch(cell) or cell.strip() == "-1" for cell in columns[at])
        if _EARLIER_LABELS.fullmatch(name) and others_remain and all(labels):
            reasons[at] = "earlier labels"
    return reasons


def _not_numbers(cells: list[str]) -> str | None:
    """A few bad cells do not make a column text, and no count of missing ones does."""
    filled = [cell for cell in cells if cell.strip()]
    sample = filled[:: len(filled) // SAMPLE + 1]
    numbers = sum(is_number(cell) or bool(_RUN_TOGETHER.fullmatch(cell)) for cell in sample)
    if sum(map(is_word, sample)) - sum(map(bool, map(_RUN_TOGETHER.fullmatch, sample))) > numbers:
        return "text"
    return None if numbers or any(map(is_number, filled)) else "no values"


def listed(names: Sequence[str], most: int = 12) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(" ".join(name.split()) for name in names[:most]) + rest
