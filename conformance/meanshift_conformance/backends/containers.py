"""One table in each of the forms in which a library's users hold their data."""

from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import UnsupportedError

FILLER = 99  # finite, and within every number type, so misreading it raises no alarm
NOT_ARRAYS = ("lists", "data_frame", "named_data_frame")


def contained(table: NDArray[Any], container: str | None) -> Any:
    """The same rows and columns, whatever the memory behind them holds."""
    match container:
        case "column_major":
            return np.asfortranarray(table)
        case "strided":
            wider = np.full([2 * length for length in table.shape], FILLER, table.dtype)
            wider[::2, ::2] = table
            return wider[::2, ::2]
        case "reversed":
            # A library that reads on from the first value stays inside the block.
            return np.concatenate([np.flip(table)] * 2)[len(table) - 1 :: -1, ::-1]
        case "read_only":
            view = table.view()
            view.flags.writeable = False
            return view
        case "big_endian":
            return table.astype(table.dtype.newbyteorder(">"))
        case "lists":
            return table.tolist()
        case "data_frame":
            return import_module("pandas").DataFrame(table)
        case "named_data_frame":
            # Neither the index nor the names are in order, as after a shuffle and a selection.
            index, columns = (range(length, 0, -1) for length in table.shape)
            names = [f"x{number}" for number in columns]
            return import_module("pandas").DataFrame(table, [row - 1 for row in index], names)
    return table


def is_refusal(error: Exception, container: str) -> bool:
    """Libraries refuse with types of their own, so this lists what only an accident raises."""
    if isinstance(error, AttributeError):
        return container in NOT_ARRAYS  # its message names the type that was given
    is_from_indexing = type(error).__name__ == "InvalidIndexError"  # pandas's, for frame[:, 0]
    return not (is_from_indexing or isinstance(error, LookupError | ArithmeticError | NameError))


class Unchanged:
    """Tells whether the tables handed to a library still hold the same bytes."""

    def __init__(self, *values: Any) -> None:
        self.values = list(values)
        self.before = _content(self.values)

    def __bool__(self) -> bool:
        return bool(_content(self.values) == self.before)

    def overwrite(self, table: Any) -> None:
        """Reuse a table as its owner may. Only the library's own changes count against it."""
        if not (isinstance(table, np.ndarray) and table.flags.writeable):
            raise UnsupportedError("only a writable array is overwritten")
        if self:
            table.fill(FILLER)
            self.before = _content(self.values)


def _content(value: Any) -> Any:
    if isinstance(value, list):
        return [_content(item) for item in value]
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        return array.shape, array.tobytes()
    return repr(value) if isinstance(value, float | int) else None
