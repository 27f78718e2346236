"""The inputs and outputs of `mean_shift` and `estimate_bandwidth`."""

from typing import Literal

from ...formats.messages import DataInput, FitInput, FitOutput, Message, Rows

ESTIMATES = "bandwidth estimates"
PARAMETERS = ("bandwidth", "max_iter", "tol", "bin_seeding", "min_bin_freq", "cluster_all", "seeds")


class MeanShiftInput(FitInput, frozen=True, kw_only=True):
    bandwidth: float | None = None
    max_iter: int | None = None
    tol: float | None = None
    bin_seeding: bool | None = None
    min_bin_freq: int = 1
    cluster_all: bool = True
    seeds: Rows | None = None

    def from_rows(self, default: Literal["rows", "bins"]) -> bool:
        """MS-SEEDS: whether each row is its own seed, under a profile with these default seeds."""
        binned = default == "bins" if self.bin_seeding is None else self.bin_seeding
        return self.seeds is None and not binned


class MeanShiftOutput(FitOutput, frozen=True, kw_only=True):
    counts: list[int] | None = None
    bandwidth: float | None = None


class EstimateInput(DataInput, frozen=True, kw_only=True):
    """`stream` is sent only to a backend that claims the portable stream."""

    quantile: float | None = None
    n_samples: int | None = None
    random_state: int | None = None
    stream: Literal["splitmix64"] | None = None


class EstimateOutput(Message, frozen=True, kw_only=True):
    bandwidth: float
    input_unchanged: bool | None = None
