"""Inputs with no bandwidth, for a library that chooses its own."""

import random
from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case

from .writing import EXAMPLE, Writer, column, shuffled


def cases() -> Iterator[Case]:
    draw = random.Random(0)
    rows = sorted(
        [round(draw.gauss(at, 0.5), 2), round(draw.gauss(at, 0.5), 2)] for at in (0, 6) * 20
    )
    exposes = "An estimate that is squared, constant, or taken from the size of the values."
    given = {"X": column(0, 1, 3, 4, 7, 9, 12, 13, 17, 20)}
    yield Writer("estimate_bandwidth", True)("ESTIMATE", EXAMPLE, exposes, given, unit=1000)
    for operation in "estimate_bandwidth", "select_bandwidth":
        case = Writer(operation)
        for unit in 1 / 1024, 1024:
            yield case("ESTIMATE", f"times-{unit:.4g}", exposes, {"X": rows}, unit=unit)
        yield case("ESTIMATE", "moved", exposes, {"X": rows}, origin=100)
        yield case("ORDER", "estimate", "Neighbours that are not sorted.", {"X": shuffled(rows)})
    for operation in "mean_shift", "kernel_mean_shift":
        case = Writer(operation)
        yield case("ESTIMATE", "fit-times-1024", exposes, {"X": rows}, unit=1024)
        yield case("ESTIMATE", "fit-moved", exposes, {"X": rows}, origin=100)
        given = {"X": rows, "fit_first": [[100 * value for value in row] for row in rows]}
        yield case("REFIT", "estimate", "A bandwidth that is kept from an earlier fit.", given)
