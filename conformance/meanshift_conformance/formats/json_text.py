"""JSON as this project writes it: non-finite numbers spelt out, and one table row a line."""

import json
import math
from typing import Any

import msgspec
import numpy as np

WIDTH = 100


def spell(value: Any) -> Any:
    """Plain JSON values, with "NaN", "Infinity" and "-Infinity" for what JSON cannot write."""
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind == "f":
            value = value.astype(np.float64)
        plain = value.dtype.kind in "biuf" and np.isfinite(value).all()
        return value.tolist() if plain else spell(value.tolist())
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    if isinstance(value, dict):
        return {key: spell(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [spell(item) for item in value]
    return value


def unspell(value: Any) -> Any:
    """The number that a spelt-out value stands for. Other values are left alone."""
    return float(value) if value in ("NaN", "Infinity", "-Infinity") else value


def readable(value: Any) -> str:
    """A whole file, laid out so that a change shows as a small diff."""
    return _layout(spell(msgspec.to_builtins(value)), "") + "\n"


def _layout(value: Any, indent: str) -> str:
    line = json.dumps(value, ensure_ascii=False, allow_nan=False)
    if len(indent) + len(line) <= WIDTH - 20 or not isinstance(value, dict | list):
        return line
    inner = indent + "  "
    if isinstance(value, dict):
        lines = [f"{json.dumps(key)}: {_layout(item, inner)}" for key, item in value.items()]
    elif all(isinstance(item, int) for item in value):
        lines = [json.dumps(value[at : at + 20])[1:-1] for at in range(0, len(value), 20)]
    else:
        lines = [json.dumps(item) if _is_row(item) else _layout(item, inner) for item in value]
    body = ",\n".join(inner + text for text in lines)
    return f"{line[0]}\n{body}\n{indent}{line[-1]}"


def _is_row(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(item, dict) for item in value)
