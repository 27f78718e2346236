"""The kernel histogram tracker of Comaniciu, Ramesh and Meer, one method a clause."""

import math
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from .. import parameters
from ..arrays import Indices, Mask
from ..errors import InvalidParameterError
from .inputs import Box, Image, Reals, check_length, is_finite, white_of

MOST_BINS = 64


class Ellipse(NamedTuple):
    """A centre and two half-axes."""

    x: float
    y: float
    a: float
    b: float

    @classmethod
    def inside(cls, box: Box) -> "Ellipse":
        return cls(box.x + box.width / 2, box.y + box.height / 2, box.width / 2, box.height / 2)

    @property
    def box(self) -> Box:
        return Box(self.x - self.a, self.y - self.b, 2 * self.a, 2 * self.b)

    def scaled(self, factor: float) -> "Ellipse":
        return self._replace(a=self.a * factor, b=self.b * factor)


class Pixels(NamedTuple):
    """The pixels of an ellipse: their centres, squared radii and bins."""

    x: Reals
    y: Reals
    squared: Reals
    bins: Indices


class Candidate(NamedTuple):
    ellipse: Ellipse
    similarity: float
    n_iter: int


class Sighting(NamedTuple):
    """What one frame showed. While the target is `lost`, `box` is where it was last seen."""

    box: Box
    similarity: float
    lost: bool
    n_iter: int


@dataclass(frozen=True)
class TargetRules:
    bins: int = 16
    max_iter: int = 20
    eps: float = 0.25
    adapt_scale: bool = True
    min_similarity: float = 0.6

    scales: ClassVar[tuple[float, ...]] = (0.9, 1.1)
    least_gain: ClassVar[float] = 0.001

    def follow(self, frame: Image, model: Reals, previous: Ellipse) -> tuple[Ellipse, Sighting]:
        best = self.best_candidate(frame, model, previous)
        lost = self.is_lost(best.similarity)
        ellipse = self.while_lost(previous, best) if lost else self.adapt(previous, best.ellipse)
        return ellipse, Sighting(ellipse.box, best.similarity, lost, best.n_iter)

    def __post_init__(self) -> None:
        """TR-PARAMS."""
        parameters.check_integer("bins", self.bins, 1)
        if self.bins > MOST_BINS:
            parameters.refuse("bins", f"at most {MOST_BINS}", self.bins)
        parameters.check_integer("max_iter", self.max_iter, 1)
        check_length("eps", self.eps)
        parameters.check_flag("adapt_scale", self.adapt_scale)
        if not (is_finite(self.min_similarity) and 0 <= self.min_similarity <= 1):
            parameters.refuse("min_similarity", "from 0 to 1", self.min_similarity)

    def model(self, frame: Image, box: Box) -> Reals:
        """TR-MODEL: the histogram of a box that lies inside the first frame. It never changes."""
        rows, columns, channels = frame.shape
        if min(box.x, box.y) < 0 or box.x + box.width > columns or box.y + box.height > rows:
            shown = ",".join(f"{number:g}" for number in box)
            raise InvalidParameterError(
                f"the box {shown} is not inside the frame, which is {columns} wide and {rows} high"
            )
        pixels = self.pixels(frame, Ellipse.inside(box))
        if len(pixels.bins) == 0:
            raise InvalidParameterError("the box is too small to hold the centre of a pixel")
        return self.histogram(pixels, int(self.bins) ** channels)

    def pixels(self, frame: Image, ellipse: Ellipse) -> Pixels:
        """TR-ELLIPSE: the frame's pixels whose centres are inside. No other pixel is read."""
        columns = _span(ellipse.x, ellipse.a, frame.shape[1])
        rows = _span(ellipse.y, ellipse.b, frame.shape[0])
        x, y = np.meshgrid(self.centers(columns), self.centers(rows), sparse=True)
        squared = ((x - ellipse.x) / ellipse.a) ** 2 + ((y - ellipse.y) / ellipse.b) ** 2
        inside = self.is_inside(squared)
        per_pixel = np.broadcast_arrays(x, y, squared, self.bin_of(frame[rows, columns]))
        return Pixels(*(values[inside] for values in per_pixel))

    def centers(self, span: slice) -> Reals:
        """TR-ELLIPSE: pixel i is centred at i + 1/2."""
        return np.arange(span.start, span.stop, dtype=np.float64) + 0.5

    def is_inside(self, squared: Reals) -> Mask:
        """TR-ELLIPSE: the rim is outside."""
        return squared < 1

    def bin_of(self, patch: Image) -> Indices:
        """TR-HISTOGRAM: equal bins in each channel, and one joint bin for their combination."""
        white, bins = white_of(patch), int(self.bins)
        if patch.dtype.kind in "bf":
            each = np.minimum((patch * float(bins)).astype(np.intp), bins - 1)
        else:
            each = patch.astype(np.intp) * bins // (white + 1)
        return np.asarray(np.einsum("ijc,c->ij", each, bins ** np.arange(patch.shape[2])))

    def kernel(self, squared: Reals) -> Reals:
        """TR-HISTOGRAM: Epanechnikov's profile."""
        return 1 - squared

    def histogram(self, pixels: Pixels, size: int) -> Reals:
        """TR-HISTOGRAM: each bin's share of the kernel's weight; all 0 if there is no pixel."""
        weights = np.bincount(pixels.bins, self.kernel(pixels.squared), size)
        return np.asarray(weights / (weights.sum() or 1), np.float64)

    def similarity(self, candidate: Reals, model: Reals) -> float:
        """TR-SIMILARITY: the Bhattacharyya coefficient."""
        return float(np.sqrt(candidate * model).sum())

    def weights(self, pixels: Pixels, candidate: Reals, model: Reals) -> Reals:
        """TR-STEP: a colour counts for more, the more of it the candidate lacks."""
        return np.sqrt(model[pixels.bins] / candidate[pixels.bins])

    def step(self, frame: Image, model: Reals, ellipse: Ellipse) -> Ellipse:
        """TR-STEP: to the weighted mean of the pixels; nowhere, if every weight is 0."""
        pixels = self.pixels(frame, ellipse)
        weights = self.weights(pixels, self.histogram(pixels, len(model)), model)
        if not weights.any():
            return ellipse
        x, y = (float((weights * each).sum() / weights.sum()) for each in (pixels.x, pixels.y))
        return ellipse._replace(x=x, y=y)

    def climb(self, frame: Image, model: Reals, ellipse: Ellipse) -> Candidate:
        """TR-CLIMB: step until a move is shorter than `eps`; then take the similarity there."""
        steps, shift = 0, math.inf
        while steps < self.max_iter and not self.has_converged(shift):
            before, ellipse = ellipse, self.step(frame, model, ellipse)
            steps, shift = steps + 1, math.dist(before[:2], ellipse[:2])
        candidate = self.histogram(self.pixels(frame, ellipse), len(model))
        return Candidate(ellipse, self.similarity(candidate, model), steps)

    def has_converged(self, shift: float) -> bool:
        """TR-CLIMB."""
        return bool(shift < self.eps)

    def best_candidate(self, frame: Image, model: Reals, previous: Ellipse) -> Candidate:
        """TR-SCALE: climb at each size from the same centre. A later one must be clearly better."""
        best = self.climb(frame, model, previous)
        for factor in self.scales if self.adapt_scale else ():
            other = self.climb(frame, model, previous.scaled(factor))
            if other.similarity > best.similarity + self.least_gain:
                best = other
        return best

    def adapt(self, previous: Ellipse, best: Ellipse) -> Ellipse:
        """TR-SCALE: the best centre, and a size a tenth of the way to the best one."""
        return best._replace(
            a=previous.a + 0.1 * (best.a - previous.a), b=previous.b + 0.1 * (best.b - previous.b)
        )

    def is_lost(self, similarity: float) -> bool:
        """TR-LOST: the best similarity is below the least that counts as a sighting."""
        return bool(similarity < self.min_similarity)

    def while_lost(self, previous: Ellipse, best: Candidate) -> Ellipse:
        """TR-LOST: wait where the target was last seen."""
        return previous


def _span(center: float, half: float, size: int) -> slice:
    return slice(max(math.floor(center - half), 0), min(math.ceil(center + half), size))
