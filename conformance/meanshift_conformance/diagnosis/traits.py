"""What a finding's cases share and few passing cases have, such as k = 1 or over 4,096 rows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from meanshift_reference.arrays import Points

from ..formats.cases import Json
from ..judging.sameness import numbers
from ..running.runner import Trial

RARE = 0.25  # the greatest share of the passing cases that a trait worth telling may have
LUCK = 0.002  # and the greatest chance that so many failures would all have it anyway
FEWEST = 3  # cases in each part of a finding that is split
UNTOLD = ("X", "n_clusters", "bandwidth")
OPTIONS = {
    "sample_weight": "weights",
    "init": "given centres",
    "predict": "rows to predict",
    "fit_first": "an earlier fit",
    "calls_before": "other calls before the fit",
    "calls_after": "other calls after the fit",
}
NAMED = ("dtype", "container", "kernel", "rule")
# Each quantity is told by its least value among the failures. One that is small is negated.
QUANTITIES = {
    "rows": lambda least: f"{least:,.0f} rows or more",
    "columns": lambda least: f"{least:,.0f} columns or more",
    "clusters": lambda least: f"k = {least:,.0f} or more",
    "spread": lambda least: f"values that lie {_rounded(least):g} or more apart",
    "nearness": lambda least: f"rows that all lie within {-_rounded(least):g} of each other",
    "offset": lambda least: f"rows at least {_rounded(least):g} times their spread from the origin",
}


@dataclass(frozen=True)
class Trait:
    """A case has it if its value for `name` is at least `least`."""

    name: str
    least: float = 1

    def __str__(self) -> str:
        return QUANTITIES[self.name](self.least) if self.name in QUANTITIES else self.name


class Traits:
    """Of the trials of one algorithm."""

    def __init__(self, trials: Sequence[Trial]) -> None:
        self.passes = [t for t in trials if t.result.verdict == "pass" and t.answers[0].output]
        self._values: dict[str, dict[str, float]] = {}

    def values(self, trial: Trial) -> dict[str, float]:
        if trial.case.id not in self._values:
            self._values[trial.case.id] = values_of(trial)
        return self._values[trial.case.id]

    def has(self, trial: Trial, trait: Trait) -> bool:
        return self.values(trial).get(trait.name, -math.inf) >= trait.least

    def shared(self, failures: Sequence[Trial]) -> list[Trait]:
        """The rarest first."""
        each = [self.values(trial) for trial in failures]
        common = [name for name in each[0] if all(name in values for values in each)]
        traits = (Trait(name, min(values[name] for values in each)) for name in common)
        shares = {trait: self._share(trait, failures[0]) for trait in traits}
        rare = (t for t in shares if shares[t] <= RARE and shares[t] ** len(failures) <= LUCK)
        return sorted(rare, key=shares.__getitem__)

    def _share(self, trait: Trait, failure: Trial) -> float:
        """A threshold is fitted to the failures, so it counts for less than a plain trait."""
        alike = [t for t in self.passes if t.case.operation == failure.case.operation]
        share = (sum(self.has(trial, trait) for trial in alike) + 1) / (len(alike) + 2)
        return 2 * share if trait.name in QUANTITIES else share

    def split(self, failures: list[Trial]) -> list[list[Trial]]:
        """In two, if they share nothing, but each part has a trait of its own."""
        if len(failures) < 2 * FEWEST or self.shared(failures):
            return [failures]
        names = dict.fromkeys(name for trial in failures for name in self.values(trial))
        for trait in (Trait(name) for name in names if name not in QUANTITIES):
            some = [trial for trial in failures if self.has(trial, trait)]
            rest = [trial for trial in failures if not self.has(trial, trait)]
            if min(len(some), len(rest)) >= FEWEST and self.shared(some) and self.shared(rest):
                return [some, rest]
        return [failures]


@np.errstate(all="ignore")
def values_of(trial: Trial) -> dict[str, float]:
    given = trial.result.input or trial.case.input
    values = dict.fromkeys(_options(given), 1.0)
    rows = numbers(given.get("X"))
    if rows is None or rows.ndim != 2 or not rows.size or not np.isfinite(rows).all():
        return values
    # An essential has many answers, and the first need not be the one that went wrong.
    output = None if trial.case.is_essential and trial.result.broken else trial.answers[0].output
    values |= dict.fromkeys(_shapes(rows, given.get("n_clusters"), given, output or {}), 1.0)
    values |= {"rows": len(rows), "columns": rows.shape[1]}
    if isinstance(clusters := given.get("n_clusters"), int):
        values["clusters"] = clusters
    others = (numbers(given.get(name)) for name in ("predict", "init", "seeds"))
    tables = [rows, *(t for t in others if t is not None and t.shape[1:] == rows.shape[1:])]
    if 0 < (spread := float(np.ptp(np.vstack(tables) / 2, axis=0).max())) < 1e300:
        values |= {"spread": 2 * spread, "nearness": -2 * spread * math.sqrt(rows.shape[1])}
        values["offset"] = min(float(np.abs(rows).max(axis=1).min()) / (2 * spread), 1e300)
    return values


def _options(given: Json) -> Iterator[str]:
    for name in (name for name in given if name not in UNTOLD):
        yield OPTIONS.get(name, f"the option {name}")
        if name in NAMED:
            yield f"{name} = {given[name]}"
    if isinstance(given.get("bandwidth"), list):
        yield "a bandwidth for each column"


def _shapes(rows: Points, clusters: object, given: Json, output: Json) -> Iterator[str]:
    distinct = np.unique(rows, axis=0)
    ordered = np.sort(rows, axis=0)
    shapes = {
        "one row": len(rows) == 1,
        "k = 1": clusters == 1,
        "as many clusters as rows": clusters == len(rows),
        "rows that are all equal": len(distinct) == 1 < len(rows),
        "repeated rows": len(distinct) < len(rows),
        "a constant column": len(distinct) > 1 and (ordered[0] == ordered[-1]).any(),
        "values one float apart": (np.nextafter(ordered[:-1], np.inf) == ordered[1:]).any(),
    }
    if isinstance(clusters, int):
        shapes["fewer distinct rows than clusters"] = len(distinct) < clusters
        is_empty = len(distinct) < clusters or _leaves_one_empty(rows, clusters, given, output)
        shapes["a cluster that is left with no rows"] = is_empty
    return (name for name, holds in shapes.items() if holds)


def _leaves_one_empty(rows: Points, clusters: int, given: Json, output: Json) -> bool:
    """At the start, or in the answer."""
    start, labels = numbers(given.get("init")), numbers(output.get("labels"))
    if start is not None and start.shape == (clusters, rows.shape[1]):
        squares = np.stack([np.square(rows - center).sum(axis=1) for center in start])
        if len(np.unique(squares.argmin(axis=0))) < clusters:
            return True
    return labels is not None and len(np.unique(labels)) < clusters


def _rounded(value: float) -> float:
    """Down, to two digits, so that what is said of the least is true."""
    if abs(value) < 1e-300:
        return value
    unit = 10.0 ** (math.floor(math.log10(abs(value))) - 1)
    return math.floor(value / unit + 1e-9) * unit
