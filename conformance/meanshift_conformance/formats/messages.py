"""What the inputs and outputs of all clustering operations share."""

from typing import Literal, TypeAlias

from msgspec import Struct

Rows: TypeAlias = list[list[float]]
DataType: TypeAlias = Literal["float32", "int8", "uint8", "int16", "uint16", "int32", "int64"]


class Message(Struct, frozen=True, kw_only=True, omit_defaults=True):
    pass


class DataInput(Message, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`dtype` asks the adapter to hand `X` and `predict` to the library in that number type."""

    X: Rows
    dtype: DataType | None = None


class FitInput(DataInput, frozen=True, kw_only=True):
    """A fit of `X`, then a prediction of the rows in `predict`.

    `fit_first`: fit the same estimator to these rows, and predict them, before fitting `X`.
    `fit_predict`: take the labels from the library's `fit_predict`.
    `reload`: save the fitted model, load it, and answer from the loaded one.
    `skip_fit`: predict without fitting.
    """

    predict: Rows | None = None
    fit_first: Rows | None = None
    fit_predict: bool = False
    reload: bool = False
    skip_fit: bool = False


class FitOutput(Message, frozen=True, kw_only=True):
    """`predicted` is required when the input has `predict`."""

    centers: Rows
    labels: list[int]
    predicted: list[int] | None = None
    n_iter: int | None = None
    input_unchanged: bool | None = None
