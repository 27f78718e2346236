"""From a file's bytes to its rows. The end of its name gives the format."""

import io
import json
import re
from typing import Any

import chardet
import numpy as np

from .delimited import read_delimited
from .table import Block, DataError

# Left to choose freely, chardet reads "größe" above a page of digits as Chinese.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
OTHER_TEXT = (".geojson", ".htm", ".html", ".libsvm", ".mtx", ".ply", ".xml", ".yaml", ".yml")
MOST_LINES = 5_000_000
_LINES = re.compile(r".*[]}]\s*\n[\[{]")  # one value after another, with no comma


def read_block(content: bytes, suffix: str, count: int | None) -> Block:
    if content.startswith(np.lib.format.MAGIC_PREFIX):
        return _npy(content)
    encoding = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
    if encoding["encoding"] is None or suffix in OTHER_TEXT:
        name = f"this {suffix} file" if suffix else "it"
        raise DataError(f"{name} is not delimited text, JSON, ARFF or .npy; save it as CSV")
    text = content.decode(encoding["encoding"], errors="replace")
    if max(text.count("\n"), text.count("\r")) > MOST_LINES:
        raise DataError(f"it is over the limit of {MOST_LINES:,} lines; use a sample of it")
    if suffix == ".arff":
        return _arff(text)
    if suffix in (".jsonl", ".ndjson") or (suffix == ".json" and _LINES.match(text)):
        lines = {at: line for at, line in enumerate(text.split("\n"), 1) if line.strip()}
        block = _records([_json(line, at) for at, line in lines.items()])
        return block._replace(lines=list(lines), unit="line")
    if re.fullmatch(r"\s*\[[-\d,\s]+\]\s*", text):  # printed labels
        return _records(re.findall(r"-?\d+", text))
    return _records(_json(text, 1)) if suffix == ".json" else read_delimited(text, count)


def _npy(content: bytes) -> Block:
    try:
        array = np.load(io.BytesIO(content), allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        raise DataError(f"this is not a plain array of numbers: {error}") from None
    if array.dtype.kind not in "iuf" or array.ndim not in (1, 2) or array.size == 0:
        raise DataError(f"it holds {array.dtype} in the shape {array.shape}, not a table of reals")
    return Block([], array.reshape(len(array), -1), range(1, len(array) + 1))


def _arff(text: str) -> Block:
    from scipy.io import arff

    try:
        data, meta = arff.loadarff(io.StringIO(text, newline=None))
    except Exception as error:  # SciPy raises nearly anything on a damaged file
        raise DataError(f"SciPy cannot read it as ARFF ({error!r}); save it as CSV") from None
    nominal = [at for at, kind in enumerate(meta.types()) if kind == "nominal"]
    return _records(data.tolist())._replace(header=meta.names(), categories=nominal)


def _json(text: str, line: int) -> Any:
    """Numbers stay text, since `verify` needs their digits."""
    try:
        return json.loads(text, parse_float=str, parse_int=str, parse_constant=str)
    except (json.JSONDecodeError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        raise DataError(f"line {line} is not JSON ({getattr(error, 'msg', error)})") from None


def _records(rows: Any) -> Block:
    """A list of values, of lists or of objects; or columns by name, as pandas writes them."""
    if isinstance(rows, dict):
        columns = {k: dict(enumerate(v)) if isinstance(v, list) else v for k, v in rows.items()}
        keys = {tuple(column) if isinstance(column, dict) else () for column in columns.values()}
        if len(keys) == 1 and "".join(map(str, index := keys.pop())).isdecimal():
            rows = [{name: column[at] for name, column in columns.items()} for at in index]
    if not isinstance(rows, list) or not rows:
        raise DataError("it holds no list of rows; from pandas, write orient='records'")
    header = list(dict.fromkeys(name for row in rows if isinstance(row, dict) for name in row))
    cells: list[list[str]] = []
    for row in rows:
        values = [row.get(name) for name in header] if isinstance(row, dict) else row
        cells.append([*map(_cell, values if isinstance(values, list | tuple) else [values])])
        if isinstance(row, dict) != bool(header) or not 0 < len(cells[-1]) == len(cells[0]):
            raise DataError(f"row {len(cells)} is empty, or has another shape than the first")
    return Block(header, cells, range(1, len(rows) + 1))


def _cell(value: Any) -> str:
    return "" if value is None else value.decode() if isinstance(value, bytes) else str(value)
