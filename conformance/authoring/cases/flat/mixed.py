"""Pseudo-random inputs under each pairing of options, for mistakes that nobody foresaw."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count, product

from meanshift_conformance.exact.admitting import Undecided
from meanshift_conformance.formats.cases import Case, Json
from meanshift_conformance.formats.messages import Rows

from ...samples import Stream
from .shorthand import fit

SEEDING = ("rows", "bins", "full-bins", "seeds")
STOPPING = ("default", "tol", "limit", "estimated")
LABELLING = ("all", "noise", "predict")


def cases() -> Iterator[Case]:
    for number, choices in enumerate(product(SEEDING, STOPPING, LABELLING)):
        yield _first_fit_for_use(1000 * number, *choices)


def _first_fit_for_use(first_seed: int, seeding: str, stopping: str, labelling: str) -> Case:
    """Draw inputs until one is decided, and has three centres or more."""
    for seed in count(first_seed):
        with suppress(Undecided):
            case = fit(
                f"mixed/{seeding}-{stopping}-{labelling}",
                "MS-MOVE MS-SUPPRESS",
                "Options that work alone go wrong together.",
                **_draw(Stream(seed), seeding, stopping, labelling),
            )
            if case.expect and case.expect.output and len(case.expect.output["centers"]) >= 3:
                return case
    raise AssertionError


def _draw(stream: Stream, seeding: str, stopping: str, labelling: str) -> Json:
    width, divisor = stream.between(1, 3), 10 ** stream.between(0, 4)

    def scaled(rows: Rows) -> Rows:
        return [[x / divisor for x in row] for row in rows]

    sizes = [stream.between(3, 9) for _ in range(5)]
    rows = stream.blobs(stream.scatter(5, width, 700), sizes, 90)
    h = stream.between(55, 110) * width + 0.5
    given: Json = {"X": scaled(rows)}
    if stopping != "estimated":
        given["bandwidth"] = h / divisor
    if stopping == "tol":
        given["tol"] = stream.between(15, 45) / divisor
    if stopping == "limit":
        given["max_iter"] = stream.between(1, 2)
    if seeding.endswith("bins"):
        given["bin_seeding"] = True
    if seeding == "full-bins":
        given["min_bin_freq"] = stream.between(2, 3)
    if seeding == "seeds":
        given["seeds"] = scaled(stream.scatter(12, width, 700))
    if labelling != "all":
        given["cluster_all"] = False
    if labelling == "predict":
        given["predict"] = scaled(stream.blobs(rows[:10], [1] * 10, 60))
    return given
