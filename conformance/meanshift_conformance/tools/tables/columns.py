"""Choose the columns to use, and say why the others are left out."""

import re
from collections.abc import Sequence

from ...errors import suggestion
from .identifiers import why_not_measured
from .numerals import is_number, is_word
from .table import DataError

SAMPLE = 1000  # cells, spread over a column, that say whether it holds numbers

EARLIER_LABELS = re.compile(r"cluster(_\d+)?")  # as `cluster --out` writes them
_WHOLE = re.compile(r"\s*(-?\d{1,99})([.,]0*)?\s*")
# A bound such as <0.5, or two numbers with a wrong separator, must not pass for text.
_SPOILT = re.compile(r"\s*[<>≤≥~]=? ?-?[\d.,]+|[-+]?[\d.]+[ ;|\t]+[-+]?[\d.]+")
_LIST = re.compile(r"\[[-+\d.eE,'\s]+\]")


def column_names(header: Sequence[str], width: int) -> list[str]:
    return [(header[at] if header else "") or f"column {at + 1}" for at in range(width)]


def find_columns(wanted: Sequence[str], names: list[str], usual: list[int]) -> list[int]:
    """Each of `wanted` is a column or a range, and after a minus sign is taken away."""
    folded, meanings = [name.casefold() for name in names], set()

    def find(word: str) -> list[int]:
        among, key = (names, word) if word in names else (folded, word.casefold())
        if among.count(key) > 1:
            raise DataError(f"several columns are named {word}; choose one by its number")
        if word.isdecimal():
            meanings.add(key in among)
        if key in among or (word.isdecimal() and 1 <= int(word) <= len(names)):
            return [among.index(key) if key in among else int(word) - 1]
        if ends := re.fullmatch(r"([^:]+):([^:]+)", word) or re.fullmatch(r"(\d+)-(\d+)", word):
            first, last = sorted([find(ends[1])[0], find(ends[2])[-1]])
            return list(range(first, last + 1))
        raise DataError(
            f"there is no column {word!r} among {listed(names)} (numbered 1 to {len(names)})"
            + suggestion(word, names)
        )

    words = [word.strip() for word in wanted]
    minus = [word for word in words if word.startswith("-") and word.casefold() not in folded]
    chosen = [at for word in words if word not in minus for at in find(word)]
    dropped = [at for word in minus for at in find(word[1:])]
    if len(meanings) > 1:
        raise DataError("only some of the numbers in --columns are columns' names; give names only")
    if twice := [at for at in chosen if chosen.count(at) > 1]:
        raise DataError(f"the column {names[twice[0]]} was chosen twice")
    return [at for at in chosen or usual if at not in dropped]


def reasons_to_leave_out(header: Sequence[str], columns: list[list[str]]) -> dict[int, str]:
    reasons = {at: reason for at, cells in enumerate(columns) if (reason := _not_numbers(cells))}
    for at, name in enumerate(header if len(columns) > 1 else []):
        if at in reasons or not all(_WHOLE.fullmatch(c) or not is_number(c) for c in columns[at]):
            continue
        values = [int(whole[1]) for whole in map(_WHOLE.fullmatch, columns[at]) if whole]
        if EARLIER_LABELS.fullmatch(name):
            reasons[at] = "earlier labels"
        elif why := why_not_measured(header[: at + 1], values):
            reasons[at] = why
    return reasons


def _not_numbers(cells: list[str]) -> str | None:
    """A few bad cells do not make a column text, and no count of missing ones does."""
    filled = [cell for cell in cells if cell.strip()]
    sample = filled[:: len(filled) // SAMPLE + 1]
    if sample and all(map(_LIST.fullmatch, sample)):
        return "lists, whose numbers need a column each"
    numbers, spoilt = sum(map(is_number, sample)), sum(map(bool, map(_SPOILT.fullmatch, sample)))
    bounds_only = not numbers and any(cell.lstrip()[0] in "<>≤≥~" for cell in sample)
    if bounds_only or sum(map(is_word, sample)) - spoilt > numbers + spoilt:
        return "text"
    return None if spoilt or any(map(is_number, filled)) else "no values"


def listed(names: Sequence[object], most: int = 12) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(" ".join(str(name).split()) for name in names[:most]) + rest
