"""A fitted model with all that came before it: the columns, standardising and PCA."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from meanshift_reference import model_file
from meanshift_reference.arrays import Indices, Points, as_points
from meanshift_reference.errors import DimensionMismatchError, ModelFileError
from meanshift_reference.estimator import Estimator

from ..errors import CannotJudgeError
from ..files import write_bytes
from .exploring import CLUSTERERS
from .exploring.methods import method_type
from .exploring.preparing import Preparation
from .tables.columns import column_names, listed
from .tables.reading import read_table
from .tables.table import Table

KIND = "Pipeline"  # so that an estimator's own `load`, which would skip the preparation, refuses
VERSION = 1


@dataclass(frozen=True)
class Columns:
    """How to find the fitted columns in another file."""

    names: list[str]
    wanted: list[str] | None = None  # names or numbers; None for every column of numbers
    if_named: bool = False  # a file with no header may give them in their order

    @classmethod
    def of(cls, table: Table, chosen: bool) -> Self:
        if all(table.block.header.count(name) == 1 for name in table.names):
            return cls(table.names, table.names, table.columns == sorted(table.columns))
        return cls(table.names, [str(at + 1) for at in table.columns] if chosen else None)

    def read(
        self, source: str | Path, instead: Sequence[str] | None, skip_missing: bool | None = None
    ) -> Table:
        def wanted(header: list[str]) -> Sequence[str] | None:
            return instead or (self.wanted if header or not self.if_named else None)

        table = read_table(source, wanted, skip_missing=skip_missing)
        if len(table.names) != len(self.names):
            raise CannotJudgeError(
                f"{source} has {len(table.names)} column(s) of numbers ({listed(table.names)}),"
                f" but the fit takes {len(self.names)} ({listed(self.names)})"
            )
        return table


@dataclass(frozen=True)
class Pipeline:
    """What `meanshift-spec cluster --save` writes. `Pipeline.load(path)` reads it."""

    algorithm: str
    columns: Columns
    preparation: Preparation
    estimator: Estimator

    @property
    def centers(self) -> Points:
        """In the user's units."""
        return self.preparation.backward(self.estimator.cluster_centers_)

    def predict(self, X: ArrayLike) -> Indices:
        """The cluster of each row, given in the file's units. A data frame is read by name."""
        names, frame = self.columns.names, cast(Any, X)
        if self.columns.wanted == names and hasattr(X, "columns"):
            own = {str(name): name for name in frame.columns}
            if absent := [name for name in names if name not in own]:
                raise DimensionMismatchError(f"X lacks the fitted column(s) {listed(absent)}")
            X = frame[[own[name] for name in names]]
        return self.estimator.predict(self.preparation.forward(as_points(X, columns=len(names))))

    def sizes(self, labels: Indices) -> list[int]:
        counts = np.bincount(labels[labels >= 0], minlength=len(self.estimator.cluster_centers_))
        return [int(count) for count in counts]

    def save(self, path: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            self.estimator.save(draft := Path(folder, "model.json"))
            results = {
                "columns": asdict(self.columns),
                "preparation": asdict(self.preparation),
                "model": json.loads(draft.read_bytes()),
            }
            parameters = {"profile": self.estimator.loaded_profile(), "version": VERSION}
            model_file.write(draft, model_file.Model(KIND, parameters, results))
            write_bytes(path, draft.read_bytes())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """What `save` wrote, or what an estimator's own `save` wrote."""
        saved = model_file.read(path)
        if saved.estimator != KIND:
            algorithm, estimator = _load_estimator(saved.estimator, path)
            return cls(algorithm, _columns_of(estimator), Preparation(), estimator)
        if (version := saved.parameters.get("version")) != VERSION:
            raise ModelFileError(f"{path} has version {version}; this release reads {VERSION}")
        model: dict[str, Any] = saved.results["model"]
        with tempfile.TemporaryDirectory() as folder:
            (draft := Path(folder, "model.json")).write_text(json.dumps(model))
            algorithm, estimator = _load_estimator(model["estimator"], draft)
        columns, preparation = saved.results["columns"], saved.results["preparation"]
        return cls(algorithm, Columns(**columns), Preparation(**preparation), estimator)


def _load_estimator(name: str, path: str | Path) -> tuple[str, Estimator]:
    for algorithm in CLUSTERERS:
        if (estimator_type := method_type(algorithm).estimator_type).__name__ == name:
            return algorithm, estimator_type.load(path)
    raise ModelFileError(f"the file holds a {name!r} model, which this release does not know")


def _columns_of(estimator: Estimator) -> Columns:
    names = [str(name) for name in getattr(estimator, "feature_names_in_", [])]
    if names:
        return Columns(names, names, if_named=True)
    return Columns(column_names([], estimator.n_features_in_))
