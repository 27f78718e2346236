"""Mean shift filtering in the joint space of position and colour, one method a clause."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .. import parameters
from ..arrays import Mask
from .inputs import Image, Reals, as_image, check_finite, check_length
from .neighborhoods import Neighborhoods, Values

States: TypeAlias = Reals  # one column a pixel: x, y, and then each channel
Progress: TypeAlias = Callable[[float], None]

BATCH = 1 << 15  # pixels that climb together


@dataclass(frozen=True)
class FilterRules:
    spatial_bandwidth: float
    range_bandwidth: float
    max_iter: int | None = None
    eps: float | None = None

    def filter(self, image: Image, progress: Progress | None = None) -> Image:
        return self.paint(image, self.modes(image, progress))

    def __post_init__(self) -> None:
        """IM-PARAMS."""
        check_length("spatial_bandwidth", self.spatial_bandwidth)
        check_length("range_bandwidth", self.range_bandwidth)
        parameters.check_integer("max_iter", 1 if self.max_iter is None else self.max_iter, 1)
        check_length("eps", self.tolerance())

    def read(self, data: ArrayLike) -> Image:
        """IM-INPUT: finite values, in any number of channels."""
        image = as_image(data)
        check_finite(image)
        return image

    def modes(self, image: Image, progress: Progress | None = None) -> States:
        """IM-START: each pixel climbs from its position and colour, over the unchanged image."""
        around = self.neighborhoods(image)
        planes, total = around.planes, around.planes.shape[1]
        modes = np.empty((2 + len(planes), total))
        for first in range(0, total, BATCH):
            last = min(first + BATCH, total)
            y, x = np.divmod(np.arange(first, last), image.shape[1])
            modes[:, first:last] = self.climb(around, np.vstack([x, y, planes[:, first:last]]))
            if progress:
                progress(last / total)
        return modes

    def neighborhoods(self, image: Image) -> Neighborhoods:
        planes = Neighborhoods.planes_of(image, self.number_type(image))
        return Neighborhoods(planes, image.shape, self.reach(), self.is_near, self.is_alike)

    def climb(self, around: Neighborhoods, starts: States) -> States:
        """IM-MOVE, IM-STOP: move until a last move, an empty window or the limit."""
        states, moving = starts.copy(), np.arange(starts.shape[1])
        for _ in range(self.moves_allowed()):
            sums, counts = around.sums(states[:, moving])
            moving, found = moving[counts > 0], counts > 0
            before, after = states[:, moving], self.mean(sums[:, found], counts[found])
            states[:, moving] = after
            moving = moving[~self.has_converged(after - before)]
            if len(moving) == 0:
                break
        return states

    def is_near(self, column: Values, row: Values, x: Values, y: Values) -> Mask:
        """IM-WINDOW: the pixels in a disc about the position, its rim included."""
        squared: Values = (column - x) ** 2 + (row - y) ** 2
        return squared <= float(self.spatial_bandwidth) ** 2

    def is_alike(self, squared: Values) -> Mask:
        """IM-RANGE: of those, the pixels within the range bandwidth of the present colour."""
        return squared <= float(self.range_bandwidth) ** 2

    def mean(self, sums: Reals, counts: Reals) -> States:
        """IM-MOVE: position and colour both go to the plain mean of the window."""
        return sums / counts

    def has_converged(self, move: States) -> Mask:
        """IM-STOP: after a move shorter than `eps`, with each part measured in its bandwidth."""
        spatial = ((move[:2] / self.spatial_bandwidth) ** 2).sum(axis=0)
        color = ((move[2:] / self.range_bandwidth) ** 2).sum(axis=0)
        return np.asarray(spatial + color < float(self.tolerance()) ** 2)

    def tolerance(self) -> float:
        """IM-STOP."""
        return 0.1 if self.eps is None else self.eps

    def moves_allowed(self) -> int:
        """IM-LIMIT."""
        return 20 if self.max_iter is None else self.max_iter

    def paint(self, image: Image, modes: States) -> Image:
        """IM-OUTPUT: each pixel takes the colour of its own mode."""
        return modes[2:].T.reshape(image.shape).copy()

    def reach(self) -> int:
        """How many columns from the position's nearest `is_near` can choose."""
        return math.floor(self.spatial_bandwidth + 0.5)

    def number_type(self, image: Image) -> type[np.floating[Any]]:
        return np.float64
