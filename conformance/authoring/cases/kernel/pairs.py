"""Each pair of options, in a case that needs no other option."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from typing import Any

from meanshift_conformance.algorithms.kernel.exact.expecting import expectation
from meanshift_conformance.algorithms.kernel.exact.numbers import Numbers
from meanshift_conformance.algorithms.kernel.exact.solve import STANDARD as CHOICES
from meanshift_conformance.exact_shared.admitting import Undecided
from meanshift_conformance.formats.cases import Case, Json

from ...samples import Stream
from .shorthand import STANDARD, answered

NEW = [[9, 3], [12, 8], [15, 4], [60, 0]]
OPTIONS: dict[str, tuple[str, Any]] = {
    "kernel": ("KS-KERNEL", "biweight"),
    "rule": ("KS-BANDWIDTH", "plug-in"),
    "adaptive": ("KS-ADAPTIVE", True),
    "cutoff": ("KS-CUTOFF", 0.83),
    "max_neighbors": ("KS-CAP", 4),
    "standardize": ("KS-STANDARDIZE", True),
    "max_iter": ("KS-LIMIT", 2),
    "tol": ("KS-STOP", 0.03),
    "labeling": ("KS-NEAREST", "nearest"),
    "predict": ("KS-PREDICT", NEW),
    "dtype": ("KS-INPUT", "int16"),
    "fit_first": ("KS-INPUT", [[0, 0], [100, 30], [150, 900]]),
    "fit_predict": ("KS-INPUT", True),
    "reload": ("KS-INPUT", True),
}
INERT = {"dtype", "fit_first", "fit_predict", "reload"}  # these must change nothing
OFFERED = {
    "kernel_mean_shift": ("fit", list(OPTIONS)),
    "kernel_density": (
        "density",
        ["kernel", "adaptive", "cutoff", "max_neighbors", "standardize", "dtype"],
    ),
    "select_bandwidth": ("rule", ["kernel", "rule", "dtype"]),
    "mode_hierarchy": ("hierarchy", ["kernel", "standardize", "dtype"]),
}


def cases() -> Iterator[Case]:
    for operation, (short, names) in OFFERED.items():
        for pair in combinations(names, 2):
            id = f"pairs/{short}-{'-'.join(pair).replace('_', '-')}"
            clauses = " ".join(dict.fromkeys(OPTIONS[name][0] for name in pair))
            exposes = f"`{pair[0]}` and `{pair[1]}` are each right, and wrong together."
            yield answered(
                id, operation, clauses, exposes, STANDARD, **_input_that_needs(operation, pair)
            )


def _input(operation: str, options: Json, seed: int) -> Json:
    given = {"X": Stream(seed).blobs([[3, 2], [17, 7]], (8, 3), 3)} | options
    h = 4.37 * (2.1 if "kernel" in options else 1) / (7 if "standardize" in options else 1)
    if operation == "mode_hierarchy":
        return given | {"bandwidths": [round(h * 0.7, 3), round(h * 2, 3)]}
    if operation == "kernel_density":
        given["at"] = NEW[:3]
    return (
        given
        if "rule" in options or operation == "select_bandwidth"
        else given | {"bandwidth": round(h, 3)}
    )


def _input_that_needs(operation: str, pair: tuple[str, str]) -> Json:
    """The first input that is decided, and whose answer changes if either option is left out."""

    def answer(given: Json) -> Json | None:
        return expectation(operation, given, CHOICES, Numbers()).output

    for seed in range(500):
        given = _input(operation, {name: OPTIONS[name][1] for name in pair}, seed)
        without = (
            {k: v for k, v in given.items() if k != name} for name in pair if name not in INERT
        )
        with suppress(Undecided):
            if (right := answer(given)) and all(answer(other) != right for other in without):
                return given
    raise Undecided(f"no input shows both of {pair} in {operation}")
