"""The choices of flat mean shift and its bandwidth estimate. docs/spec/choices.md has each."""

from dataclasses import dataclass
from typing import Literal

from .record import Choices, choice


@dataclass(frozen=True)
class FlatChoices(Choices):
    """An edge is closed if a distance of exactly the limit is within it."""

    keeps_float32: bool = choice(False, "MS-TYPES", "float32 data stays float32")
    zero_estimate: Literal["refused", "used"] = choice("refused", "MS-AUTO", "an estimate of 0")

    seeds: Literal["rows", "bins"] = choice("rows", "MS-SEEDS", "the default seeds")
    lone_row: Literal["cluster", "noise"] = choice("cluster", "MS-SEEDS", "a lone row")
    lone_reach: Literal["bandwidth", "next_float32"] = choice(
        "bandwidth", "MS-SEEDS", "how far a lone row's neighbour is sought"
    )
    bin_seed: Literal["first_row", "grid_point", "corner"] = choice(
        "first_row", "MS-BINS", "a cell's seed"
    )

    window_edge: Literal["closed", "open"] = choice("closed", "MS-WINDOW", "the window's edge")
    joins_early: bool = choice(False, "MS-MOVE", "a climb that nears a known mode joins it")
    stopping: Literal["each", "together"] = choice("each", "MS-STOP", "how the seeds stop")
    stop_edge: Literal["closed", "open"] = choice("open", "MS-STOP", "the tolerance's edge")
    makes_last_move: bool = choice(True, "MS-STOP", "the move that stops a seed is made")
    tolerance: float = choice(1e-3, "MS-TOL", "the default tolerance", most=0.01, positive=True)
    tolerance_unit: Literal["bandwidth", "absolute"] = choice(
        "bandwidth", "MS-TOL", "the default tolerance's unit"
    )
    max_iter: int = choice(300, "MS-LIMIT", "the default limit on moves", least=20)
    extra_move: bool = choice(False, "MS-LIMIT", "one move beyond the limit is allowed")
    at_limit: Literal["counts", "dropped"] = choice("counts", "MS-LIMIT", "a seed at the limit")
    counts_last_move: bool = choice(True, "MS-ITERATIONS", "n_iter counts the last move")

    equal_modes: Literal["highest", "last"] = choice(
        "highest", "MS-EQUAL-MODES", "the intensity of equal modes"
    )
    merge_keeps: Literal["strongest", "first"] = choice(
        "strongest", "MS-RANK", "the mode that merging keeps"
    )
    rank_ties: Literal["coordinates", "seeds"] = choice(
        "coordinates", "MS-RANK", "what ranks equally strong modes"
    )
    numbering: Literal["rank", "any"] = choice("rank", "MS-RANK", "the numbering of the centres")
    merge_radius: float = choice(
        1.0, "MS-SUPPRESS", "the merge radius, in bandwidths", most=1, positive=True
    )
    merge_edge: Literal["closed", "open"] = choice(
        "closed", "MS-SUPPRESS", "the merge radius's edge"
    )

    labels: Literal["nearest", "climb"] = choice(
        "nearest", "MS-LABEL", "what a row's label follows"
    )
    label_ties: Literal["lowest", "any"] = choice("lowest", "MS-LABEL", "the label on a tie")
    predicts_noise: bool = choice(True, "MS-PREDICT", "predict can give -1")

    quantile: float = choice(0.3, "BW-K", "the default quantile", most=0.99, positive=True)
    quantile_ends: bool = choice(False, "BW-PARAMS", "a quantile of 0 or 1 is allowed")
    counts_itself: bool = choice(True, "BW-ESTIMATE", "a row is its own first neighbour")

    @property
    def stops_together(self) -> bool:
        """Seeds that climb in turn, or may be dropped, have each their own end."""
        return self.stopping == "together" and not self.joins_early and self.at_limit == "counts"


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
