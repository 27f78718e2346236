"""Tell whole numbers that name rows, subjects or plots from those that measure them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

MANY = 30  # whole numbers that are seldom all different by chance
FEW_UNITS, MANY_UNITS = 5, 10
ROWS, UNITS, UNCLEAR = "row identifiers", "repeated codes", "codes, or sorted measurements"

_UNNAMED = re.compile(r"|Unnamed: [\d.]+|\.\.\.1")
_ID = re.compile(
    r"(?i:(.*[\W_])?id(_?no|_?num)?|.*code|subj(ect)?|patient|participant|__index_level_\d+__)|.*[a-z](I[Dd]|No)"
)
_MAYBE_ID = re.compile(r"(?i:.*id|index|idx|row(names)?|nr\.?|.*[\W_](no|nr|key)\.?)|[Nn]o\.?|#")
_AXIS = re.compile(r"(?i)(.*[\W_])?([a-z]|row|col|column)|.*\d")


def why_not_measured(names: Sequence[str], values: list[int]) -> str | None:
    """`names` end with the column's own. The less that it says, the more the values must."""
    name, many = names[-1], len(values) >= MANY
    steps = {b - a for a, b in pairwise(values)}
    if all(map(_UNNAMED.fullmatch, names)) or (_ID.fullmatch(name) and min(values) >= 0):
        return ROWS
    if _MAYBE_ID.fullmatch(name):
        if min(steps, default=1) > 0 or (many and len(set(values)) == len(values)):
            return ROWS
    elif many and steps == {1} and (len(name) > 1 or name == "X"):  # x is a place; R counts in X
        return ROWS
    return None if _AXIS.fullmatch(name) else _units(values)


def _units(values: list[int]) -> str | None:
    """A long table has a block of rows for each subject, and mostly as many rows in each."""
    blocks, codes = [len(list(block)) for _, block in groupby(values)], sorted(set(values))
    if len(blocks) > len(codes) or not FEW_UNITS <= len(codes) <= len(values) / 2:
        return None
    [(length, alike)] = Counter(blocks).most_common(1)
    steps = Counter(b - a for a, b in pairwise(codes))
    is_count, many = codes[0] == 1 and codes[-1] == len(codes), len(codes) >= MANY_UNITS
    # Years, doses and grids come in even steps. Serial numbers have gaps.
    is_serial = many and len(steps) > 1 and steps.most_common(1)[0][0] == 1
    if length > 1 and 2 * alike > len(blocks) and (is_count or is_serial):
        return UNITS
    return UNCLEAR if is_count and many else None
