"""The bandwidth estimate, to 28 digits, with the bound on what floats can make of it."""

import math
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from meanshift_reference.choices.flat import FlatChoices

from ....exact_shared.admitting import Arithmetic, Undecided, mean_roundoff
from ....exact_shared.stream import PortableStream
from ..messages import EstimateInput
from .rounding import Extent, Length, Margins, decimal
from .table import IntegerRows

# An estimate that rounding can move by a larger share than this shows too little to be a fixture.
LOOSEST = {("float64", "core"): Decimal("1e-11")}
LOOSEST_OTHERWISE = Decimal("1e-3")


def possible_samples(given: EstimateInput) -> list[list[int]]:
    """BW-SAMPLE: each set of rows that may be used. A copy goes by its first row's number."""
    everything = range(len(given.X))
    if given.n_samples is None or given.n_samples >= len(everything):
        return [list(everything)]
    if given.stream:
        return [PortableStream(given.random_state or 0).subset(given.n_samples, len(everything))]
    firsts: dict[tuple[float, ...], int] = {}
    copies = Counter(firsts.setdefault(tuple(row), at) for at, row in enumerate(given.X))
    picks = combinations_with_replacement(copies, given.n_samples)
    return [list(pick) for pick in picks if Counter(pick) <= copies]


def which_neighbor(row_count: int, quantile: float, arithmetic: Arithmetic) -> int:
    """BW-K. The product is a float64 one by definition, so only float32 can doubt it."""
    products = [row_count * quantile]
    if arithmetic.precision == "float32":
        narrowed = np.float32(quantile)
        products += [row_count * float(narrowed), float(np.float32(row_count) * narrowed)]
    k, *others = {max(1, math.floor(product)) for product in products}
    if others or (arithmetic.precision == "float32" and quantile < 1 == narrowed):
        raise Undecided("k: the quantile does not survive float32")
    return k


def estimate(
    sample: IntegerRows,
    quantile: float | None,
    choices: FlatChoices,
    arithmetic: Arithmetic,
    extent: Extent,
) -> Length:
    """BW-ESTIMATE. The k-th smallest of some values moves no more than the values do."""
    margins = Margins(arithmetic, extent)
    count = len(sample.rows)
    k = which_neighbor(count, choices.quantile if quantile is None else quantile, arithmetic)
    if not choices.counts_itself:
        if k >= count:
            raise Undecided("estimate: there are not k other rows")
        k += 1
    total = error = Decimal(0)
    for row, repeats in Counter(sample.rows).items():
        square = sample.kth_square(row, k)
        distance = decimal(square).sqrt()
        slack = margins.square_error(square, margins.mean_error(1), Fraction(0))
        total += repeats * distance
        error += repeats * (min(slack.sqrt(), slack / distance) if distance else slack.sqrt())
    if not total:
        # Equal rows differ by exactly 0, but the identity can leave a remainder.
        if margins.core and not margins.squares_are_exact(Fraction(0)):
            raise Undecided("estimate: 0, but not provably so in floats")
        return Length(Fraction(0))
    error += mean_roundoff(count, margins.u) * total
    if error > total * LOOSEST.get((arithmetic.precision, arithmetic.tier), LOOSEST_OTHERWISE):
        raise Undecided("estimate: too few digits are sure")
    return Length(Fraction(total / count), error / count, literal=False)
