"""The rules that each choice selects. A choice overrides only the clauses that it changes."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import parameters
from ..arrays import Mask
from ..choices.vision import VisionChoices
from ..errors import InvalidInputError
from .filtering import FilterRules, States
from .inputs import Image, Reals, as_image, check_real
from .neighborhoods import Values
from .projection import ProjectionRules
from .segmenting import SegmentRules
from .target import TargetRules
from .windows import WindowRules


class OpenCVWindowRules(WindowRules):
    def __post_init__(self) -> None:
        """TR-PARAMS: clamped, not refused."""
        _check_whole("max_iter", self.max_iter)
        check_real("eps", self.eps)

    def passes_allowed(self) -> int:
        return max(super().passes_allowed(), 1)

    def has_settled(self, dx: int, dy: int) -> bool:
        return self.eps > 0 and super().has_settled(dx, dy)


class OpenCVFilterRules(FilterRules):
    def __post_init__(self) -> None:
        """IM-PARAMS: clamped, not refused."""
        check_real("spatial_bandwidth", self.spatial_bandwidth)
        check_real("range_bandwidth", self.range_bandwidth)
        _check_whole("max_iter", 1 if self.max_iter is None else self.max_iter)
        check_real("eps", 1 if self.eps is None else self.eps)

    def read(self, data: ArrayLike) -> Image:
        """IM-INPUT: three channels of 8 bits."""
        image = as_image(data)
        if image.shape[2] != 3 or image.dtype != np.uint8:
            raise InvalidInputError(
                f"this profile needs 3 channels of uint8, not {image.shape[2]} of {image.dtype}"
            )
        return image

    def radius(self) -> np.float32:
        return np.float32(min(max(self.spatial_bandwidth, 1), 2**30))

    def is_near(self, column: Values, row: Values, x: Values, y: Values) -> Mask:
        """IM-WINDOW: a square, with each side rounded to a whole pixel."""
        return self.is_within(column, x) & self.is_within(row, y)

    def is_within(self, index: Values, position: Values) -> Mask:
        center = position.astype(np.float32)
        low, high = np.rint(center - self.radius()), np.rint(center + self.radius())
        return np.asarray((low <= index) & (index <= high))

    def is_alike(self, squared: Values) -> Mask:
        """IM-RANGE: the squared bandwidth is rounded."""
        return squared <= round(min(float(self.range_bandwidth) ** 2, 2**20))

    def mean(self, sums: Reals, counts: Reals) -> States:
        """IM-MOVE: the sum times the reciprocal of the count, rounded."""
        return np.rint(sums * (1 / counts))

    def has_converged(self, move: States) -> Mask:
        """IM-STOP: the position stays, or its steps and the squared change of colour are small."""
        steps = np.abs(move[:2]).sum(axis=0)
        return np.asarray((steps == 0) | (steps + (move[2:] ** 2).sum(axis=0) <= self.tolerance()))

    def tolerance(self) -> float:
        return 1 if self.eps is None else max(self.eps, 0)

    def moves_allowed(self) -> int:
        """IM-LIMIT: 5 by default, and from 1 to 100."""
        return 5 if self.max_iter is None else min(max(self.max_iter, 1), 100)

    def paint(self, image: Image, modes: States) -> Image:
        """IM-OUTPUT: 8 bits again."""
        return super().paint(image, modes).astype(np.uint8)

    def reach(self) -> int:
        return int(np.ceil(self.radius()))

    def number_type(self, image: Image) -> type[np.floating[Any]]:
        # The quicker type, wherever the sum along a whole row or column is exact in it.
        return np.float32 if max(image.shape) * 255 < 2**24 else np.float64


def _check_whole(name: str, value: object) -> None:
    if not (parameters.is_number(value) and isinstance(value, Integral)):
        parameters.refuse(name, "an integer", value)


@dataclass(frozen=True)
class Rulebook:
    """The rules for each job. Segmentation has a filter of its own, which no profile changes."""

    projection: type[ProjectionRules] = ProjectionRules
    windows: type[WindowRules] = WindowRules
    target: type[TargetRules] = TargetRules
    filtering: type[FilterRules] = FilterRules
    segment_filtering: type[FilterRules] = FilterRules
    segmenting: type[SegmentRules] = SegmentRules


def rulebook(choices: VisionChoices) -> Rulebook:
    return Rulebook(
        windows=OpenCVWindowRules if choices.bad_input == "clamped" else WindowRules,
        filtering=OpenCVFilterRules if choices.filter == "integer" else FilterRules,
    )
