"""What every estimator shares: scikit-learn's conventions, and saving."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import model_file
from .arrays import Indices, Points, as_points
from .choices.profile import Profile, load_profile
from .errors import DimensionMismatchError, InvalidParameterError, ModelFileError, NotFittedError


class Estimator(ABC):
    """MS-STATE, KS-STATE, KM-STATE: all that a fit learns is kept on the instance."""

    profile: Any  # a name, a path or a Profile
    cluster_centers_: NDArray[Any]  # float64, unless the profile keeps float32 data in float32
    labels_: Indices
    n_features_in_: int
    _loaded: tuple[object, Profile] | None = None  # `profile` as it was given, and as it was read

    @abstractmethod
    def fit(self, X: ArrayLike, y: object = None) -> Self: ...

    @abstractmethod
    def predict(self, X: ArrayLike) -> Indices: ...

    @abstractmethod
    def _check_parameters(self) -> None: ...

    def fit_predict(self, X: ArrayLike, y: object = None) -> Indices:
        """Fit, and return `labels_`."""
        return self.fit(X).labels_

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Change parameters. If one is refused, none is changed."""
        if unknown := sorted(params.keys() - self.get_params().keys()):
            raise InvalidParameterError(f"{type(self).__name__} has no parameter {unknown[0]!r}")
        profile = load_profile(params["profile"]) if "profile" in params else self.loaded_profile()
        type(self)(**self.get_params() | params | {"profile": profile})
        vars(self).update(params, _loaded=(params.get("profile", self.profile), profile))
        return self

    def loaded_profile(self) -> Profile:
        """The profile in force. A file is read when it is named and at each fit, and never else."""
        if self._loaded is None or self._loaded[0] is not self.profile:
            self._loaded = self.profile, load_profile(self.profile)
        return self._loaded[1]

    def save(self, path: str | PathLike[str]) -> None:
        """MS-SAVE, KM-SAVE: write the fitted model as JSON. A failed save leaves the old file."""
        self._check_fitted()
        self._check_parameters()
        results = {name: value for name, value in vars(self).items() if name.endswith("_")}
        if self.cluster_centers_.dtype == np.float32:  # JSON has one type of number
            results["is_float32_"] = True
        parameters = self.get_params() | {"profile": self.loaded_profile()}
        model_file.write(path, model_file.Model(type(self).__name__, parameters, results))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """MS-SAVE, KM-SAVE: read a model that `save` wrote."""
        model = model_file.read(path)
        if model.estimator != cls.__name__:
            raise ModelFileError(
                f"{path} holds a {model.estimator!r} model, not a {cls.__name__};"
                f" read it with {model.estimator}.load"
            )
        try:
            estimator = cls(**model.parameters)
        except (TypeError, InvalidParameterError) as error:
            raise ModelFileError(f"{path} holds a model with unknown rules: {error}") from None
        vars(estimator).update(model.results)
        if vars(estimator).pop("is_float32_", False):
            estimator.cluster_centers_ = estimator.cluster_centers_.astype(np.float32)
        return estimator

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = [
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(defaults[name].default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so the import cannot fail and is no dependency.
        from sklearn.utils import Tags, TargetTags, TransformerTags

        transforms = TransformerTags() if hasattr(self, "transform") else None
        return Tags("clusterer", TargetTags(required=False), transformer_tags=transforms)

    @contextmanager
    def _fitting(self) -> Iterator[None]:
        """Read the profile again. If the fit fails, the earlier results keep their own profile."""
        earlier, self._loaded = self._loaded, None
        try:
            self._check_parameters()
            yield
        except BaseException:
            self._loaded = earlier
            raise

    def _centers(self) -> Points:
        """The centres as the rules take them, which is in float64."""
        return np.asarray(self.cluster_centers_, np.float64)

    def _check_fitted(self) -> None:
        if not hasattr(self, "cluster_centers_"):
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet: call fit first")

    def _remember_columns(self, X: ArrayLike, points: Points) -> None:
        self.n_features_in_ = points.shape[1]
        vars(self).pop("feature_names_in_", None)
        if names := _column_names(X):
            self.feature_names_in_ = np.array(names)

    def _as_new_points(self, X: ArrayLike) -> Points:
        """Rows to predict: they must have the fitted columns, in the fitted order."""
        self._check_fitted()
        self._check_parameters()
        points = as_points(X, copy=False)
        if points.shape[1] != self.n_features_in_:
            raise DimensionMismatchError(
                f"X has {points.shape[1]} features, but {type(self).__name__} is expecting"
                f" {self.n_features_in_} features as input"
            )
        names = _column_names(X)
        if names and hasattr(self, "feature_names_in_") and names != list(self.feature_names_in_):
            raise DimensionMismatchError(
                f"X has the columns {names}, but the model has {self.feature_names_in_.tolist()}"
            )
        return points


def _column_names(X: ArrayLike) -> list[str]:
    names = list(getattr(X, "columns", []))
    return names if all(isinstance(name, str) for name in names) else []
