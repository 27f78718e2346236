"""Mistakes in the kernel histogram tracker."""

import numpy as np

from meanshift_reference.arrays import Indices
from meanshift_reference.vision.inputs import Image, Reals
from meanshift_reference.vision.target import Candidate, Ellipse, Pixels, Sighting, TargetRules

from .catalogue import CATALOGUE


@CATALOGUE.add("vision-pixels-at-corners", "TR-ELLIPSE", defensible=True)
class PixelsAtCorners(TargetRules):
    """A pixel stands at its column and row, and not half a pixel further on."""

    def centers(self, span: slice) -> Reals:
        return super().centers(span) - 0.5


@CATALOGUE.add("vision-unweighted-histogram", "TR-HISTOGRAM")
class UnweightedHistogram(TargetRules):
    """Every pixel of the ellipse adds the same weight to the histogram."""

    def kernel(self, squared: Reals) -> Reals:
        return np.ones_like(squared)


@CATALOGUE.add("vision-conical-kernel", "TR-HISTOGRAM")
class ConicalKernel(TargetRules):
    """A pixel adds 1 - r to the histogram, where it must add 1 - r^2."""

    def kernel(self, squared: Reals) -> Reals:
        return np.asarray(1 - np.sqrt(squared))


@CATALOGUE.add("vision-bins-over-255", "TR-HISTOGRAM")
class BinsOver255(TargetRules):
    """A level's bin is level * (bins - 1) / 255, where it must be level * bins / 256."""

    def bin_of(self, patch: Image) -> Indices:
        return super().bin_of(patch / 255 * (self.bins - 1) / self.bins)


@CATALOGUE.add("vision-model-updated", "TR-MODEL")
class ModelUpdated(TargetRules):
    """The model is replaced by each frame's histogram."""

    def follow(self, frame: Image, model: Reals, previous: Ellipse) -> tuple[Ellipse, Sighting]:
        ellipse, sighting = super().follow(frame, model, previous)
        model[:] = self.histogram(self.pixels(frame, ellipse), len(model))
        return ellipse, sighting


@CATALOGUE.add("vision-histogram-intersection", "TR-SIMILARITY")
class HistogramIntersection(TargetRules):
    """Similarity is the sum of the lesser shares, and not of their geometric means."""

    def similarity(self, candidate: Reals, model: Reals) -> float:
        return float(np.minimum(candidate, model).sum())


@CATALOGUE.add("vision-weights-without-root", "TR-STEP")
class WeightsWithoutRoot(TargetRules):
    """A pixel's weight is q / p, without the square root."""

    def weights(self, pixels: Pixels, candidate: Reals, model: Reals) -> Reals:
        return super().weights(pixels, candidate, model) ** 2


@CATALOGUE.add("vision-kernel-in-step", "TR-STEP")
class KernelInStep(TargetRules):
    """The step weighs pixels by the kernel too, though its derivative is flat."""

    def weights(self, pixels: Pixels, candidate: Reals, model: Reals) -> Reals:
        return super().weights(pixels, candidate, model) * self.kernel(pixels.squared)


@CATALOGUE.add("vision-squared-step-test", "TR-CLIMB")
class SquaredStepTest(TargetRules):
    """The square of the step is compared with eps."""

    def has_converged(self, shift: float) -> bool:
        return shift * shift < self.eps


@CATALOGUE.add("vision-size-jumps", "TR-SCALE")
class SizeJumps(TargetRules):
    """The size goes all the way to the best candidate's."""

    def adapt(self, previous: Ellipse, best: Ellipse) -> Ellipse:
        return best


@CATALOGUE.add("vision-any-gain-resizes", "TR-SCALE")
class AnyGainResizes(TargetRules):
    """Another size wins however slightly it is better."""

    least_gain = 0.0


@CATALOGUE.add("vision-never-lost", "TR-LOST", defensible=True)
class NeverLost(TargetRules):
    """The target is never reported lost."""

    def is_lost(self, similarity: float) -> bool:
        return False


@CATALOGUE.add("vision-drifts-while-lost", "TR-LOST")
class DriftsWhileLost(TargetRules):
    """The box follows the best candidate even while the target is lost."""

    def while_lost(self, previous: Ellipse, best: Candidate) -> Ellipse:
        return self.adapt(previous, best.ellipse)
