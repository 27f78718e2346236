"""The example of each clause, as its page gives it."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case

from ...samples import column
from .shorthand import ACCORD, STANDARD, density, fit, hierarchy, select

PAIR, APART = column(0, 1), column(0, 2)
HEAVY = column(*[0] * 8, 2.1, 4, 4)
FIVE = column(0, 1, 3, 7, 15)


def _of(clause: str, exposes: str) -> tuple[str, str, str]:
    return f"example/{clause.lower()}", clause, exposes


def cases() -> Iterator[Case]:
    yield from _densities()
    yield from _fits()
    yield from _rules()


def _densities() -> Iterator[Case]:
    yield density(
        *_of("KS-KERNEL", "Epanechnikov weights are parabolic."),
        PAIR,
        2,
        [[0.25]],
        kernel="epanechnikov",
    )
    yield density(
        *_of("KS-ADAPTIVE", "The rows' factors are wrong."),
        column(0, 1, 10),
        1,
        [[5]],
        adaptive=True,
    )
    yield density(
        *_of("KS-CUTOFF", "The profile is not lowered at the cut-off."),
        column(0, 3),
        1,
        [[0]],
        cutoff=2,
    )
    yield density(
        *_of("KS-CAP", "The cap keeps the first rows, not the nearest."),
        column(3, 0, 1),
        4,
        [[0]],
        kernel="uniform",
        max_neighbors=2,
    )
    yield density(*_of("KS-DENSITY", "The density is not normalised."), APART, 1, column(0, 1))
    yield density(
        *_of("KS-WEIGHTS", "The profile is used as the weight."),
        PAIR,
        2,
        [[0.25]],
        kernel="biweight",
    )
    yield density(*_of("KS-GRADIENT", "The gradient has the wrong sign or scale."), APART, 1, [[0]])
    yield density(*_of("KS-MOVE", "A move is not to the weighted mean."), APART, 1, [[0]])
    yield density(*_of("KS-FAR", "Every weight underflows."), APART, 1, [[1000]])


def _fits() -> Iterator[Case]:
    yield fit(*_of("KS-PARAMS", "A cap of 0 is taken for none."), PAIR, 1, max_neighbors=0)
    yield fit(*_of("KS-INPUT", "One row is refused."), [[7]], 1)
    yield fit(
        *_of("KS-BANDWIDTH", "One bandwidth serves every column."),
        [[0, 0], [1, 0], [0, 4]],
        [2, 0.5],
    )
    yield fit(
        *_of("KS-STANDARDIZE", "Centres are left in standard units."),
        column(0, 10, 50),
        0.25,
        standardize=True,
    )
    yield fit(
        *_of("KS-SCALE", "A threshold depends on the offset."),
        column(1700000000, 1700000001, 1700000050),
        1,
        profiles=STANDARD,
    )
    yield fit(*_of("KS-WINDOW", "A row at the edge is left out."), PAIR, 1, kernel="uniform")
    yield fit(*_of("KS-STOP", "A climb ends a move early or late."), PAIR, 1, tol=0.1)
    yield fit(*_of("KS-LIMIT", "The limit allows a move too many."), PAIR, 1, max_iter=1)
    yield fit(*_of("KS-SUMMIT", "End points are taken for modes."), column(-1, 1), 1.05, max_iter=3)
    yield fit(
        *_of("KS-SADDLE", "A minimum is reported as a mode."),
        column(*[-2] * 4, 0, *[2] * 4),
        1,
        profiles=STANDARD,
    )
    yield fit(*_of("KS-RANK", "Centres are in another order."), column(0, 10, 10, 20), 1)
    yield fit(*_of("KS-MERGE", "Two real modes are merged."), column(-1.05, 1.05), 1)
    yield fit(
        *_of("KS-PLATEAU", "Each ripple of a level top is a mode."),
        column(*range(21)),
        1,
        profiles=STANDARD,
    )
    yield fit(*_of("KS-BASIN", "A row takes its nearest centre."), HEAVY, 1, profiles=STANDARD)
    yield fit(
        *_of("KS-NEAREST", "A row takes the mode that it climbs to."),
        HEAVY,
        1,
        labeling="nearest",
        profiles=STANDARD,
    )
    yield fit(
        *_of("KS-PREDICT", "A new row does not climb."),
        HEAVY,
        1,
        predict=column(2.2, 3),
        profiles=STANDARD,
    )
    yield fit(*_of("KS-WARN", "A single mode is an error."), PAIR, 100)
    yield hierarchy(
        *_of("KS-HIERARCHY", "A level's labels are not for the rows."),
        column(0, 1, 10, 12),
        [0.25, 2, 8],
    )
    yield fit(
        *_of("KS-GRID", "Starts are rounded down, not towards zero."),
        column(-1.5, 1.5, 9),
        1,
        kernel="uniform",
        profiles=ACCORD,
    )
    yield fit(
        *_of("KS-SNAP", "A seed near a known mode climbs on."),
        column(1.5, 2.5, 9),
        1,
        profiles=ACCORD,
    )


def _rules() -> Iterator[Case]:
    yield select(
        *_of("BR-COLUMNS", "A constant column is counted."),
        [[0, 5, 0], [1, 5, 10], [2, 5, 20]],
        rule="scott",
    )
    yield select(
        *_of("BR-CONVERT", "A sigma is used as a radius."), FIVE, rule="scott", kernel="uniform"
    )
    for rule in ("silverman", "scott", "gradient", "cross-validation", "plug-in"):
        yield select(*_of(f"BR-{rule.upper()}", "Another rule goes by this name."), FIVE, rule=rule)
    yield select(
        *_of("BR-SELF-COVERAGE", "Coverage is counted in another way."),
        column(0, 1, 2, 3, 20, 21, 22, 23),
        rule="self-coverage",
    )
