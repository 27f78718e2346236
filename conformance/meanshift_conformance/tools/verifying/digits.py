"""How far printing may have moved each number, told from the digits of the whole file."""

from decimal import Decimal

import numpy as np

from meanshift_reference.arrays import Points


def printing_errors(cells: list[list[str]]) -> Points:
    """Half a unit in each cell's last place, with any zeros put back that were dropped.

    A file has either a fixed number of decimals or a fixed number of significant digits. Its
    longest cells show how many, and each cell gets the looser of the two readings.
    """
    numbers = [Decimal(cell) for row in cells for cell in row]
    lasts = [int(number.as_tuple().exponent) for number in numbers]
    most_digits, finest = max(len(number.as_tuple().digits) for number in numbers), min(lasts)
    places = [max(finest, n.adjusted() + 1 - most_digits) if n else finest for n in numbers]
    return np.reshape(10.0 ** np.clip(places, -300, 140) / 2, (len(cells), -1))


def may_be_float32(values: Points, printed: Points) -> bool:
    """Whether printing float32 numbers could have given these."""
    with np.errstate(over="ignore"):
        return bool((np.abs(values.astype(np.float32) - values) <= printed).all())


def must_be_float32(values: Points, printed: Points) -> bool:
    """A number such as 0.5 is a float32 by chance, but 0.20000000298023224 is not."""
    is_long = any(float(f"{value:.11g}") != value for value in values.flat)
    return is_long and may_be_float32(values, printed)
