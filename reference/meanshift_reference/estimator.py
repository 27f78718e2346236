"""What every estimator shares: scikit-learn's conventions, and saving."""

import inspect
from abc import ABC, abstractmethod
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import model_file
from .arrays import Indices, Points, as_points
from .errors import DimensionMismatchError, InvalidParameterError, ModelFileError, NotFittedError


class Estimator(ABC):
    """MS-STATE, KS-STATE, KM-STATE: all that a fit learns is kept on the instance."""

    profile: Any  # a name, a path or a Profile
    cluster_centers_: Points
    labels_: Indices
    n_features_in_: int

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
        type(self)(**self.get_params() | params)
        vars(self).update(params)
        return self

    def save(self, path: str | PathLike[str]) -> None:
        """MS-SAVE, KM-SAVE: write the fitted model as JSON. A failed save leaves the old file."""
        self._check_fitted()
        self._check_parameters()
        results = {name: value for name, value in vars(self).items() if name.endswith("_")}
        model_file.write(path, model_file.Model(type(self).__name__, self.get_params(), results))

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
        points = as_points(X)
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
