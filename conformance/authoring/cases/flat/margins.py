"""Decisions with a narrow margin on either side. They expose epsilons and lost precision."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Case
from meanshift_conformance.formats.messages import Rows

from ...samples import column
from .shorthand import NOT_SKLEARN, estimate, fit

# An epsilon or a loss of precision shows at every margin narrower than itself. The wider margins
# are for float32 implementations, and say how large the fault is.
DIGITS = (2, 3, 5, 7, 9, 12)


def cases() -> Iterator[Case]:
    for digits in DIGITS:
        for side, sign in (("inside", -1), ("outside", 1)):
            yield from _at_a_threshold(f"{side}-by-1e-{digits}", 1 + sign * _tenth_power(digits))
        yield from _both_sides(f"by-1e-{digits}", _tenth_power(digits))
    yield from _default_tolerance()
    yield from _close_modes()
    yield from _close_seeds()


def _tenth_power(digits: int) -> float:
    return float(f"1e-{digits}")


def _at_a_threshold(name: str, ratio: float) -> Iterator[Case]:
    """A length that is `ratio` times its threshold."""
    fault = "has an epsilon, or too little precision."
    yield fit(
        f"window/{name}",
        "MS-WINDOW",
        f"The window test {fault}",
        [[0, 0], [0.42 * ratio, 0.56 * ratio]],
        0.7,
    )
    x = 0.7 * ratio
    crossed: Rows = [[0, 0.2, 0], [0, -0.2, 0], [x, 0, 0.2], [x, 0, -0.2]]
    yield fit(f"suppress/{name}", "MS-SUPPRESS", f"The suppression test {fault}", crossed, 0.7)
    yield fit(
        f"stop/{name}",
        "MS-STOP",
        f"The stop test {fault}",
        column(0, 1.4 * ratio, 2.1, 2.2),
        1.7,
        seeds=[[0]],
        tol=0.7,
    )
    # The far row stays outside the window of the mode, or is inside it and balanced by another.
    rows = column(0, x) if ratio > 1 else column(-x, 0, x)
    yield fit(
        f"noise/{name}",
        "MS-NOISE",
        f"The noise test {fault}",
        rows,
        0.7,
        seeds=[[0]],
        cluster_all=False,
    )


def _both_sides(name: str, margin: float) -> Iterator[Case]:
    fault = "has an epsilon, or too little precision."
    low, high = 1 - margin, 1 + margin
    yield fit(
        f"label/nearer-{name}",
        "MS-LABEL",
        f"The search for the nearest centre {fault}",
        column(0, low, high, 2),
        0.7,
        seeds=column(0, 2),
    )
    yield fit(
        f"predict/nearer-{name}",
        "MS-PREDICT MS-LABEL",
        f"The search for the nearest centre {fault}",
        column(0, 2),
        0.7,
        predict=column(low, high),
    )
    yield fit(
        f"predict/noise-{name}",
        "MS-PREDICT MS-NOISE",
        f"The noise test {fault}",
        column(0),
        0.7,
        cluster_all=False,
        predict=column(0.7 * low, 0.7 * high),
    )
    yield fit(
        f"rank/higher-{name}",
        "MS-RANK",
        f"The comparison of coordinates {fault}",
        [[1, 2], [high, 0], [low, 4]],
        0.7,
    )
    # Each pair is a cell of two rows only if the row near the edge falls on its proper side.
    for kind, edge, profiles in (("edge", 0, NOT_SKLEARN), ("half", 0.5, ("sklearn",))):
        cells = (0, 3.6 + edge, (4 + edge) * low, (8 + edge) * high, 8.4 + edge)
        yield fit(
            f"bins/{kind}-{name}",
            "MS-BINS MS-BIN-FREQ",
            f"The cell index {fault}",
            column(*(0.7 * cell for cell in cells)),
            0.7,
            bin_seeding=True,
            min_bin_freq=2,
            profiles=profiles,
        )
    for side, ratio in (("below", low), ("above", high)):
        yield estimate(
            f"estimate/k-{side}-{name}",
            "BW-K",
            f"The product for k {fault}",
            column(0, 1, 3, 7, 15),
            quantile=0.6 * ratio,
        )


def _default_tolerance() -> Iterator[Case]:
    """The first move is just short of the default tolerance, or just past it."""
    exposes = "The default tolerance has another value, or another unit."
    for h in (0.004, 1, 3000):
        for side, ratio in (("short", 0.999), ("long", 1.001)):
            step = 1e-3 * h * ratio
            yield fit(
                f"tol/default-{side}-at-{h}", "MS-TOL", exposes, _lured(step, h), h, seeds=[[0]]
            )
            yield fit(
                f"tol/default-{side}-at-{h}-from-rows",
                "MS-TOL MS-ITERATIONS",
                exposes,
                [[0, 0], [1.2 * step, 1.6 * step]],
                h,
            )
            if h != 1:
                step = 1e-3 * ratio
                yield fit(
                    f"tol/absolute-{side}-at-{h}",
                    "MS-TOL",
                    exposes,
                    _lured(step, h),
                    h,
                    seeds=[[0]],
                )
                yield fit(
                    f"tol/absolute-{side}-at-{h}-from-rows",
                    "MS-TOL MS-ITERATIONS",
                    exposes,
                    column(0, 2 * step),
                    h,
                )
    for side, ratio in (("short", 1 - 1e-8), ("long", 1 + 1e-8)):
        yield fit(
            f"tol/default-barely-{side}", "MS-TOL", exposes, _lured(1e-3 * ratio, 1), 1, seeds=[[0]]
        )
    # With k = 2 the estimate is 30 and a little, from the one row without a partner.
    for side, step in (("short", 0.03), ("long", 0.0301)):
        rows = column(0, 2 * step, 200, 200, 400, 400, 610)
        yield fit(f"tol/default-{side}-at-the-estimate", "MS-TOL MS-AUTO", exposes, rows)


def _lured(step: float, h: float) -> Rows:
    """From 0 the first move has length `step`. Only a second move takes in the last row."""
    return column(0, 2 * step, h + step / 2)


def _close_modes() -> Iterator[Case]:
    for digits in (3, 6, 9, 12):
        gap = _tenth_power(digits)
        rows = column(0.1 - gap, 0.1 + gap)
        # Each seed sees one of the two rows, and stops there.
        for order, seeds in (("first", column(0.8, -0.6)), ("last", column(-0.6, 0.8))):
            exposes = "Modes that agree to some decimals are merged."
            yield fit(
                f"equal-modes/apart-by-1e-{digits}-higher-{order}",
                "MS-EQUAL-MODES MS-RANK",
                exposes,
                rows,
                0.7,
                seeds=seeds,
                tol=5,
            )


def _close_seeds() -> Iterator[Case]:
    """Two rows all but coincide, yet only one of them sees a third and so finds the better mode."""
    for digits in (3, 6, 9, 12):
        gap = _tenth_power(digits)
        rest = column(0.71 + 0.75 * gap, *[1.35] * 5)
        for order, twins in (
            ("first", column(0.01 + gap, 0.01)),
            ("last", column(0.01, 0.01 + gap)),
        ):
            exposes = "Seeds that agree to some decimals share one climb."
            yield fit(
                f"seeds/apart-by-1e-{digits}-better-{order}",
                "MS-SEEDS MS-MOVE",
                exposes,
                twins + rest,
                0.7,
            )
