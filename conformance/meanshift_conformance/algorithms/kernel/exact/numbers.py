"""High-precision vectors, and when a decision among them is clear."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import mpmath

from ....exact.admitting import Undecided

mp = mpmath.mp.clone()
mp.prec = 100

Real: TypeAlias = Any  # mpmath has no annotations
Vector: TypeAlias = tuple[Real, ...]

UNIT_ROUNDOFF = 2.0**-53
CLEAR = 4  # a margin is clear when it is this many times its bound


def decide(what: str, margin: Real, bound: float) -> None:
    """A bound of 0 says that the decision involves no rounding, so even a tie is decided."""
    if bound and abs(margin) <= CLEAR * bound:
        raise Undecided(f"{what}: the margin is {float(margin):.2g} and the bound {bound:.2g}")


def table(rows: Iterable[Iterable[Real]]) -> list[Vector]:
    return [tuple(map(mp.mpf, row)) for row in rows]


def minus(a: Vector, b: Vector) -> Vector:
    return tuple(x - y for x, y in zip(a, b, strict=True))


def along(start: Vector, direction: Vector, times: Real) -> Vector:
    return tuple(x + times * y for x, y in zip(start, direction, strict=True))


def squared_distance(a: Vector, b: Vector) -> Real:
    return mp.fsum(minus(a, b), squared=True)


def distance(a: Vector, b: Vector) -> Real:
    return mp.sqrt(squared_distance(a, b))


def mean(rows: Sequence[Vector]) -> Vector:
    return tuple(mp.fsum(values) / len(rows) for values in zip(*rows, strict=True))


def deviation(values: Sequence[Real]) -> Real:
    """KS-STANDARDIZE."""
    if min(values) == max(values):
        return mp.one
    middle = mp.fsum(values) / len(values)
    return mp.sqrt(mp.fsum((x - middle) ** 2 for x in values) / (len(values) - 1))


def is_short(value: Real) -> bool:
    """A short binary fraction: sums and squares of these are exact in float64."""
    return bool(abs(value) < 2**10 and mp.isint(value * 2**10))


def rounding(rows: Sequence[Vector], new: Sequence[Vector], units: Vector) -> float:
    """The specification's rho."""
    columns = zip(*rows, *new, strict=True)
    sizes = [max(map(abs, values)) / unit for values, unit in zip(columns, units, strict=True)]
    return float(2 * (len(rows) + 3) * mp.norm(sizes) + 8 * (len(units) + 4)) * UNIT_ROUNDOFF
