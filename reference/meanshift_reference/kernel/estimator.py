"""The public face of kernel mean shift: thin shells over the rules."""

import warnings
from dataclasses import replace
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import parameters
from ..arrays import Counts, Distances, Indices, Points, as_points
from ..choices.kernel import KernelChoices
from ..choices.profile import ProfileLike
from ..climbing import Watcher
from ..errors import (
    ConvergenceWarning,
    DimensionMismatchError,
    InvalidParameterError,
    ManyModesWarning,
    SingleModeWarning,
)
from ..estimator import Estimator
from ..fast.series import FastBandwidthRules, SeriesRules
from .bandwidth import DEFAULT_RULE, RULES, BandwidthRules
from .chosen import NOISE, ChosenRules, kernels_of
from .frame import Frame
from .kernels import KERNELS
from .rules import Clustering, Landmarks


def select_bandwidth(X: ArrayLike, rule: str = DEFAULT_RULE, kernel: str = "gaussian") -> Distances:
    """A bandwidth for each column of `X`, in that column's unit.

    Args:
        X: The data, one point a row.
        rule: `gradient`, `silverman`, `scott`, `cross-validation`, `plug-in` or `self-coverage`.
        kernel: The kernel that the bandwidth is for.
    """
    parameters.check_choice("rule", rule, RULES)
    parameters.check_choice("kernel", kernel, KERNELS)
    return FastBandwidthRules(rule, KERNELS[kernel]).select(as_points(X))


class KernelMeanShift(Estimator):
    """Mean shift on a kernel density estimate.

    Args:
        kernel: `gaussian`, `biweight`, or `epanechnikov` and its other name `uniform`.
        bandwidth: A number, one for each column, or the name of a rule of `select_bandwidth`.
            It is a Gaussian's sigma and the other kernels' radius. `None` means `gradient`.
        max_iter: The most moves in a climb. `None` means the profile's: 300 in `standard`.
        tol: A climb ends after a move of fewer bandwidths than this. `None` means the profile's:
            0.001 in `standard`.
        adaptive: Give each row its own bandwidth, wider where rows are sparse.
        cutoff: Ignore rows that are more than this many bandwidths away.
        max_neighbors: Use only this many of the nearest rows.
        standardize: Take the bandwidth in standard deviations. Results keep the data's units.
        labeling: `basin` for the mode that a row climbs to, or `nearest` for the nearest one.
            `None` means the profile's: `basin` in `standard`.
        profile: `standard`, `accord`, the path of a profile file, or a `Profile`.

    Attributes:
        cluster_centers_: The modes, densest first.
        labels_: Each row's cluster.
        n_samples_per_center_: The rows in each cluster.
        end_points_: Where each row's climb ended.
        n_iter_: The most moves in any climb.
        bandwidth_: The bandwidth that was used: a number, or one for each column.
        bandwidth_factors_: What each row's bandwidth is multiplied by.
        points_: The fitted rows. They define the density, so a saved model holds them.
    """

    rules_type: ClassVar[type[ChosenRules]] = SeriesRules
    bandwidth_rules: ClassVar[type[BandwidthRules]] = FastBandwidthRules

    n_samples_per_center_: Counts
    n_iter_: int
    bandwidth_: float | Distances

    def __init__(
        self,
        kernel: str = "gaussian",
        bandwidth: ArrayLike | None = None,
        max_iter: int | None = None,
        tol: float | None = None,
        adaptive: bool = False,
        cutoff: float | None = None,
        max_neighbors: int | None = None,
        standardize: bool = False,
        labeling: str | None = None,
        profile: ProfileLike = "standard",
    ) -> None:
        self.kernel = kernel
        self.bandwidth = bandwidth
        self.max_iter = max_iter
        self.tol = tol
        self.adaptive = adaptive
        self.cutoff = cutoff
        self.max_neighbors = max_neighbors
        self.standardize = standardize
        self.labeling = labeling
        self.profile = profile
        self._check_parameters()

    def fit(self, X: ArrayLike, y: object = None, *, watch: Watcher | None = None) -> Self:
        """Cluster the rows of `X`. `watch` is called with each step, measured in bandwidths."""
        with self._fitting():
            points = as_points(X)
            bandwidth = self.choose_bandwidth(points)
            rules, frame, scaled = self.prepare(points, bandwidth)
            clustering = rules.fit(scaled, scaled, watch)
        self._remember_columns(X, points)
        self.points_, self.bandwidth_ = points, bandwidth
        self.bandwidth_factors_ = np.ones(len(points)) if rules.factors is None else rules.factors
        self.cluster_centers_ = frame.outward(clustering.centers)
        self.labels_ = clustering.labels
        clustered = self.labels_[self.labels_ != NOISE]
        self.n_samples_per_center_ = np.bincount(clustered, minlength=len(clustering.centers))
        self.end_points_ = frame.outward(clustering.end_points)
        self.n_iter_ = clustering.n_iter
        # Kept in bandwidths: converting them back could round, and change a label.
        self.scaled_centers_ = clustering.centers
        self.landmarks_, self.landmark_labels_ = clustering.landmarks
        warn_if_unfinished(clustering)
        self._warn_of_mode_count(len(clustering.centers), len(points))
        return self

    def predict(self, X: ArrayLike) -> Indices:
        """The cluster of each row of `X`."""
        rules, _, scaled, new = self._at(X)
        landmarks = Landmarks(self.landmarks_, self.landmark_labels_)
        return rules.predict(scaled, new, self.scaled_centers_, landmarks)

    def density(self, X: ArrayLike) -> Distances:
        """The density estimate at each row of `X`."""
        rules, frame, scaled, new = self._at(X)
        return rules.density(scaled, new, frame.unit)

    def gradient(self, X: ArrayLike) -> Points:
        """The gradient of the density estimate at each row of `X`."""
        rules, frame, scaled, new = self._at(X)
        return rules.gradient(scaled, new, frame.unit)

    def move(self, X: ArrayLike) -> Points:
        """Where one move takes each row of `X`."""
        rules, frame, scaled, new = self._at(X)
        return frame.outward(rules.move(scaled, new)[0])

    def rules(self) -> ChosenRules:
        """The rules that this estimator follows, before they adapt to any data."""
        choices = self._choices()
        return self.rules_type(
            kernel=kernels_of(choices)[self.kernel],
            choices=choices,
            cutoff=None if self.cutoff is None else float(self.cutoff),
            max_neighbors=None if self.max_neighbors is None else int(self.max_neighbors),
            max_iter=None if self.max_iter is None else int(self.max_iter),
            tol=None if self.tol is None else float(self.tol),
            labeling=self.labeling,
            standardize=self.standardize,
        )

    def choose_bandwidth(self, points: Points) -> float | Distances:
        """KS-BANDWIDTH: the given one, or a rule's."""
        if self.bandwidth is None or isinstance(self.bandwidth, str):
            rules = self.rules()
            chosen = self.bandwidth_rules(self.bandwidth or DEFAULT_RULE, rules.kernel)
            return chosen.select(points) / rules.column_scales(points)
        given = np.array(self.bandwidth, np.float64)
        if given.ndim and len(given) != points.shape[1]:
            raise DimensionMismatchError(
                f"bandwidth has {len(given)} entries, but X has {points.shape[1]} columns"
            )
        return given if given.ndim else float(given)

    def prepare(
        self, points: Points, bandwidth: float | Distances
    ) -> tuple[ChosenRules, Frame, Points]:
        """The rules for these rows, their frame, and the rows measured in bandwidths."""
        rules = self.rules()
        frame = rules.frame(points, bandwidth)
        rules, scaled = replace(rules, unit=frame.unit), frame.inward(points)
        return rules.adapted(scaled) if self.adaptive else rules, frame, scaled

    def _at(self, X: ArrayLike) -> tuple[ChosenRules, Frame, Points, Points]:
        new = self._as_new_points(X)
        rules = replace(self.rules(), factors=self.bandwidth_factors_ if self.adaptive else None)
        frame = rules.frame(self.points_, self.bandwidth_)
        rules = replace(rules, unit=frame.unit)
        return rules, frame, frame.inward(self.points_), frame.inward(new)

    def _choices(self) -> KernelChoices:
        return self.loaded_profile().kernel

    def _check_parameters(self) -> None:
        """KS-PARAMS."""
        choices = self._choices()
        parameters.check_choice("kernel", self.kernel, kernels_of(choices))
        if self.labeling is not None:
            parameters.check_choice("labeling", self.labeling, ("basin", "nearest"))
        parameters.check_flag("adaptive", self.adaptive)
        parameters.check_flag("standardize", self.standardize)
        _check_bandwidth(self.bandwidth)
        for name in "tol", "cutoff":
            if getattr(self, name) is not None:
                parameters.check_positive(name, getattr(self, name))
        for name in "max_iter", "max_neighbors":
            if getattr(self, name) is not None:
                parameters.check_integer(name, getattr(self, name), 1)
        for name, taken in ("adaptive", choices.takes_adaptive), ("cutoff", choices.takes_cutoff):
            if getattr(self, name) and not taken:
                profile = self.loaded_profile().name
                raise InvalidParameterError(f"the {profile} profile has no {name}")
        if np.asarray(self.bandwidth).ndim and not choices.takes_bandwidth_per_column:
            profile = self.loaded_profile().name
            raise InvalidParameterError(f"the {profile} profile has no bandwidth for each column")

    def _warn_of_mode_count(self, modes: int, rows: int) -> None:
        """KS-WARN."""
        if modes == 1:
            message = "there is only one mode; a smaller bandwidth may show more"
            warnings.warn(message, SingleModeWarning, stacklevel=3)
        if rows >= 10 and 2 * modes >= rows:
            message = f"there are {modes} modes for {rows} rows; a larger bandwidth gives fewer"
            warnings.warn(message, ManyModesWarning, stacklevel=3)


def warn_if_unfinished(clustering: Clustering) -> None:
    if clustering.unfinished:
        message = f"{clustering.unfinished} of the seeds ran out of moves before reaching a mode"
        warnings.warn(message, ConvergenceWarning, stacklevel=3)


def _check_bandwidth(bandwidth: object) -> None:
    if isinstance(bandwidth, str):
        parameters.check_choice("a bandwidth rule", bandwidth, RULES)
    elif bandwidth is not None:
        entries = np.array(bandwidth, object)
        if entries.ndim > 1 or entries.size == 0:
            parameters.refuse("bandwidth", "a number, one for each column, or a rule", bandwidth)
        for entry in entries.flat:
            parameters.check_positive("bandwidth", entry)
