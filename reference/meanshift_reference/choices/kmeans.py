"""The choices of k-means. docs/spec/choices.md says what each option does."""

from dataclasses import dataclass
from typing import Literal

from .record import Choices, choice

NO_LIMIT = 2**31 - 1


@dataclass(frozen=True)
class KMeansChoices(Choices):
    keeps_float32: bool = choice(False, "KM-TYPES", "float32 data is computed in float32")
    rows_per_center: int = choice(0, "KM-INPUT", "most rows used for each centre (0: all)")
    copies_k_rows: bool = choice(False, "KM-INIT", "exactly k rows are copied as the start")
    seeding: Literal["k-means++", "greedy", "uniform", "uniform-with-repeats", "own"] = choice(
        "k-means++", "KM-SEEDING", "seeding"
    )
    greedy_draws: int = choice(0, "KM-SEEDING", "draws of greedy seeding (0: 2 + ln k)", most=1000)
    tie: Literal["lowest", "highest"] = choice("lowest", "KM-ASSIGN", "centre that wins a tie")
    counts_old_center: bool = choice(False, "KM-UPDATE", "the old centre counts as one more row")
    empty: Literal[
        "farthest",
        "same-farthest",
        "farthest-leaves",
        "from-largest",
        "from-widest",
        "stays",
        "split",
        "own",
    ] = choice("farthest", "KM-EMPTY", "an empty cluster")
    shift: Literal["summed", "largest"] = choice("summed", "KM-STOP", "squared moves in the shift")
    stops_on_labels: bool = choice(False, "KM-STOP", "unchanged labels stop a run")
    tolerance: Literal["relative", "squared-distance", "distance", "none"] = choice(
        "relative", "KM-TOL", "the tolerance"
    )
    default_tol: float = choice(1e-4, "KM-TOL", "the default tol", most=1e9)
    allows_zero_tol: bool = choice(False, "KM-PARAMS", "a tol of 0 is accepted")
    default_max_iter: int = choice(300, "KM-LIMIT", "the default max_iter", least=1, most=NO_LIMIT)
    limit_counts_start: bool = choice(False, "KM-LIMIT", "the start counts toward max_iter")
    last_update: Literal["kept", "discarded"] = choice(
        "kept", "KM-FINISH", "the update that stops a run"
    )
    labels: Literal["final", "last-pass"] = choice("final", "KM-FINISH", "the labels")
    inertia: Literal["final", "last-pass"] = choice("final", "KM-INERTIA", "the inertia")
    counts_stopping_pass: bool = choice(True, "KM-ITERATIONS", "n_iter counts the pass that stops")
    sample_weight: Literal["repeats", "sums-only"] = choice(
        "repeats", "KM-WEIGHTS", "sample weights"
    )


PROFILES = {
    "standard": KMeansChoices(),
    "rustyml": KMeansChoices(empty="same-farthest", last_update="discarded"),
    "sklearn": KMeansChoices(
        keeps_float32=True,
        seeding="greedy",
        empty="farthest-leaves",
        stops_on_labels=True,
        allows_zero_tol=True,
        sample_weight="sums-only",
    ),
}
