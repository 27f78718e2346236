"""The bandwidth estimate, alone and inside a fit."""

from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import Stream, column
from .shorthand import estimate, fit

DOUBLING = column(0, 1, 3, 7, 15)


def cases() -> Iterator[Case]:
    yield from _which_neighbor()
    yield from _values()
    yield from _samples()
    yield from _inside_a_fit()
    yield from _on_many_rows()


def _squares(count: int) -> Rows:
    return column(*(i * i for i in range(count)))


def _which_neighbor() -> Iterator[Case]:
    for quantile in (0.1, 0.2, 0.39, 0.5, 0.7, 0.75, 0.99):
        yield estimate(
            f"estimate/k-at-{quantile}",
            "BW-K",
            "k is rounded, raised, or taken from another count of rows.",
            DOUBLING,
            quantile=quantile,
        )
    for count in (2, 6, 7, 9, 13, 100):
        yield estimate(
            f"estimate/default-on-{count}-rows",
            "BW-K BW-PARAMS",
            "The default quantile is not 0.3, or k is rounded.",
            _squares(count),
        )
    for count, quantile in ((100, 0.29), (100, 0.57), (50, 0.58)):
        yield estimate(
            f"estimate/product-{count}-by-{quantile}",
            "BW-K",
            "A product just below an integer is nudged up.",
            _squares(count),
            quantile=quantile,
        )
    for count, quantile in ((10, 0.7), (20, 0.35), (5, 0.6)):
        yield estimate(
            f"estimate/product-{count}-by-{quantile}",
            "BW-K",
            "The product is exact or in another precision.",
            _squares(count),
            quantile=quantile,
        )


def _values() -> Iterator[Case]:
    def valued(name: str, exposes: str, X: Rows, quantile: float) -> Case:
        return estimate(f"estimate/{name}", "BW-ESTIMATE", exposes, X, quantile=quantile)

    yield valued(
        "euclidean",
        "The distance is squared, or in another metric.",
        [[0, 0], [3, 4], [9, 1], [2, 11]],
        0.5,
    )
    yield valued(
        "mean-not-median",
        "The distances are summarised by a median, a maximum or a root mean square.",
        column(0, 1, 2, 3, 100),
        0.4,
    )
    yield valued("kth-not-the-first-k", "The k nearest distances are averaged.", DOUBLING, 0.8)
    yield valued(
        "repeats-are-neighbours",
        "Repeated rows, or distances of 0, are dropped.",
        column(0, 0, 0, 5, 5, 12),
        0.5,
    )
    yield valued(
        "equal-distances-count-each", "Equal distances count once.", column(-2, 0, 2, 4, 9), 0.6
    )
    yield valued("all-equal", "An estimate of 0 is refused or replaced.", [[2, 5]] * 8, 0.5)
    yield valued(
        "zero-in-decimals",
        "Equal rows are a rounding error apart.",
        [[0.1, 0.7, 1.3]] * 4 + [[2.3, 0.9, 5.1]] * 3,
        0.3,
    )
    yield valued(
        "lopsided-rows", "The mean is over distinct rows.", column(0, 0, 0, 0, 0, 0, 4, 9), 0.9
    )
    for count, quantile in ((263, 0.3), (1031, 0.01), (1103, 0.95), (2111, 0.3), (5003, 0.9)):
        rows = sorted(Stream(count).blobs([[0], [70]], (count - 101, 100), 12))
        yield valued(
            f"{count}-rows",
            "Past some size, rows are sampled, k is capped, or a block is lost.",
            [*rows, [900]],
            quantile,
        )
    yield estimate(
        "range/descending-tiny-rows-estimate",
        "MS-RANGE",
        "The guard against underflow looks only at rows in ascending order.",
        column(15e-170, 7e-170, 3e-170, 1e-170, 0),
        quantile=0.4,
    )
    yield valued(
        "517-rows-in-space",
        "A tree or a block search finds the wrong neighbour.",
        Stream(1).scatter(517, 3, 999),
        0.05,
    )


def _samples() -> Iterator[Case]:
    def sampled(name: str, exposes: str, X: Rows, **options: Any) -> Case:
        return estimate(f"estimate/sample-{name}", "BW-SAMPLE", exposes, X, **options)

    yield sampled(
        "of-every-row",
        "A sample of all rows is drawn with replacement.",
        _squares(12),
        n_samples=12,
        random_state=1,
    )
    yield sampled(
        "of-more-than-every-row",
        "k comes from `n_samples` before it is clamped.",
        _squares(12),
        n_samples=20,
        random_state=1,
    )
    yield sampled(
        "not-asked-for", "A seed alone makes the estimate random.", _squares(12), random_state=5
    )
    yield sampled(
        "of-one-row",
        "The other rows are still neighbours.",
        _squares(12),
        quantile=0.5,
        n_samples=1,
        random_state=1,
    )
    spread = column(0, 1, 4, 13, 40, 121, 364, 1093)
    yield sampled(
        "default-seed", "Without a seed, `n_samples` is ignored.", spread, quantile=0.7, n_samples=3
    )
    yield sampled(
        "of-three",
        "The sample is the first rows, ignores the seed, or has outside neighbours.",
        spread,
        quantile=0.7,
        n_samples=3,
        random_states=12,
    )
    yield sampled(
        "of-all-but-one",
        "The sample is drawn with replacement, or k counts all rows.",
        spread,
        quantile=0.5,
        n_samples=7,
        random_states=16,
    )
    yield sampled(
        "is-uniform",
        "Some subsets are drawn more often than others.",
        spread[:5],
        quantile=0.7,
        n_samples=3,
        random_states=600,
    )
    yield sampled(
        "reaches-late-rows",
        "The sample is drawn from the first rows only, as with a narrow index.",
        column(*[0] * 1024, *[1, 5] * 256),
        quantile=0.7,
        n_samples=3,
        random_states=16,  # no estimate has a chance above 1/3, so they all agree once in 10^7
    )
    plane: Rows = [[0, 5], [1, 90], [14, 2], [33, 40], [70, 11], [52, 77]]
    yield sampled(
        "keeps-rows-whole",
        "Columns are shuffled apart.",
        plane,
        quantile=0.5,
        n_samples=4,
        random_states=12,
    )
    for name, count, size, seed in (
        ("default-seed", 30, 10, None),
        ("all-but-one", 12, 11, 1),
        ("seed-past-32-bits", 30, 10, 2**32 + 5),
        ("largest-seed", 30, 10, 2**53 - 1),
        ("many-rows", 700, 300, 42),
    ):
        seeded: dict[str, Any] = {} if seed is None else {"random_state": seed}
        yield estimate(
            f"estimate/stream-{name}",
            "RNG-SUBSET RNG-STREAM RNG-DRAW BW-SAMPLE",
            "The rows drawn are not the portable stream's.",
            _squares(count),
            n_samples=size,
            stream="splitmix64",
            **seeded,
        )


def _inside_a_fit() -> Iterator[Case]:
    exposes = "The fit estimates h with another quantile, or scales it."
    yield fit(
        "auto/seven-rows",
        "MS-AUTO",
        "The fewest rows with an estimate above 0 are refused.",
        column(0, 1, 3, 7, 15, 31, 63),
    )
    yield fit(
        "auto/one-row-without-a-twin",
        "MS-AUTO",
        "The fit is refused because some distances are 0.",
        column(0, 0, 5, 5, 9, 9, 19),
    )
    yield fit(
        "auto/100-rows", "MS-AUTO", exposes, Stream(5).blobs([[0, 0], [900, 200]], (60, 40), 150)
    )
    yield fit(
        "auto/given-bandwidth-wins",
        "MS-AUTO",
        "The estimate is made, and refused, although h is given.",
        [[3, 1]] * 10,
        2,
    )


def _on_many_rows() -> Iterator[Case]:
    yield fit(
        "auto/2503-rows-moves-the-centres",
        "MS-AUTO",
        "Past some size, the fit estimates h from a sample.",
        sorted(Stream(6).scatter(2503, 1, 9999)),
        bin_seeding=True,
        max_iter=2,
    )
