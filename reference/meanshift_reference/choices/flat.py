"""The choices of flat mean shift and its bandwidth estimate. docs/spec/flat.md explains each."""

from dataclasses import dataclass
from typing import Literal

from .record import Choices, choice


@dataclass(frozen=True)
class FlatChoices(Choices):
    """An edge is closed if a distance of exactly the limit is within it."""

    keeps_float32: bool = choice(False, "MS-TYPES", "float32 data stays float32")
    zero_estimate: Literal["refused", "used"] = choice("refused", "MS-AUTO", "An estimate of 0 is")

    seeds: Literal["rows", "bins"] = choice("rows", "MS-SEEDS", "With no option, the seeds are")
    lone_row: Literal["cluster", "noise"] = choice("cluster", "MS-SEEDS", "A lone row is")
    bin_seed: Literal["first_row", "grid_point", "corner"] = choice(
        "first_row", "MS-BINS", "A cell's seed is its"
    )

    window_edge: Literal["closed", "open"] = choice("closed", "MS-WINDOW", "The window's edge is")
    joins_early: bool = choice(False, "MS-MOVE", "A climb that nears a known mode joins it")
    stop_edge: Literal["closed", "open"] = choice("open", "MS-STOP", "The tolerance's edge is")
    makes_last_move: bool = choice(True, "MS-STOP", "The move that stops a seed is made")
    tolerance: float = choice(1e-3, "MS-TOL", "The default tolerance", most=0.01, positive=True)
    tolerance_unit: Literal["bandwidth", "absolute"] = choice(
        "bandwidth", "MS-TOL", "The default tolerance's unit"
    )
    max_iter: int = choice(300, "MS-LIMIT", "The default limit on moves", least=20)
    extra_move: bool = choice(False, "MS-LIMIT", "One move beyond the limit is allowed")
    at_limit: Literal["counts", "dropped"] = choice("counts", "MS-LIMIT", "A seed at the limit")
    counts_last_move: bool = choice(True, "MS-ITERATIONS", "n_iter counts the last move")

    equal_modes: Literal["highest", "last"] = choice(
        "highest", "MS-EQUAL-MODES", "The intensity of equal modes is the"
    )
    merge_keeps: Literal["strongest", "first"] = choice("strongest", "MS-RANK", "Merging keeps the")
    rank_ties: Literal["coordinates", "seeds"] = choice(
        "coordinates", "MS-RANK", "Equally strong modes are ranked by"
    )
    numbering: Literal["rank", "any"] = choice("rank", "MS-RANK", "The numbering of the centres")
    merge_radius: float = choice(
        1.0, "MS-SUPPRESS", "The merge radius, in bandwidths", most=1, positive=True
    )
    merge_edge: Literal["closed", "open"] = choice(
        "closed", "MS-SUPPRESS", "The merge radius's edge is"
    )

    labels: Literal["nearest", "climb"] = choice("nearest", "MS-LABEL", "A row's label goes by")
    label_ties: Literal["lowest", "any"] = choice(
        "lowest", "MS-LABEL", "Of equally near centres, a row takes"
    )
    predicts_noise: bool = choice(True, "MS-PREDICT", "predict can give -1")

    quantile: float = choice(0.3, "BW-K", "The default quantile", most=0.99, positive=True)
    quantile_ends: bool = choice(False, "BW-PARAMS", "A quantile of 0 or 1 is allowed")
    counts_itself: bool = choice(True, "BW-ESTIMATE", "A row is its own first neighbour")


PROFILES = {
    "standard": FlatChoices(),
    "rustyml": FlatChoices(tolerance_unit="absolute"),
    "sklearn": FlatChoices(
        keeps_float32=True,
        zero_estimate="used",
        bin_seed="grid_point",
        stop_edge="closed",
        extra_move=True,
        counts_last_move=False,
        equal_modes="last",
        predicts_noise=False,
        quantile_ends=True,
    ),
}
