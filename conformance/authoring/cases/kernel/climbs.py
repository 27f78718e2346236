"""Whole fits with each kernel and option, and where their climbs end."""

from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import column
from .data import LINE, PLANE, SPACE, STRETCHED
from .shorthand import KERNELS, STANDARD, fit


def cases() -> Iterator[Case]:
    yield from _options()
    yield from _stops()


def _options() -> Iterator[Case]:
    # The bandwidth is the Gaussian's. The other kernels get a radius of about as much reach.
    options: dict[str, tuple[str, Rows, list[float], dict[str, Any]]] = {
        "space": ("KS-MOVE KS-WEIGHTS", SPACE, [0.93], {}),
        "per-column": ("KS-BANDWIDTH", STRETCHED, [83, 0.097], {}),
        "standardized": ("KS-STANDARDIZE", STRETCHED, [0.37], {"standardize": True}),
        "adaptive": ("KS-ADAPTIVE", PLANE, [0.93], {"adaptive": True}),
        "cap": ("KS-CAP", LINE, [1.13], {"max_neighbors": 3}),
        "cutoff": ("KS-CUTOFF", LINE, [1.13], {"cutoff": 0.8}),
    }
    for name, (clauses, rows, sigmas, chosen) in options.items():
        for kernel in KERNELS:
            widths = [round(h * (1 if kernel == "gaussian" else 1.9), 3) for h in sigmas]
            exposes = "An option is missing from the climb, or from what follows it."
            yield fit(
                f"fit/{name}-{kernel}",
                clauses,
                exposes,
                rows,
                widths if widths[1:] else widths[0],
                kernel=kernel,
                **chosen,
            )
    yield fit(
        "fit/everything",
        "KS-ADAPTIVE KS-CUTOFF KS-CAP KS-STANDARDIZE",
        "Options interfere with each other.",
        STRETCHED,
        [0.4, 0.5],
        adaptive=True,
        cutoff=2.5,
        max_neighbors=5,
        standardize=True,
    )
    yield fit(
        "fit/list-of-one",
        "KS-BANDWIDTH",
        "A list of one bandwidth is refused for one column.",
        LINE,
        [0.73],
    )
    yield fit(
        "fit/equal-rows",
        "KS-INPUT KS-STANDARDIZE",
        "Equal rows give NaN.",
        [[0.1, 7]] * 3,
        1,
        standardize=True,
    )
    yield fit(
        "fit/as-many-columns-as-rows",
        "KS-BANDWIDTH",
        "A list is read as one bandwidth for each row.",
        [[0, 0], [1, 3]],
        [0.3, 8],
    )
    yield fit(
        "fit/many-modes", "KS-WARN", "Many modes are an error.", column(*range(0, 120, 10)), 1
    )


def _stops() -> Iterator[Case]:
    pair, exposes = column(0, 1.7), "The stop test is not on a move's length in bandwidths."
    for name, h in {"small": 2**-10, "large": 2**10}.items():
        yield fit(f"stop/{name}-unit", "KS-STOP", exposes, [[x * h] for (x,) in pair], h)
    yield fit("stop/offset", "KS-STOP KS-SCALE", exposes, column(1000.5, 1002.2), 1)
    yield fit("stop/diagonal", "KS-STOP", exposes, [[0.1] * 9, [0.67] * 9], 1, tol=0.01)
    yield fit("stop/per-column", "KS-STOP", exposes, [[0, 0], [120, 0.012]], [100, 0.01])
    yield fit(
        "stop/tight", "KS-STOP", "A small tolerance is ignored or clamped.", pair, 1, tol=1e-10
    )
    yield fit(
        "stop/loose",
        "KS-STOP KS-SUMMIT",
        "The merge radius follows the tolerance.",
        LINE,
        0.73,
        tol=5,
    )
    for name, tol in {"at": 0.5, "over": 0.5 + 2**-20}.items():
        yield fit(
            f"stop/tolerance-{name}-the-move",
            "KS-STOP",
            "A move as long as the tolerance is on the wrong side.",
            column(0, 1),
            1,
            kernel="uniform",
            tol=tol,
            profiles=STANDARD,
        )
    yield fit(
        "stop/each-seed-alone",
        "KS-STOP KS-LIMIT",
        "Seeds that have stopped move on with the rest.",
        column(20, 20.3, 0, 1.8, 40),
        1,
        profiles=STANDARD,
    )
    slow = column(0.01, 1.97)
    yield fit(
        "limit/default",
        "KS-LIMIT",
        "The default limit is not 300, or in `accord` 100.",
        slow,
        1,
        tol=1e-9,
    )
    yield fit(
        "limit/above-default",
        "KS-LIMIT",
        "The default limit is a cap on `max_iter`.",
        slow,
        1,
        tol=1e-8,
        max_iter=1000,
    )
    for kernel in KERNELS:
        yield fit(
            f"limit/two-moves-{kernel}",
            "KS-LIMIT KS-SUMMIT",
            "The limit cuts short the search for the summit.",
            column(0.1, 0.8, 1.35, 1.7, 1.9, 2.05, 2.1, 2.3),
            0.77,
            kernel=kernel,
            max_iter=2,
        )
