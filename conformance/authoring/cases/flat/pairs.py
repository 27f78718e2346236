"""Options together, on pseudo-random inputs: each pair on its own, and several at once."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, count, product

from meanshift_conformance.exact_shared.admitting import Undecided
from meanshift_conformance.formats.cases import Case, Json
from meanshift_conformance.formats.messages import Rows

from ...samples import Stream, column
from .shorthand import fit

SEEDING = ("rows", "bins", "full-bins", "seeds")
STOPPING = ("default", "tol", "limit", "estimated")
LABELLING = ("all", "noise", "predict")
OPTIONS: Json = {
    "max_iter": 1,
    "tol": 1.9,
    "bin_seeding": True,
    "min_bin_freq": 2,
    "cluster_all": False,
    "seeds": None,  # drawn for each case, as are the rows to predict
    "predict": None,
    "dtype": "int32",
    "fit_first": column(100, 103, 140),
    "fit_predict": True,
    "reload": True,
}


def cases() -> Iterator[Case]:
    for number, choices in enumerate(product(SEEDING, STOPPING, LABELLING)):
        yield _first_fit_for_use(1000 * number, *choices)
    for number, pair in enumerate(combinations(OPTIONS, 2)):
        yield _pair(1000 * number, *pair)


def _pair(first_seed: int, *pair: str) -> Case:
    """Draw inputs until one is decided, and each option changes the centres or the labels."""
    needed = {"max_iter", "tol", "bin_seeding", "cluster_all", "seeds"}
    needed |= {"min_bin_freq"} if "bin_seeding" in pair else set()
    needed -= {"bin_seeding"} if "seeds" in pair else set()

    def case(given: Json) -> Case:
        name = "-and-".join(pair).replace("_", "-")
        exposes = f"`{pair[0]}` and `{pair[1]}` work alone, and go wrong together."
        return fit(f"pair/{name}", "MS-MOVE MS-SUPPRESS", exposes, **given)

    def result(given: Json) -> object:
        expected = case(given).expect
        output = expected and expected.output
        return output and (output["centers"], output["labels"])

    for seed in count(first_seed):
        stream = Stream(seed)
        values: Json = OPTIONS | {
            "seeds": stream.scatter(4, 1, 30),
            "predict": stream.scatter(5, 1, 45),
        }
        values["max_iter"] += "tol" in pair  # after one move a tolerance makes no difference
        given = {"X": stream.scatter(11, 1, 30), "bandwidth": 7.37}
        given |= {name: values[name] for name in pair}
        others = ({k: v for k, v in given.items() if k != name} for name in needed & {*pair})
        with suppress(Undecided):
            if (own := result(given)) and all(result(other) != own for other in others):
                return case(given)
    raise AssertionError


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
