"""Mistakes in drawing the estimate's rows. Most show without the portable stream."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from meanshift_reference.arrays import Points, as_points
from meanshift_reference.errors import InvalidParameterError
from meanshift_reference.flat.bandwidth import EstimateRules
from meanshift_reference.splitmix import GAMMA, WORD, SplitMix64

from .catalogue import CATALOGUE
from .hooks import direct, kth, memory


class Drawing(EstimateRules):
    """Draws by the portable stream."""

    def draw(self, generator: SplitMix64, n: int, m: int) -> Any:
        return generator.subset(n, m)

    def sample(self, points: Points) -> Points:
        if self.n_samples is None or self.n_samples >= len(points):
            return points
        generator = SplitMix64(self.random_state or 0)
        return np.asarray(points[self.draw(generator, len(points), self.n_samples)])


class OwnDrawing(Drawing):
    """Does not claim the portable stream, so only the rules for any generator bind it."""

    SPEC_STREAM = None


@CATALOGUE.add("sample-of-first-rows", "BW-SAMPLE")
class SampleOfFirstRows(OwnDrawing):
    """The sample is the first n_samples rows, where it must be drawn at random."""

    def draw(self, generator: SplitMix64, n: int, m: int) -> Any:
        return np.arange(m)


@CATALOGUE.add("sample-index-in-8-bits", "BW-SAMPLE")
class SampleIndexIn8Bits(OwnDrawing):
    """The sample is drawn from the first 256 rows, but every row must have the same chance."""

    def draw(self, generator: SplitMix64, n: int, m: int) -> Any:
        return generator.subset(max(m, min(n, 256)), m)


@CATALOGUE.add("n-samples-ignored", "BW-SAMPLE")
class NSamplesIgnored(OwnDrawing):
    """All rows are used, whatever n_samples is."""

    def draw(self, generator: SplitMix64, n: int, m: int) -> Any:
        return np.arange(n)


@CATALOGUE.add("sample-with-replacement", "BW-SAMPLE", defensible=True)
class SampleWithReplacement(OwnDrawing):
    """The sample is drawn with replacement, but no row may be drawn twice."""

    def draw(self, generator: SplitMix64, n: int, m: int) -> Any:
        return [generator.below(n) for _ in range(m)]


@CATALOGUE.add("sample-of-adjacent-rows", "BW-SAMPLE")
class SampleOfAdjacentRows(OwnDrawing):
    """The sample is a run of rows from a random start, but every subset must be as likely."""

    def draw(self, generator: SplitMix64, n: int, m: int) -> Any:
        return (generator.below(n) + np.arange(m)) % n


@CATALOGUE.add("sample-misses-last-row", "BW-SAMPLE")
class SampleMissesLastRow(OwnDrawing):
    """The last row is never drawn, because the range of the draw is one short."""

    def draw(self, generator: SplitMix64, n: int, m: int) -> Any:
        return generator.subset(n - 1, m)


@CATALOGUE.add("shuffle-never-stays", "BW-SAMPLE")
class ShuffleNeverStays(OwnDrawing):
    """The shuffle never swaps a place with itself, so some subsets are too rare."""

    def draw(self, generator: SplitMix64, n: int, m: int) -> Any:
        rows = np.arange(n)
        for place in range(m):
            other = place + 1 + generator.below(n - place - 1)
            rows[[place, other]] = rows[[other, place]]
        return rows[:m]


@CATALOGUE.add("shuffle-over-all-places", "BW-SAMPLE")
class ShuffleOverAllPlaces(OwnDrawing):
    """Each swap of the shuffle picks from all places, not the later ones, which biases it."""

    def draw(self, generator: SplitMix64, n: int, m: int) -> Any:
        rows = np.arange(n)
        for place in range(m):
            other = generator.below(n)
            rows[[place, other]] = rows[[other, place]]
        return rows[:m]


@CATALOGUE.add("random-state-ignored", "BW-SAMPLE")
class RandomStateIgnored(OwnDrawing):
    """Every random_state draws the same rows."""

    def draw(self, generator: SplitMix64, n: int, m: int) -> Any:
        return SplitMix64(0).subset(n, m)


@CATALOGUE.add("sample-with-all-neighbours", "BW-SAMPLE", defensible=True)
class SampleWithAllNeighbours(OwnDrawing):
    """The rows drawn look for neighbours among all rows, but the others must play no part."""

    def estimate(self, X: ArrayLike) -> float:
        points = as_points(X)
        if len(rows := self.sample(points)) == len(points):
            return super().estimate(X)
        return float(kth(direct, rows, points, self.k(len(rows))).mean())


@CATALOGUE.add("k-from-all-rows", "BW-K")
class KFromAllRows(OwnDrawing):
    """k is taken from all rows, where it should come from the rows drawn."""

    def estimate(self, X: ArrayLike) -> float:
        points = as_points(X)
        if len(rows := self.sample(points)) == len(points):
            return super().estimate(X)
        return float(self.kth_distances(rows, min(len(rows), self.k(len(points)))).mean())


@CATALOGUE.add("k-from-n-samples", "BW-K")
class KFromNSamples(OwnDrawing):
    """k is taken from n_samples even when there are fewer rows than that."""

    def k(self, n: int) -> int:
        return min(n, super().k(self.n_samples or n))


@CATALOGUE.add("large-n-samples-refused", "BW-SAMPLE", defensible=True)
class LargeNSamplesRefused(OwnDrawing):
    """An n_samples above the number of rows is refused, but it means all rows."""

    def sample(self, points: Points) -> Points:
        if (self.n_samples or 0) > len(points):
            raise InvalidParameterError("n_samples exceeds the number of rows")
        return super().sample(points)


@CATALOGUE.add("generator-kept", "BW-SAMPLE")
class GeneratorKept(OwnDrawing):
    """A generator outlives the call, so the same random_state draws other rows next time."""

    def draw(self, generator: SplitMix64, n: int, m: int) -> Any:
        return memory(self).setdefault(self.random_state, generator).subset(n, m)


@CATALOGUE.add("zero-is-no-seed", "BW-SAMPLE")
class ZeroIsNoSeed(OwnDrawing):
    """A random_state of 0 is taken for none, and the rows change from call to call."""

    def draw(self, generator: SplitMix64, n: int, m: int) -> Any:
        # One running generator stands for the system's, so that the proof is repeatable.
        system = memory(self).setdefault("system", SplitMix64(0))
        return (generator if self.random_state else system).subset(n, m)


@CATALOGUE.add("unseeded-by-default", "BW-PARAMS")
class UnseededByDefault(Drawing):
    """It claims the portable stream, but without a random_state the seed is not 0."""

    def draw(self, generator: SplitMix64, n: int, m: int) -> Any:
        system = memory(self).setdefault("system", SplitMix64(0))
        return (system if self.random_state is None else generator).subset(n, m)


@CATALOGUE.add("stream-mixes-before-adding", "RNG-STREAM")
class StreamMixesBeforeAdding(Drawing):
    """The generator mixes its state before it adds the constant, so it is one word behind."""

    def draw(self, generator: SplitMix64, n: int, m: int) -> Any:
        return replace(generator, state=(generator.state - GAMMA) % WORD).subset(n, m)


@CATALOGUE.add("seed-in-32-bits", "RNG-STREAM")
class SeedIn32Bits(Drawing):
    """Only the low 32 bits of random_state reach the generator."""

    def draw(self, generator: SplitMix64, n: int, m: int) -> Any:
        return SplitMix64(generator.state % 2**32).subset(n, m)


@CATALOGUE.add("draw-by-remainder", "RNG-DRAW")
class DrawByRemainder(Drawing):
    """A draw is the word's remainder, where it needs the top 53 bits times the count."""

    def draw(self, generator: SplitMix64, n: int, m: int) -> Any:
        class ByRemainder(SplitMix64):
            def below(self, count: int) -> int:
                return self.next_word() % count

        return ByRemainder(generator.state).subset(n, m)


@CATALOGUE.add("shuffle-from-the-end", "RNG-SUBSET")
class ShuffleFromTheEnd(Drawing):
    """The shuffle runs from the last place down, but the portable one runs from the first up."""

    def draw(self, generator: SplitMix64, n: int, m: int) -> Any:
        rows = np.arange(n)
        for place in range(n - 1, 0, -1):
            other = generator.below(place + 1)
            rows[[place, other]] = rows[[other, place]]
        return rows[:m]
