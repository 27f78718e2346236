"""An answer in few numbers: small outputs as they are, and a sketch of each large one.

A sketch does not depend on the numbering, and rounding moves it no more than it moves the output.
"""

import math
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..formats.cases import Json, Precision
from ..judging.sameness import (
    LABELS,
    POINTS,
    Difference,
    Numbers,
    Rounding,
    differences,
    numbers,
    partition,
    summary_of,
)

MOST_NUMBERS = 32  # in an output that is kept whole
DIGITS = {"float64": 15, "float32": 7}  # fewer would lose more than rounding may


@dataclass(frozen=True)
class Sketcher:
    """Of the answers to one input. A part's name is its output's, a dot, and what it measures."""

    given: Json
    precision: Precision

    def parts(self, output: Json, like: Collection[str] | None = None) -> Json:
        """With `like`, the parts of those names, whatever the size of this answer."""
        found = {name: value for name, value in output.items() if value is not None}
        sizes = {name: _size(value) for name, value in found.items()}
        if like is None:
            large = {name for name in found if sizes[name] > MOST_NUMBERS}
            if "centers" in large:  # only a sketch then ties the labels to the centres
                large |= found.keys() & LABELS
        else:
            large = {output_of(part) for part in like if "." in part}
        parts = {name: value for name, value in found.items() if name not in large}
        with np.errstate(all="ignore"):
            for name in (name for name in found if name in large):
                parts |= dict(self._sketch(name, output))
        return parts

    def differences(self, parts: Json, output: Json) -> list[Difference]:
        """Between the parts of one answer and the whole of another. Each names its part."""
        theirs = self.parts(output, like=parts)
        # What is no longer a regular table has no sums.
        lost = (part for part in parts if part not in theirs and output.get(output_of(part)))
        found = [*self.apart(parts, theirs), *(Difference(part, "") for part in lost)]
        return [
            replace(one, summary=summary_of(output_of(one.output)), where="")
            if "." in one.output
            else one
            for one in found
        ]

    def apart(self, ours: Json, theirs: Json) -> list[Difference]:
        """Between the parts of two answers."""
        bounds: Json = {part: 0 for part in ours if part.endswith(".shape")}
        for part in (part for part in ours if part.endswith(".sums")):
            name, sums = output_of(part), np.array(ours[part], float)
            bound = self.rounding.bound(name, sums)
            if name in (*POINTS, *LABELS):
                own = self.rounding.of_size * np.abs(sums).max(initial=0)
                bound = max(own, self.rounding.lengths.max())
            # A mean of whole numbers is rounded too.
            bounds[part] = np.maximum(bound, self.rounding.of_size * np.abs(sums))
        return [*differences(self.given, ours, theirs, self.precision, bounds=bounds)]

    @cached_property
    def rounding(self) -> Rounding:
        return Rounding.of(self.given, self.precision)

    def short(self, value: Any) -> Any:
        """With only the digits that mean something."""
        if isinstance(value, dict):
            return {key: self.short(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.short(item) for item in value]
        if not isinstance(value, float):
            return value
        rounded = float(f"{value:.{DIGITS[self.precision]}g}")
        return int(rounded) if rounded.is_integer() and abs(rounded) < 1e15 else rounded

    def _sketch(self, name: str, output: Json) -> Iterator[tuple[str, Any]]:
        values = numbers(output[name])
        yield f"{name}.shape", [] if values is None else list(values.shape)
        if values is None or not values.size:
            return
        if name in LABELS:
            groups = np.nan_to_num(partition(values)).astype("<i8")
            yield f"{name}.groups", f"#{zlib.crc32(groups.tobytes()):08x}"
            centers = numbers(output.get("centers"))
            rows = numbers(self.given.get("X" if name == "labels" else "predict"))
            if centers is None or rows is None or centers.ndim != 2 or values.ndim != 1:
                return
            if rows.shape == (len(values), centers.shape[1]):  # how far each is from its centre
                own = np.isin(values, np.arange(len(centers)))
                yield (
                    f"{name}.sums",
                    _sums(_mean(abs(rows[own] - centers[values[own].astype(int)]))),
                )
        elif name in ("centers", "colors") and values.ndim == 2:
            yield f"{name}.sums", _sums(np.sort(_mean(values)))
        else:
            yield f"{name}.sums", _sums(np.sort(values, None) if name == "counts" else values)


def output_of(part: str) -> str:
    return part.partition(".")[0]


def _size(value: Any) -> int:
    values = numbers(value)
    return 0 if values is None else values.size


def _mean(values: Numbers, step: float = math.sqrt(0.5)) -> Numbers:
    """Along the last axis. Unequal weights make it tell one order from another."""
    weights = 0.5 + np.arange(values.shape[-1]) * step % 1
    return np.asarray((values * (weights / weights.sum())).sum(axis=-1))


def _sums(values: Numbers) -> list[float]:
    """The least, two means and the greatest of the finite values."""
    finite = values[np.isfinite(values)]
    if not finite.size:
        return []
    means = _mean(finite), _mean(finite, math.sqrt(3))
    return [float(value) for value in (finite.min(), *means, finite.max())]
