"""Cases that ask twice and expect the same bytes."""

from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.cases import Again, Json
from meanshift_conformance.formats.messages import Rows

from ...samples import Stream
from .shorthand import Cases, repeat


def _long_digits(seed: int, count: int, columns: int = 2) -> Rows:
    """Decimals with no clusters, so that the start and the order of any sum both show."""
    return [[x / 100 for x in row] for row in Stream(seed).scatter(count, columns, 999)]


ROWS = _long_digits(1, 20)
OTHERS = _long_digits(2, 12)
PATHS: dict[str, Json] = {
    "": {"n_clusters": 5, "random_state": 7},
    "-seed-zero": {"n_clusters": 5, "random_state": 0},
    "-restarts": {"n_clusters": 5, "random_state": 7, "n_init": 3},
    "-given-centres": {"n_clusters": 4, "init": OTHERS[:4]},
    "-empty-cluster": {"n_clusters": 3, "init": [*OTHERS[:2], [90, 90]]},
    "-cut-short": {"n_clusters": 5, "random_state": 7, "max_iter": 1},
    "-loose": {"n_clusters": 5, "random_state": 7, "tol": 0.9},
    "-predict": {"n_clusters": 5, "random_state": 7, "predict": OTHERS},
}


def cases() -> Iterator[Cases]:
    yield from _repeats()
    yield from _refits()
    yield from _global_seed()
    yield from _reloads()


def _same(name: str, exposes: str, again: Again, X: Rows = ROWS, **given: Any) -> Cases:
    return repeat(f"determinism/{name}", "KM-DETERMINISM", exposes, again, X=X, **given)


def _repeats() -> Iterator[Cases]:
    for path in ("", "-seed-zero", "-restarts", "-given-centres", "-empty-cluster"):
        yield _same(f"repeat{path}", "Two fits of one input differ.", Again(), **PATHS[path])
    exposes = "A draw among rows of weight 0 does not come from the seeded generator."
    yield _same("repeat-no-weights", exposes, Again(), OTHERS[:4] * 2, n_clusters=7, random_state=7)
    ties: Rows = [[x, y] for x in range(5) for y in range(5)]
    exposes = "Ties are broken at random."
    yield _same("repeat-ties", exposes, Again(), ties, n_clusters=2, init=[[0, 0], [4, 4]])
    exposes = "The answer depends on the process, as through hashing or an unseeded generator."
    yield _same("new-process", exposes, Again("new"), **PATHS[""])
    exposes = "The order of a sum, or the restart that is kept, depends on the threads."
    yield _same("threads", exposes, Again("threads"), _long_digits(3, 800, 1), **PATHS[""])
    yield _same("threads-restarts", exposes, Again("threads"), **PATHS["-restarts"])
    for path in ("", "-restarts", "-given-centres", "-cut-short", "-loose"):
        exposes = "`fit_predict` gives other labels than `fit`."
        yield _same(
            f"fit-predict{path}", exposes, Again(adding={"fit_predict": True}), **PATHS[path]
        )
    exposes = "`predict` changes the model."
    yield _same("predict", exposes, Again(adding={"predict": OTHERS}), **PATHS[""])
    exposes = "The seed matters although the centres are given."
    again = Again(adding={"random_state": 3})
    yield _same("given-centres-seeded", exposes, again, **PATHS["-empty-cluster"])


def _refits() -> Iterator[Cases]:
    exposes = "Something from an earlier fit is kept."
    earlier: dict[str, tuple[Rows, tuple[str, ...]]] = {
        "same-rows": (ROWS, ("", "-seed-zero", "-restarts", "-given-centres", "-cut-short")),
        "same-shape": (_long_digits(4, 20), ("", "-given-centres", "-predict")),
        "larger-units": ([[x * 1000 for x in row] for row in OTHERS], ("", "-given-centres")),
        "smaller-units": ([[x / 1024 for x in row] for row in OTHERS], ("", "-loose")),
        "one-row-changed": ([*ROWS[:13], [7.7, -3.1], *ROWS[14:]], ("",)),
        "more-rows": (_long_digits(5, 50), ("",)),
        "just-enough-rows": (OTHERS[:5], ("-restarts",)),
        "repeated-rows": (OTHERS[:2] * 3, ("",)),
        "more-columns": (_long_digits(6, 9, 3), ("-predict",)),
    }
    for name, (rows, paths) in earlier.items():
        for path in paths:
            again = Again(adding={"fit_first": rows})
            yield _same(f"refit-{name}{path}", exposes, again, **PATHS[path])
    again = Again(adding={"fit_first": OTHERS, "fit_predict": True})
    exposes = "`fit_predict` on a fitted model does not fit again."
    yield _same("refit-then-fit-predict", exposes, again, **PATHS[""])


def _global_seed() -> Iterator[Cases]:
    def case(name: str, exposes: str, again: Again, **given: Any) -> Cases:
        return repeat(f"global-seed/{name}", "KM-GLOBAL-SEED", exposes, again, X=ROWS, **given)

    exposes = "An unseeded fit ignores the global seed."
    for seed in (0, 9):
        yield case(f"repeat-{seed}", exposes, Again(), n_clusters=5, n_init=2, global_seed=seed)
    yield case("new-process", exposes, Again("new"), n_clusters=5, global_seed=9)
    for path in ("", "-seed-zero"):
        exposes = "The global seed changes a seeded fit."
        yield case(f"seeded{path}", exposes, Again(adding={"global_seed": 9}), **PATHS[path])


def _reloads() -> Iterator[Cases]:
    again = Again(adding={"reload": True})
    exposes = "A loaded model has lost a digit or a result."
    for path in ("", "-given-centres", "-cut-short", "-predict"):
        yield repeat(f"save/reload{path}", "KM-SAVE", exposes, again, X=ROWS, **PATHS[path])
    tiny = [[x * 1e-30 for x in row] for row in OTHERS]
    exposes = "Numbers are saved with fixed decimals."
    yield repeat("save/reload-tiny-unit", "KM-SAVE", exposes, again, X=tiny, **PATHS[""])
    rows, exposes = [[3 * i] for i in range(260)], "Labels are saved in 8 bits."
    options = {"n_clusters": 260, "n_init": 1, "random_state": 0}
    yield repeat("save/reload-260-centres", "KM-SAVE", exposes, again, X=rows, **options)
