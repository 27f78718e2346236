"""The choices of kernel mean shift. Lengths are in bandwidths."""

import math
from dataclasses import dataclass
from typing import Literal

from .record import Choices, choice


@dataclass(frozen=True)
class KernelChoices(Choices):
    takes_biweight: bool = choice(True, "KS-PARAMS", "the biweight kernel is accepted")
    takes_adaptive: bool = choice(True, "KS-PARAMS", "adaptive bandwidths are accepted")
    takes_cutoff: bool = choice(True, "KS-PARAMS", "a cut-off is accepted")
    takes_bandwidth_per_column: bool = choice(
        True, "KS-BANDWIDTH", "a bandwidth for each column is accepted"
    )
    sigmas: float = choice(
        1.0, "KS-KERNEL", "the Gaussian's bandwidth, in sigmas", least=0.4, most=5
    )
    flat_support: float = choice(1.0, "KS-KERNEL", "the flat kernel's radius", least=1, most=4)
    flat_edge: Literal["closed", "open"] = choice("closed", "KS-WINDOW", "the flat kernel's edge")
    epanechnikov: Literal["flat", "parabolic"] = choice(
        "flat", "KS-KERNEL", "the weights of the kernel named epanechnikov"
    )
    gaussian_cutoff: float = choice(math.inf, "KS-WINDOW", "the Gaussian's own cut-off", least=1)
    seeds: Literal["rows", "grid"] = choice("rows", "KS-GRID", "the seeds")
    tolerance: float = choice(1e-3, "KS-STOP", "the default tolerance", positive=True, most=0.01)
    tolerance_unit: Literal["bandwidth", "data"] = choice(
        "bandwidth", "KS-STOP", "the tolerance's unit"
    )
    accuracy: float = choice(0.0, "KS-STOP", "the accuracy of its own stop test, if any", most=0.01)
    max_iter: int = choice(300, "KS-LIMIT", "the default limit on moves", least=1)
    centers: Literal["summit", "end_point"] = choice("summit", "KS-SUMMIT", "where a centre is")
    leaves_saddles: bool = choice(True, "KS-SADDLE", "a seed is moved off a saddle")
    merging: Literal["strongest", "first", "snap", "shortcut"] = choice(
        "strongest", "KS-MERGE", "how modes are merged"
    )
    merge_radius: float = choice(2.0**-7, "KS-MERGE", "the merge radius", positive=True, most=1)
    merges_ripples: bool = choice(True, "KS-MERGE", "a window with an edge widens the merge radius")
    joins_plateaus: bool = choice(True, "KS-PLATEAU", "a level top is one mode")
    numbering: Literal["rank", "found", "newest", "any"] = choice(
        "rank", "KS-RANK", "the order of the centres"
    )
    ties: Literal["first_seed", "any"] = choice(
        "first_seed", "KS-RANK", "which of two equally high tops ranks first"
    )
    labels: Literal["basin", "nearest", "nearest_seed"] = choice(
        "basin", "KS-BASIN", "what a row's label follows"
    )
    lone_row: Literal["cluster", "noise"] = choice(
        "cluster", "KS-BASIN", "a row that is alone in its window"
    )


PROFILES = {
    "standard": KernelChoices(),
    "accord": KernelChoices(
        takes_biweight=False,
        takes_adaptive=False,
        takes_cutoff=False,
        flat_support=3.0,
        gaussian_cutoff=3.0,
        seeds="grid",
        max_iter=100,
        centers="end_point",
        leaves_saddles=False,
        merging="snap",
        merge_radius=1.0,
        merges_ripples=False,
        joins_plateaus=False,
        numbering="newest",
        labels="nearest_seed",
    ),
}
