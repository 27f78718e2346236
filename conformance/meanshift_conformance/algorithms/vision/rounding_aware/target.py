"""The kernel histogram tracker, with a bound on the centre's error carried from step to step."""

import math
from typing import NamedTuple

import numpy as np

from meanshift_reference.vision import TargetTracker, track_target
from meanshift_reference.vision.inputs import Image, Reals
from meanshift_reference.vision.target import Ellipse, Pixels

from ....judging.operations import Question
from ....judging.rounding import ROUNDOFF
from ..messages import TargetInput, as_pixels
from .base import Worked, require

SMALL = 0.2  # below this, three quarters of two bins' relative errors bounds that of a weight


class Weighed(NamedTuple):
    """A histogram, with the relative error of each bin's weight and of their total."""

    pixels: Pixels
    shares: Reals
    bin_errors: Reals
    total_error: float


class Climbed(NamedTuple):
    ellipse: Ellipse
    error: float
    similarity: float
    similarity_error: float


def work(question: Question[TargetInput]) -> Worked:
    given = question.input
    frames = [np.atleast_3d(as_pixels(frame)) for frame in given.frames]
    options = given.bins, given.max_iter, given.eps, given.adapt_scale, given.min_similarity
    sightings = track_target(frames, given.box, *options)
    errors = Errors(TargetTracker(frames[0], given.box, *options), frames[0], question)
    bounds = [errors.follow(frame) for frame in frames[1:]]
    names = "boxes", "similarities", "lost", "n_iter"
    return Worked(
        {name: [sighting[at] for sighting in sightings] for at, name in enumerate(names)},
        {"boxes": [[box] for box, _ in bounds], "similarities": [each for _, each in bounds]},
    )


class Errors:
    def __init__(self, start: TargetTracker, first: Image, question: Question[TargetInput]) -> None:
        self.rules, self.ellipse, self.size = start.rules, start.ellipse, len(start.model)
        self.u, self.side = ROUNDOFF[question.precision], max(first.shape[:2])
        self.error = self.drift = 8 * self.u * self.side  # of the centre, and of a half-axis
        self.model = self.weigh(first, self.ellipse, self.error)

    def follow(self, frame: Image) -> tuple[float, float]:
        """The bounds on this frame's box and similarity."""
        rules = self.rules
        self.drift += 8 * self.u * (self.side + self.ellipse.a + self.ellipse.b)
        best = self.climb(frame, self.ellipse)
        for factor in rules.scales if rules.adapt_scale else ():
            other = self.climb(frame, self.ellipse.scaled(factor))
            margin = other.similarity - best.similarity - rules.least_gain
            require(abs(margin) > other.similarity_error + best.similarity_error, "the best size")
            best = other if margin > 0 else best
        clear = abs(best.similarity - rules.min_similarity) > best.similarity_error
        require(clear or rules.min_similarity == 0, "whether the target is lost")
        if not rules.is_lost(best.similarity):
            self.ellipse, self.error = rules.adapt(self.ellipse, best.ellipse), best.error
        return 2 * (self.error + 2 * self.drift), 2 * best.similarity_error

    def weigh(self, frame: Image, ellipse: Ellipse, error: float) -> Weighed:
        slack = 2.1 * (error + self.drift) / min(ellipse.a, ellipse.b) + 8 * self.u
        require(slack < SMALL, "the end of a long climb")
        pixels, wider = (self.rules.pixels(frame, ellipse.scaled(1 + s)) for s in (-slack, slack))
        require(len(pixels.bins) == len(wider.bins), "a pixel on the rim")
        pixels = self.rules.pixels(frame, ellipse)
        weights = np.bincount(pixels.bins, 1 - pixels.squared, self.size)
        counts = np.bincount(pixels.bins, minlength=self.size)
        summing = (len(pixels.bins) + 8) * self.u
        errors = counts * slack / np.where(counts > 0, weights, 1) + summing
        require(errors.max() < SMALL, "the weight of a pixel near the rim")
        shares = self.rules.histogram(pixels, self.size)
        return Weighed(pixels, shares, errors, float((shares * errors).sum()) + summing)

    def climb(self, frame: Image, ellipse: Ellipse) -> Climbed:
        model, error = self.model, self.error
        for steps in range(1, self.rules.max_iter + 1):
            here = self.weigh(frame, ellipse, error)
            weights = self.rules.weights(here.pixels, here.shares, model.shares)
            if not weights.any():
                break
            moved = self.rules.step(frame, model.shares, ellipse)
            levers = np.hypot(here.pixels.x - moved.x, here.pixels.y - moved.y)
            relative = 0.75 * (here.bin_errors + model.bin_errors)[here.pixels.bins]
            new_error = float(np.average(levers * relative, weights=weights))
            new_error += 3 * (len(weights) + 3) * self.u * self.side
            margin = math.dist(ellipse[:2], moved[:2]) - self.rules.eps
            clear = abs(margin) > error + new_error + self.drift
            require(clear or steps == self.rules.max_iter, "whether a step is the last")
            ellipse, error = moved, new_error
            if margin < 0:
                break
        here = self.weigh(frame, ellipse, error)
        terms = np.sqrt(here.shares * model.shares)
        relative = here.bin_errors + model.bin_errors + here.total_error + model.total_error
        return Climbed(ellipse, error, float(terms.sum()), float((terms * relative).sum()))
