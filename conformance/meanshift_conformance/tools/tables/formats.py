"""From a file's bytes to its rows. The end of its name gives the format."""

import io
import json
import re
import zipfile
from typing import Any

import chardet
import numpy as np

from .delimited import find_table, read_delimited
from .numerals import is_number
from .table import Block, DataError

# Left to choose freely, chardet reads "größe" above a page of digits as Chinese.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
OTHER_TEXT = (".geojson", ".htm", ".html", ".libsvm", ".mtx", ".ply", ".xml", ".yaml", ".yml")
SPREADSHEETS = (".ods", ".xls", ".xlsm", ".xlsx")
MOST_LINES = 5_000_000
MOST_BYTES = 200_000_000
MOST_CELLS = 25_000_000  # in Parquet, which can pack any number of them into a few bytes
TOO_LARGE = f"it is over the limit of {MOST_BYTES // 10**6} MB; use a sample of it"
# liac-arff knows no dates, and would drop the decimals that Weka allows in an integer.
_ARFF_AS_TEXT = re.compile(
    r"""(?im)^(\s*@attribute\s+(?:'.*?'|".*?"|[^'"\s]+)\s+)(integer|date\b.*)"""
)
_LINES = re.compile(r".*[]}]\s*\n[\[{]")  # one value after another, with no comma


def read_block(content: bytes, suffix: str, count: int | None) -> Block:
    if content.startswith(np.lib.format.MAGIC_PREFIX):
        return _npy(content)
    if suffix in (*SPREADSHEETS, ".parquet", ".pq"):
        try:
            return _spreadsheet(content, count) if suffix in SPREADSHEETS else _parquet(content)
        except ImportError:
            raise DataError(
                f"{suffix} needs an extra: pip install 'meanshift-spec[tables]'"
            ) from None
        except DataError:
            raise
        except Exception as error:  # each library has its own errors for a damaged file
            raise DataError(f"it cannot be read as {suffix} ({error})") from None
    encoding = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
    if encoding["encoding"] is None or suffix in OTHER_TEXT:
        name = f"this {suffix} file" if suffix else "it"
        raise DataError(f"{name} is not in a format that can be read; save it as CSV")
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


def _spreadsheet(content: bytes, count: int | None) -> Block:
    """The first sheet that has a number. Its titles and header are found as in delimited text."""
    from python_calamine import load_workbook

    if zipfile.is_zipfile(file := io.BytesIO(content)):
        unpacked = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
        if unpacked > MOST_BYTES:
            raise DataError(TOO_LARGE)
    book = load_workbook(io.BytesIO(content))
    for sheet in map(book.get_sheet_by_name, book.sheet_names):
        cells = [[str(cell) for cell in row] for row in sheet.to_python()]
        if any(is_number(cell) for row in cells for cell in row):
            break
    rows = [[re.sub(r"^(-?\d+)\.0$", r"\1", cell) for cell in row] for row in cells]
    numbered = enumerate(rows, sheet.start[0] + 1 if sheet.start else 1)
    block = find_table({at: row for at, row in numbered if any(row)}, "", count)
    others = [f"left out the sheet {name}" for name in book.sheet_names if name != sheet.name]
    return block._replace(notes=others)


def _parquet(content: bytes) -> Block:
    from pyarrow import parquet

    file = parquet.ParquetFile(io.BytesIO(content))
    if file.metadata.num_rows * file.metadata.num_columns > MOST_CELLS:
        raise DataError(f"it is over the limit of {MOST_CELLS:,} cells; use a sample of it")
    return _records(file.read().to_pylist())


def _arff(text: str) -> Block:
    import arff

    try:
        file = arff.load(io.StringIO(_ARFF_AS_TEXT.sub(r"\1string", text), newline=None))
    except Exception as error:  # it raises nearly anything on a damaged file
        raise DataError(f"it cannot be read as ARFF ({error}); save it as CSV") from None
    names, kinds = zip(*file["attributes"], strict=True)
    nominal = [at for at, kind in enumerate(kinds) if isinstance(kind, list)]
    return _records(file["data"])._replace(header=list(names), categories=nominal)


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
        cells.append([*map(_cell, values if isinstance(values, list) else [values])])
        if isinstance(row, dict) != bool(header) or not 0 < len(cells[-1]) == len(cells[0]):
            raise DataError(f"row {len(cells)} is empty, or has another shape than the first")
    return Block(header, cells, range(1, len(rows) + 1))


def _cell(value: Any) -> str:
    return "" if value is None else str(value)
