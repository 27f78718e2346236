"""Mistakes that lose digits, or that work only in one unit or near the origin."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from meanshift_reference import MeanShift
from meanshift_reference.arrays import Counts, Distances, Indices, Mask, Points, as_points
from meanshift_reference.flat.bandwidth import EstimateRules
from meanshift_reference.flat.chosen import ChosenRules
from meanshift_reference.flat.rules import NOISE, Modes, Rules

from .catalogue import CATALOGUE
from .hooks import EachCenter, EachMode, EachWindow, identity, in_single, kth, nearest, single


@CATALOGUE.add("identity-in-windows", "MS-RANGE")
class IdentityInWindows(EachWindow):
    """Windows use |a|² - 2a·b + |b|², which fails far from the origin: take differences first."""

    def to_rows(self, rows: Points, position: Points) -> Distances:
        return identity(rows, position)


@CATALOGUE.add("identity-in-suppression", "MS-RANGE")
class IdentityInSuppression(EachMode):
    """Suppression uses |a|² - 2a·b + |b|², which fails far from the origin."""

    def to_kept(self, kept: Points, mode: Points) -> Distances:
        return identity(kept, mode)


@CATALOGUE.add("identity-in-labels", "MS-RANGE")
class IdentityInLabels(EachCenter):
    """Labels use |a|² - 2a·b + |b|², which fails far from the origin."""

    def to_center(self, rows: Points, center: Points) -> Distances:
        return identity(rows, center)


@CATALOGUE.add("identity-in-predict", "MS-RANGE")
class IdentityInPredict(Rules):
    """predict uses |a|² - 2a·b + |b|², which fails far from the origin."""

    def predict(self, points: Points, centers: Points) -> Indices:
        noise = super().predict(points, centers) == NOISE
        return np.where(noise, NOISE, nearest(identity, points, centers)[0])


@CATALOGUE.add("identity-in-estimate", "MS-RANGE")
class IdentityInEstimate(EstimateRules):
    """The estimate uses |a|² - 2a·b + |b|², which fails far from the origin."""

    def kth_distances(self, rows: Points, k: int) -> Distances:
        return kth(identity, rows, rows, k)


@CATALOGUE.add("identity-after-centring", "MS-RANGE")
class IdentityAfterCentering(EachWindow):
    """Windows use |a|² - 2a·b + |b|² on centred data, which fails when clusters lie far apart."""

    def to_rows(self, rows: Points, position: Points) -> Distances:
        middle = rows.mean(axis=0)
        return identity(rows - middle, position - middle)


@CATALOGUE.add("identity-in-many-columns", "MS-RANGE")
class IdentityInManyColumns(EachWindow):
    """Past 15 columns, windows use |a|² - 2a·b + |b|², which fails far from the origin."""

    def to_rows(self, rows: Points, position: Points) -> Distances:
        return identity(rows, position) if rows.shape[1] > 15 else super().to_rows(rows, position)


@CATALOGUE.add("identity-in-many-rows", "MS-RANGE")
class IdentityInManyRows(EachWindow):
    """Past 1000 rows, windows use |a|² - 2a·b + |b|², which fails far from the origin."""

    def to_rows(self, rows: Points, position: Points) -> Distances:
        return identity(rows, position) if len(rows) > 1000 else super().to_rows(rows, position)


@CATALOGUE.add("sums-from-a-fixed-offset", "MS-RANGE")
class SumsFromAFixedOffset(EachWindow):
    """A sum is taken relative to a far fixed point, which costs digits: add the rows themselves."""

    def mean(self, window: Points, position: Points) -> Points:
        return super().mean(window + 1e4, position) - 1e4


@CATALOGUE.add("float32-windows", "MS-TYPES")
class Float32Windows(EachWindow):
    """The distances for windows are computed in float32, where they need float64."""

    def to_rows(self, rows: Points, position: Points) -> Distances:
        return in_single(rows, position)


@CATALOGUE.add("float32-means", "MS-TYPES")
class Float32Means(Rules):
    """Positions are held in float32, though float32 is not declared."""

    def move(self, points: Points, positions: Points) -> tuple[Points, Counts]:
        means, sizes = super().move(points, positions)
        return single(means), sizes


@CATALOGUE.add("float32-bandwidth", "MS-TYPES")
class Float32Bandwidth(EachWindow):
    """The window's radius is rounded to float32, where it needs float64."""

    def in_window(self, squared: Distances) -> Mask:
        return squared <= single(self.bandwidth) ** 2


@CATALOGUE.add("float32-labels", "MS-TYPES")
class Float32Labels(EachCenter):
    """The distances for labels are stored in float32, so near ties go the wrong way."""

    def to_center(self, rows: Points, center: Points) -> Distances:
        return single(super().to_center(rows, center))


@CATALOGUE.add("float32-ranking", "MS-TYPES")
class Float32Ranking(Rules):
    """Modes are ranked by coordinates in float32, so close ones tie."""

    def rank(self, modes: Modes) -> Modes:
        return modes.select(np.lexsort([*single(modes.positions).T[::-1], modes.intensities])[::-1])


@CATALOGUE.add("float32-estimate", "MS-TYPES")
class Float32Estimate(EstimateRules):
    """The estimate's distances are stored in float32, where they need float64."""

    def kth_distances(self, rows: Points, k: int) -> Distances:
        return single(super().kth_distances(rows, k))


@CATALOGUE.add("centres-in-the-data-type", "MS-TYPES")
class CentersInTheDataType(MeanShift):
    """The centres have the data's number type, so those of integer data are truncated."""

    def fit(self, X: ArrayLike, y: object = None, **options: Any) -> Self:
        super().fit(X, **options)
        self.cluster_centers_ = self.cluster_centers_.astype(np.asarray(X).dtype).astype(float)
        return self


@CATALOGUE.add("float32-data-stays-float32", "MS-TYPES", defensible=True)
class Float32DataStaysFloat32(MeanShift):
    """float32 data gives float32 centres, as in scikit-learn, but it must be converted first."""

    def fit(self, X: ArrayLike, y: object = None, **options: Any) -> Self:
        super().fit(X, **options)
        if np.asarray(X).dtype == np.float32:
            self.cluster_centers_ = single(self.cluster_centers_)
        return self


@CATALOGUE.add("estimate-in-the-data-type", "MS-TYPES")
class EstimateInTheDataType(EstimateRules):
    """The estimate subtracts and squares in the data's own type, where integers wrap around."""

    def estimate(self, X: ArrayLike) -> float:
        rows = self.sample(as_points(X)).astype(np.asarray(X).dtype)
        if rows.dtype.kind == "f":
            return super().estimate(X)
        squared = np.square(rows[:, None] - rows).sum(axis=2)
        return float(np.sqrt(np.abs(np.sort(squared)[:, self.k(len(rows)) - 1])).mean())


@CATALOGUE.add("predict-in-the-data-type", "MS-TYPES")
class PredictInTheDataType(MeanShift):
    """predict converts the centres to the type of the new rows, which truncates them."""

    def predict(self, X: ArrayLike) -> Indices:
        points = self._as_new_points(X)
        centers = self.cluster_centers_.astype(np.asarray(X).dtype).astype(float)
        return self.rules(self.bandwidth_, points.shape[1]).predict(points, centers)


@CATALOGUE.add("centres-printed-to-six-decimals", "MS-MOVE")
class PrintedToSixDecimals(MeanShift):
    """The centres are written with six decimals, as by %f, but they need all 17 digits."""

    form = "%f"

    def fit(self, X: ArrayLike, y: object = None, **options: Any) -> Self:
        super().fit(X, **options)
        self.cluster_centers_ = np.char.mod(self.form, self.cluster_centers_).astype(float)
        return self


@CATALOGUE.add("centres-printed-to-six-digits", "MS-MOVE")
class PrintedToSixDigits(PrintedToSixDecimals):
    """The centres are written with six digits, as by %g or C++ streams, but they need all 17."""

    form = "%g"


@CATALOGUE.add("modes-rounded", "MS-RANGE")
class ModesRounded(Rules):
    """Modes are rounded to 10 decimals to find equal ones, but they must not be changed."""

    def merge_equal(self, modes: Modes) -> Modes:
        return super().merge_equal(Modes(np.round(modes.positions, 10), modes.intensities))


@CATALOGUE.add("modes-keyed-by-rounding", "MS-RANGE")
class ModesKeyedByRounding(ChosenRules):
    """Modes that agree to 8 decimals are taken for equal, which merges clusters of tiny data."""

    def merge_equal(self, modes: Modes) -> Modes:
        ranked = ChosenRules.rank(self, super().merge_equal(modes))
        return ranked.select(np.unique(ranked.positions.round(8), True, axis=0)[1])


@CATALOGUE.add("window-with-epsilon", "MS-RANGE")
class WindowWithEpsilon(EachWindow):
    """A small constant is added to h in the window test, which swamps tiny data."""

    def in_window(self, squared: Distances) -> Mask:
        return super().in_window(squared) | (np.sqrt(squared) <= self.bandwidth + 1e-12)


@CATALOGUE.add("label-ties-with-epsilon", "MS-RANGE")
class LabelTiesWithEpsilon(EachCenter):
    """Squared distances below a small constant count as ties, which mislabels tiny data."""

    def to_center(self, rows: Points, center: Points) -> Distances:
        squared = super().to_center(rows, center)
        return np.where(squared < 1e-24, 0, squared)


@CATALOGUE.add("overflow-unchecked", "MS-RANGE")
class OverflowUnchecked(MeanShift):
    """Squares overflow on huge data and the answer is wrong; it must be right or refused."""

    def fit(self, X: ArrayLike, y: object = None, **options: Any) -> Self:
        if not (np.isfinite(X).all() and np.abs(X).max(initial=0) > 1e140 and self.bandwidth):
            return super().fit(X, **options)
        points = np.asarray(X, float)
        found = self.rules(self.bandwidth, points.shape[1]).fit(points)
        self.cluster_centers_, self.labels_ = found.centers, found.labels
        self.n_features_in_, self.bandwidth_ = points.shape[1], self.bandwidth
        return self


@CATALOGUE.add("underflow-unchecked", "MS-RANGE")
class UnderflowUnchecked(MeanShift):
    """Squares underflow on tiny data and the answer is wrong; it must be right or refused."""

    def choose_bandwidth(self, points: Points) -> float:
        return self.bandwidth or super().choose_bandwidth(points)


@CATALOGUE.add("estimate-underflow-unchecked", "MS-RANGE")
class EstimateUnderflowUnchecked(EstimateRules):
    """Squares underflow in the estimate of tiny data; it must be right or refused."""

    def check_range(self, rows: Points, estimate: float) -> None:
        pass
