"""Mistakes in where runs start, and in which run is kept."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from meanshift_reference.arrays import Distances, Points
from meanshift_reference.kmeans.chosen import ChosenRules
from meanshift_reference.kmeans.data import Data
from meanshift_reference.kmeans.rules import Rules, Run
from meanshift_reference.splitmix import WORD, SplitMix64

from ....interface.catalogue import Choosing
from .catalogue import CATALOGUE


class OwnStream(Rules):
    """It claims no portable stream, so only a sample can show its bias."""

    SPEC_STREAM = None


@CATALOGUE.add("kmeans-init-ignored", "KM-INIT")
class InitIgnored(ChosenRules):
    """Given centres are ignored, and the run is seeded as usual."""

    def starts(self, data: Data, seed: int) -> Iterable[Points]:
        return ChosenRules.starts(replace(self, init=None), data, seed)


@CATALOGUE.add("kmeans-init-then-restarts", "KM-INIT", defensible=True)
class InitThenRestarts(ChosenRules):
    """Given centres start only the first run, and seeded restarts may beat it."""

    def starts(self, data: Data, seed: int) -> Iterable[Points]:
        seeded = list(ChosenRules.starts(replace(self, init=None), data, seed))
        return seeded if self.init is None else [self.init, *seeded[1:]]


@CATALOGUE.add("kmeans-first-row-fixed", "KM-SEEDING", defensible=True)
class FirstRowFixed(OwnStream):
    """The first centre is always the first row."""

    def first_row(self, data: Data, stream: SplitMix64) -> int:
        return 0


@CATALOGUE.add("kmeans-last-row-never-first", "KM-SEEDING")
class LastRowNeverFirst(OwnStream):
    """The first centre is drawn from one row too few, so it is never the last row."""

    def first_row(self, data: Data, stream: SplitMix64) -> int:
        return stream.below(len(data.points) - 1)


@CATALOGUE.add("kmeans-first-row-even", "KM-SEEDING")
class FirstRowEven(OwnStream):
    """The first centre's row is an even random number modulo the count, so half may never be it."""

    def first_row(self, data: Data, stream: SplitMix64) -> int:
        return 2 * stream.below(len(data.points)) % len(data.points)


@CATALOGUE.add("kmeans-uniform-seeding", "KM-SEEDING", defensible=True)
class UniformSeeding(Choosing, seeding="uniform"):
    """The centres are distinct rows drawn with equal chances, and not by k-means++."""

    SPEC_STREAM = None


@CATALOGUE.add("kmeans-weights-not-squared", "KM-SEEDING")
class WeightsNotSquared(OwnStream):
    """k-means++ weighs rows by their distance, and not by its square."""

    def draw(self, weights: Distances, stream: SplitMix64) -> int:
        return super().draw(np.sqrt(weights), stream)


@CATALOGUE.add("kmeans-weights-squared-twice", "KM-SEEDING")
class WeightsSquaredTwice(OwnStream):
    """k-means++ squares distances that were already squared."""

    def draw(self, weights: Distances, stream: SplitMix64) -> int:
        return super().draw(np.square(weights / (weights.max() or 1)), stream)


@CATALOGUE.add("kmeans-weights-with-epsilon", "KM-SEEDING")
class WeightsWithEpsilon(OwnStream):
    """A small constant is added to each weight, which makes draws uniform on small-scale data."""

    def draw(self, weights: Distances, stream: SplitMix64) -> int:
        return super().draw(weights + 1e-12, stream)


@CATALOGUE.add("kmeans-seeding-from-first-rows", "KM-SEEDING")
class SeedingFromFirstRows(OwnStream):
    """k-means++ draws from the first 1,024 rows only."""

    def seeding(self, data: Data, stream: SplitMix64) -> Points:
        return super().seeding(data.only(slice(1024)), stream)


@CATALOGUE.add("kmeans-farthest-first", "KM-SEEDING", defensible=True)
class FarthestFirst(OwnStream):
    """Each later centre is the farthest row, and is not drawn at all."""

    def draw(self, weights: Distances, stream: SplitMix64) -> int:
        return int(weights.argmax())


@CATALOGUE.add("kmeans-weights-from-last-centre", "KM-SEEDING")
class WeightsFromLastCenter(OwnStream):
    """k-means++ weighs rows by the last centre chosen, and not by the nearest."""

    def seeding(self, data: Data, stream: SplitMix64) -> Points:
        rows = [self.first_row(data, stream)]
        while len(rows) < self.n_clusters:
            rows.append(self.next_row(data, data.squared_to_row(rows[-1]), stream))
        return data.points[rows]


@CATALOGUE.add("kmeans-greedy-seeding", "KM-SEEDING", defensible=True)
class GreedySeeding(Choosing, seeding="greedy"):
    """Each centre is the best of several draws, as in the sklearn profile."""

    SPEC_STREAM = None


@CATALOGUE.add("kmeans-plain-seeding", "KM-SEEDING", "sklearn", defensible=True)
class PlainSeeding(Choosing, seeding="k-means++"):
    """Each centre comes from a single draw, where this profile takes the best of several."""

    SPEC_STREAM = None


@CATALOGUE.add("kmeans-unmixed-restart-seeds", "KM-STREAMS")
class UnmixedRestartSeeds(Rules):
    """A restart's seed is random_state plus its number, with no mixing."""

    def stream(self, seed: int, restart: int) -> SplitMix64:
        return SplitMix64((seed + restart) % WORD)


@CATALOGUE.add("kmeans-shared-stream", "KM-STREAMS")
class SharedStream(Rules):
    """All restarts draw from the first one's generator."""

    def starts(self, data: Data, seed: int) -> Iterable[Points]:
        if self.init is not None:
            return [self.init]
        stream = self.stream(seed, 0)
        return [self.seeding(data, stream) for _ in range(self.n_init)]


@CATALOGUE.add("kmeans-first-row-by-remainder", "KM-DRAW")
class FirstRowByRemainder(Rules):
    """The first row is a word modulo the row count, and not below(n)."""

    def first_row(self, data: Data, stream: SplitMix64) -> int:
        return stream.next_word() % len(data.points)


@CATALOGUE.add("kmeans-draw-from-the-end", "KM-DRAW")
class DrawFromTheEnd(Rules):
    """The weights are summed from the last row to the first."""

    def draw(self, weights: Distances, stream: SplitMix64) -> int:
        return len(weights) - 1 - super().draw(weights[::-1], stream)


@CATALOGUE.add("kmeans-restarts-alike", "KM-RESTARTS")
class RestartsAlike(OwnStream):
    """Every restart has the same seed, so n_init has no effect."""

    def stream(self, seed: int, restart: int) -> SplitMix64:
        return super().stream(seed, 0)


@CATALOGUE.add("kmeans-one-restart-short", "KM-RESTARTS")
class OneRestartShort(OwnStream):
    """There is one run fewer than n_init."""

    def starts(self, data: Data, seed: int) -> Iterable[Points]:
        return list(super().starts(data, seed))[: max(1, self.n_init - 1)]


@CATALOGUE.add("kmeans-last-restart-kept", "KM-RESTARTS")
class LastRestartKept(OwnStream):
    """The last run is kept, whatever its inertia."""

    def better(self, earlier: Run, later: Run) -> Run:
        return later


@CATALOGUE.add("kmeans-worst-restart-kept", "KM-RESTARTS")
class WorstRestartKept(OwnStream):
    """The run with the highest inertia is kept."""

    def better(self, earlier: Run, later: Run) -> Run:
        return later if later.inertia > earlier.inertia else earlier


@CATALOGUE.add("kmeans-restarts-compared-in-float32", "KM-RESTARTS")
class RestartsComparedInFloat32(OwnStream):
    """Inertias are compared in float32, so a run that is only slightly better is not kept."""

    def better(self, earlier: Run, later: Run) -> Run:
        return later if np.float32(later.inertia) < np.float32(earlier.inertia) else earlier


@CATALOGUE.add("kmeans-restart-tie-to-last", "KM-RESTARTS", defensible=True)
class RestartTieToLast(Rules):
    """Of runs with equal inertia, the last is kept."""

    def better(self, earlier: Run, later: Run) -> Run:
        return later if later.inertia <= earlier.inertia else earlier


@CATALOGUE.add("kmeans-labels-of-last-restart", "KM-RESTARTS")
class LabelsOfLastRestart(Rules):
    """The centres are the best run's, but the labels are the last run's."""

    def better(self, earlier: Run, later: Run) -> Run:
        return replace(super().better(earlier, later), labels=later.labels)
