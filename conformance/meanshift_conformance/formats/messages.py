"""What the inputs and outputs of all clustering operations share."""

from typing import Any, Literal, TypeAlias, get_args

from msgspec import Struct

Rows: TypeAlias = list[list[float]]
DataType: TypeAlias = Literal[
    "float32", "float16", "int8", "uint8", "int16", "uint16", "int32", "int64"
]
Container: TypeAlias = Literal[
    "column_major",
    "strided",
    "reversed",
    "read_only",
    "big_endian",
    "lists",
    "data_frame",
    "named_data_frame",
]
TABLES = ("X", "init", "seeds", "predict", "at")  # the keys of an input that hold points
CONTAINERS: tuple[Container, ...] = get_args(Container)


class Message(Struct, frozen=True, kw_only=True, omit_defaults=True):
    pass


class DataInput(Message, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`dtype` asks the adapter to hand `X` and `predict` to the library in that number type.

    `container` asks it to hand over every table in that form.
    """

    X: Rows
    dtype: DataType | None = None
    container: Container | None = None


class Call(Message, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A call whose result, or failure, is ignored.

    Estimator 0 is the one that is judged. Any other is made at its first call, with the request's
    parameters, and `parameters` in place of those of the same name.
    """

    estimator: int
    method: Literal["fit", "predict"]
    X: Rows
    parameters: dict[str, Any] = {}


class FitInput(DataInput, frozen=True, kw_only=True):
    """A fit of `X`, then a prediction of the rows in `predict`.

    `fit_first`: fit the same estimator to these rows, and predict them, before fitting `X`.
    `fit_predict`: take the labels from the library's `fit_predict`.
    `reload`: save the fitted model, load it, and answer from the loaded one.
    `skip_fit`: predict without fitting.
    `calls_before`, `calls_after`: made just before and just after the fit of `X`.
    `overwrite_data`: fill the table that held `X` with other numbers as soon as the fit returns.
    """

    predict: Rows | None = None
    fit_first: Rows | None = None
    fit_predict: bool = False
    reload: bool = False
    skip_fit: bool = False
    calls_before: list[Call] = []
    calls_after: list[Call] = []
    overwrite_data: bool = False


class FitOutput(Message, frozen=True, kw_only=True):
    """`predicted` is required when the input has `predict`."""

    centers: Rows
    labels: list[int]
    predicted: list[int] | None = None
    n_iter: int | None = None
    input_unchanged: bool | None = None
