"""Seeded runs with the portable stream, which have one right answer."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from meanshift_conformance.formats.messages import Rows

from ...samples import Stream, column
from .examples import EIGHT
from .shorthand import NOT_SKLEARN, Cases, first_decided, portable

LARGEST_SEED = 2**53 - 1  # that the protocol sends
MORE_ROWS = Stream(1).scatter(32, 2, 99)
ROWS = MORE_ROWS[:16]
SQUARE: Rows = [[0, 0], [0, 2], [2, 0], [2, 2]]


def cases() -> Iterator[Cases]:
    yield from _draws()
    yield from _seeds()
    yield from _restarts()
    yield from _global_seed()


def _from_seed(seed: int, id: str, *about: Any, **options: Any) -> Cases:
    """With the first `random_state` from `seed` on for which the fit is decided."""
    states = range(seed, seed + 30)
    return first_decided(partial(portable, id, *about, random_state=s, **options) for s in states)


def _draws() -> Iterator[Cases]:
    exposes = "The weights, or the number of draws for a centre, are not the profile's."
    for k in (2, 3, 7, 8, 20, 21):
        yield _from_seed(
            k, f"draw/{k}-centres", "KM-DRAW KM-SEEDING", exposes, MORE_ROWS, k, max_iter=1
        )
    for count, width in ((600, 1), (12, 20)):
        rows, exposes = Stream(2).scatter(count, width, 999), "A draw sees only part of the data."
        yield _from_seed(
            0, f"draw/{count}-by-{width}", "KM-DRAW", exposes, rows, 6, False, max_iter=1
        )
    for seed in range(4):
        exposes = "When every weight is 0, another row or another number of words is taken."
        rows = column(0, 5, 12, 5, 0, 12, 30, 30)
        id = f"draw/no-weights-{seed}"
        yield _from_seed(10 * seed, id, "KM-DRAW KM-EMPTY", exposes, rows, 5 + seed % 3, max_iter=1)
        exposes = "Repeated rows are drawn as one, or a row of weight 0 is taken."
        rows = column(3, 3, 3, 3, 3, 8, 8, 1, 3, 14, 8, 3)
        yield _from_seed(10 * seed, f"draw/repeats-{seed}", "KM-DRAW", exposes, rows, 4)
        exposes = "Of equally good draws, the earliest is not the one kept."
        yield _from_seed(
            seed, f"draw/equally-good-{seed}", "KM-DRAW KM-SEEDING", exposes, SQUARE, 4
        )


def _seeds() -> Iterator[Cases]:
    exposes = "The seed is cut to fewer bits, read as signed, or mixed in another way."
    seeds = {"0": 0, "1": 1, "2-31": 2**31, "2-32": 2**32 + 5, "largest": LARGEST_SEED}
    for name, seed in seeds.items():
        id = f"streams/seed-{name}"
        yield portable(id, "KM-STREAMS", exposes, ROWS, 5, n_init=2, max_iter=1, random_state=seed)


def _restarts() -> Iterator[Cases]:
    exposes = "A restart is skipped or added, or some result is of another run than the best."
    for runs in (2, 3, 5, 12):
        for seed in (0, 50, 100):
            id = f"restarts/best-of-{runs}-from-{seed}"
            yield _from_seed(seed, id, "KM-RESTARTS KM-STREAMS", exposes, ROWS, 6, n_init=runs)
    limits: dict[str, dict[str, float]] = {
        "cut-short": {"max_iter": 1},
        "some-cut-short": {"max_iter": 3},
        "loose": {"tol": 0.5},
    }
    for seed in (0, 50, 100):
        for name, options in limits.items():
            exposes = "Runs are compared before their final assignment, or one that ran out loses."
            id = f"restarts/{name}-from-{seed}"
            yield _from_seed(
                seed, id, "KM-RESTARTS KM-LIMIT", exposes, ROWS, 5, n_init=6, **options
            )
        exposes = "Of runs with equal inertia, the earliest is not the one kept."
        yield _from_seed(
            seed, f"restarts/tie-from-{seed}", "KM-RESTARTS", exposes, SQUARE, 3, n_init=5
        )
        rows = [
            [x / 10, y / 10] for x, y in Stream(3).blobs([[0, 0], [70, 0], [0, 70]], [7] * 3, 9)
        ]
        id = f"restarts/same-centres-from-{seed}"
        yield _from_seed(seed, id, "KM-RESTARTS", exposes, rows, 3, n_init=6)
        exposes = "The comparison of runs has an epsilon, or too little precision."
        rows = column(0, 1, 10, 11 + 1e-7, 20, 21 - 1e-7)
        yield _from_seed(
            seed,
            f"restarts/barely-from-{seed}",
            "KM-RESTARTS",
            exposes,
            rows,
            4,
            n_init=8,
            profiles=NOT_SKLEARN,
        )


def _global_seed() -> Iterator[Cases]:
    def case(name: str, exposes: str, **options: Any) -> Cases:
        return portable(f"global-seed/{name}", "KM-GLOBAL-SEED", exposes, ROWS, 5, **options)

    exposes = "The fit's seed is not the next word of the global generator."
    yield case("restarts", exposes, global_seed=7, n_init=3)
    yield case("largest", exposes, global_seed=LARGEST_SEED)
    yield case("second-fit", exposes, global_seed=7, n_init=2, fit_first=EIGHT)
    yield case("after-a-refusal", "A refused fit takes a word.", global_seed=7, fit_first=EIGHT[:2])
    yield case(
        "own-seed-wins", "The global seed wins over the model's.", global_seed=7, random_state=0
    )
