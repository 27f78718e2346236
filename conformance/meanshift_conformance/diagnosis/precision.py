"""Tell a library that computes or prints in float32, and has not said so."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..judging.sameness import numbers
from ..registry.essentials import NEEDS
from ..running.runner import Runner, Trial
from .choices import Interview
from .limits import claim_of
from .rejudging import rejudged

FLOAT32 = (
    "It is right only to the digits of float32. If it computes in that, declare so or add"
    " --precision float32; if not, print all 17 digits."
)
FLOAT32_DIGITS = 9
ROUND_DIGITS = 5
UNROUND = (1 / 3, 2**0.5 / 7, 100 / 3, 2**0.5 * 100)


def cured_by_float32(trials: Sequence[Trial], runner: Runner) -> list[str]:
    """The failures that pass in float32, if the library is seen to keep no more digits."""
    wrong = [t for t in trials if t.result.verdict == "fail" and t.precision == "float64"]
    ordinary = [t for t in wrong if claim_of(t) is None and not t.case.is_essential]
    if not (ordinary and _loses_digits(ordinary[0].case.operation, trials, runner)):
        return []
    if not any(in_float32(trial).result.verdict == "pass" for trial in ordinary):
        return []
    return [trial.case.id for trial in wrong if not in_float32(trial).result.is_failure]


def in_float32(trial: Trial) -> Trial:
    if trial.result.verdict == "fail":
        return rejudged(trial, trial.profile, "float32")
    return replace(trial, precision="float32")


def _loses_digits(operation: str, trials: Sequence[Trial], runner: Runner) -> bool:
    """The centre of a pile of equal rows is that row, whatever a library chose."""
    if operation not in NEEDS:
        return _has_float32_digits(trials)
    rows = np.reshape(UNROUND, (2, 2))
    given = {"X": rows.repeat(8, axis=0).tolist(), NEEDS[operation]: 2}
    centers = numbers((Interview(runner).ask(operation, **given) or {}).get("centers"))
    if centers is None or centers.shape != rows.shape:
        return _has_float32_digits(trials)
    with np.errstate(all="ignore"):
        errors = np.abs(np.sort(centers, axis=0) - rows) / rows.max(axis=0)
    return bool(1e-11 < errors.max() < 1e-6) or (
        _has_float32_digits(trials) and errors.max() > 1e-11
    )


def _has_float32_digits(trials: Sequence[Trial]) -> bool:
    """Whether no centre or bandwidth in the answers has more digits than a float32 prints."""
    values = [
        value
        for trial in trials
        if claim_of(trial) is None
        for name in ("centers", "bandwidth")[: 1 + (trial.case.operation != "mean_shift")]
        for value in _floats((trial.answers[0].output or {}).get(name))
    ]
    with np.errstate(over="ignore"):
        # Round numbers alone would show nothing.
        return any(float(f"{x:.{ROUND_DIGITS}g}") != x for x in values) and all(
            float(np.float32(x)) == x or float(f"{x:.{FLOAT32_DIGITS}g}") == x for x in values
        )


def _floats(value: Any) -> Iterator[float]:
    if isinstance(value, list):
        for item in value:
            yield from _floats(item)
    elif isinstance(value, float):
        yield value
