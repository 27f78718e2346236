"""What the probes share: asking, keeping what was read, and the simplest number that fits."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
import numpy as np

from meanshift_reference.choices.kernel import KernelChoices
from meanshift_reference.choices.profile import Profile
from meanshift_reference.choices.record import steps

from ....formats.cases import Json
from ....judging.comparing import LABELS, check_shapes
from ....judging.operations import MalformedAnswerError, Question
from ....registry.record import Questioner
from ..exact.numbers import Array
from ..judge.fit import KernelFit
from ..messages import KernelFitInput, KernelFitOutput

FIT = KernelFit()
LONG_CLIMB = 50  # moves: an answer with so many may depend on the limit


class Unreadable(Exception):
    """The backend gave no answer, or one that fits no option."""


@dataclass(frozen=True)
class Seen:
    """An answer. `centers` are the first column's values, in bandwidths."""

    given: KernelFitInput
    output: KernelFitOutput
    centers: Array

    def nearest(self, place: float) -> float:
        return float(self.centers[np.abs(self.centers - place).argmin()])


@dataclass
class Survey:
    backend: Questioner
    found: dict[str, Any] = field(default_factory=dict)
    merged: list[list[float]] = field(default_factory=list)  # rows whose two tops were merged
    labels_fit: bool = False  # some option of `labels`, if not only one
    _seen: dict[bytes, Seen] = field(default_factory=dict)

    @property
    def choices(self) -> KernelChoices:
        return KernelChoices(**self.found)

    @property
    def sigma(self) -> float:
        return 1 / self.choices.sigmas

    @property
    def u(self) -> float:
        return float(np.finfo(self.backend.precision_of(FIT.name)).eps) / 2

    def offers(self, option: str) -> bool:
        return self.backend.offers(FIT.name, option) and self.found.get(f"takes_{option}", True)

    def note(self, **read: Any) -> None:
        if not all(steps(KernelChoices)[name].allows(value) for name, value in read.items()):
            raise Unreadable
        self.found |= read

    def ask(self, rows: Sequence[Any], h: float = 1, **options: Any) -> Seen:
        """`rows` are in bandwidths: numbers for one column, or else lists."""
        table = np.array(rows, float).reshape(len(rows), -1) * h
        given: Json = {"X": table.tolist(), "bandwidth": h} | options
        key = msgspec.json.encode(given)
        if key not in self._seen:
            try:
                output = FIT.read_output(self.backend.ask(FIT.name, **given) or {})
                check_shapes(FIT.read_input(given), output)
            except MalformedAnswerError:
                raise Unreadable from None
            if not output.centers or not np.isfinite(output.centers).all():
                raise Unreadable
            self._seen[key] = Seen(
                FIT.read_input(given), output, np.array(output.centers)[:, 0] / h
            )
        return self._seen[key]

    def pick(self, name: str, answers: Sequence[Seen]) -> bool:
        """Note the option that the answers fit, unless they fit the standard one and another.

        Returns whether they fit any.
        """
        step = steps(KernelChoices)[name]
        fitting = [one for one in step.options if self._fit({name: one}, answers)]
        if len(fitting) == 1 or (fitting and step.standard not in fitting):
            self.found[name] = fitting[0]
        else:
            self.found.pop(name, None)
        return bool(fitting)

    def _fit(self, values: Json, answers: Iterable[Seen]) -> bool:
        """By the judge, on only those outputs that the steps read so far decide."""
        profile = Profile(kernel=replace(self.choices, numbering="any", **values))
        precision, passed = self.backend.precision_of(FIT.name), False
        for seen in answers:
            if "max_iter" not in self.found and (seen.output.n_iter or 0) >= LONG_CLIMB:
                continue
            n_iter = seen.output.n_iter if "tolerance" in self.found else None
            output = msgspec.structs.replace(
                seen.output, n_iter=n_iter, end_points=None, counts=None
            )
            question = Question(seen.given, [FIT.main_clause], profile, precision)
            verdicts = {
                one.verdict
                for one in FIT.judge_within_rounding(question, output)
                if one.area != LABELS or self.labels_fit or "labels" in values
            }
            if "fail" in verdicts:
                return False
            passed = passed or "inconclusive" not in verdicts
        return passed


def edge(
    holds: Callable[[float], bool], low: float, high: float, width: float
) -> tuple[float, float]:
    """Narrow down where something that holds at `low` stops holding."""
    while high - low > width:
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low, high


def simplest(low: float, high: float, *preferred: float) -> float:
    """In the range: a preferred number, a power of ten, or one with the fewest digits."""
    if not 0 < low <= high < math.inf:
        raise Unreadable
    middle = math.sqrt(low * high)
    rounded = [float(f"{middle:.{digits}g}") for digits in range(1, 18)]
    ten, root_two = 10.0 ** round(math.log10(middle)), 2 ** (round(2 * math.log2(middle)) / 2)
    candidates = [*preferred, ten, rounded[0], root_two, *rounded]
    return next((float(one) for one in candidates if low <= one <= high), middle)
