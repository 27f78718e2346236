"""The ways in which the oracle refuses. Each `code` is the protocol's name for it."""

from typing import ClassVar


class RefusalError(ValueError):
    """The base of every refusal."""

    code: ClassVar[str]


class InvalidParameterError(RefusalError):
    """A parameter is out of range, not finite, or of the wrong type."""

    code = "invalid_parameter"


class NotFittedError(RefusalError):
    """The estimator was used before `fit`."""

    code = "not_fitted"


class EmptyInputError(RefusalError):
    """The data has no rows or no columns."""

    code = "empty_input"


class DimensionMismatchError(RefusalError):
    """Two inputs do not have the same columns."""

    code = "dimension_mismatch"


class NonFiniteError(RefusalError):
    """The data holds NaN or an infinity."""

    code = "non_finite"


class InvalidInputError(RefusalError):
    """The data is not a table of numbers, or has no answer under these parameters."""

    code = "invalid_input"


class ModelFileError(RefusalError):
    """A saved model cannot be read, or was made under other rules."""

    code = "model_file"


class ConvergenceWarning(UserWarning):
    """An iteration ran out of steps before it met its stop rule."""


class EmptyClustersWarning(ConvergenceWarning):
    """k-means ended with clusters that have no rows, as it must with too few distinct rows."""


class SingleModeWarning(UserWarning):
    """A fit found only one mode."""


class ManyModesWarning(UserWarning):
    """A fit found at least half as many modes as rows."""
