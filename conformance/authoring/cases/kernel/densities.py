"""The density, its gradient and one move, with each kernel and option."""

from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import Stream, column
from .data import LINE, PLANE, STRETCHED, TABLES
from .shorthand import KERNELS, density


def _places(rows: Rows, step: float = 0.37) -> Rows:
    """A row itself, and points near two others."""
    near = [[round(x + step * (j + 1), 3) for j, x in enumerate(row)] for row in rows[1:3]]
    return [rows[0], *near]


def cases() -> Iterator[Case]:
    yield from _kernels()
    yield from _options()


def _kernels() -> Iterator[Case]:
    exposes = "A kernel's profile, weight or constant is wrong in this many columns."
    tables = TABLES | {
        "seven-columns": [[x / 8 for x in row] for row in Stream(13).scatter(6, 7, 4)]
    }
    for kernel in KERNELS:
        for name, rows in tables.items():
            at = _places(rows, 0.37 if name in TABLES else 0.05)
            yield density(
                f"kernel/{kernel}-{name}",
                "KS-KERNEL KS-DENSITY KS-WEIGHTS KS-GRADIENT",
                exposes,
                rows,
                1.73,
                at,
                kernel=kernel,
            )
    yield density(
        "kernel/uniform-plane",
        "KS-KERNEL",
        "`uniform` is given a flat density.",
        PLANE,
        1.73,
        _places(PLANE),
        kernel="uniform",
    )
    yield density(
        "kernel/gaussian-tail",
        "KS-WINDOW",
        "The Gaussian is cut off unasked.",
        [[0]],
        1,
        column(3.5, 6.5, 12, 30),
    )
    yield density(
        "kernel/repeated-rows",
        "KS-INPUT KS-DENSITY",
        "A repeated row counts once.",
        column(0, 0, 0, 1),
        1,
        [[0.75]],
    )


def _options() -> Iterator[Case]:
    options: dict[str, tuple[str, Rows, Any, dict[str, Any]]] = {
        "per-column": ("KS-BANDWIDTH KS-GRADIENT", STRETCHED, [170, 0.21], {}),
        "standardized": ("KS-STANDARDIZE KS-GRADIENT", STRETCHED, 0.7, {"standardize": True}),
        "adaptive-line": ("KS-ADAPTIVE KS-WEIGHTS", LINE, 1.3, {"adaptive": True}),
        "adaptive-plane": ("KS-ADAPTIVE KS-WEIGHTS", PLANE, [1.9, 1.4], {"adaptive": True}),
        "cutoff": ("KS-CUTOFF", PLANE, 2.3, {"cutoff": 0.6}),
        "cap": ("KS-CAP", PLANE, [2.9, 1.6], {"max_neighbors": 3}),
        "adaptive-cutoff": ("KS-ADAPTIVE KS-CUTOFF", LINE, 2.3, {"adaptive": True, "cutoff": 0.7}),
        "adaptive-cap": ("KS-ADAPTIVE KS-CAP", PLANE, 2.3, {"adaptive": True, "max_neighbors": 3}),
        "everything": (
            "KS-ADAPTIVE KS-CUTOFF KS-CAP KS-STANDARDIZE",
            STRETCHED,
            [1.1, 1.4],
            {"adaptive": True, "cutoff": 0.8, "max_neighbors": 4, "standardize": True},
        ),
    }
    for name, (clauses, rows, bandwidth, chosen) in options.items():
        at = _places(rows, 0.02 if rows is STRETCHED else 0.37)
        for kernel in KERNELS:
            exposes = "An option is missing from the density, the gradient or the move."
            yield density(
                f"density/{name}-{kernel}",
                clauses,
                exposes,
                rows,
                bandwidth,
                at,
                kernel=kernel,
                **chosen,
            )
    yield density(
        "density/standardized-constant-column",
        "KS-STANDARDIZE",
        "A constant column's deviation is 0 or rounding noise.",
        [[0.1, 0], [0.1, 1], [0.1, 5]],
        0.5,
        [[0.3, 1]],
        standardize=True,
    )
    yield density(
        "density/standardized-one-row",
        "KS-STANDARDIZE",
        "The divisor n - 1 is 0.",
        [[3, 4]],
        2,
        [[4, 6]],
        standardize=True,
    )
