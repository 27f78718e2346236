"""JSON Schemas of the fixture, protocol and report formats, made from their types."""

from typing import Any

import msgspec

from ..formats.cases import Case, Json
from ..formats.protocol import Greeting, Hello, Reply, Request
from ..formats.verdicts import Report
from .operations import operations

DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
NUMBER = {"anyOf": [{"type": "number"}, {"enum": ["NaN", "Infinity", "-Infinity"]}]}


def schemas() -> dict[str, Json]:
    """Each schema, by its file name."""
    return {
        "fixture.schema.json": _with_inputs([Case], Case, "operation"),
        "protocol.schema.json": _with_inputs([Greeting, Hello, Request, Reply], Request, "op"),
        "report.schema.json": DIALECT | msgspec.json.schema(Report),
    }


def _with_inputs(roots: list[type], carrier: type, key: str) -> Json:
    """A schema in which `carrier`'s `input` has the type of the operation that `key` names."""
    known = operations().values()
    messages = [kind for op in known for kind in (op.input_type, op.output_type)]
    references, definitions = msgspec.json.schema_components([*roots, *messages])
    definitions[carrier.__name__]["allOf"] = [
        {
            "if": {"properties": {key: {"const": op.name}}},
            "then": {"properties": {"input": {"$ref": f"#/$defs/{op.input_type.__name__}"}}},
        }
        for op in known
    ]
    numbers = _with_spelt_numbers(definitions) | {"Number": NUMBER}
    return DIALECT | {"anyOf": list(references[: len(roots)]), "$defs": numbers}


def _with_spelt_numbers(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_with_spelt_numbers(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if schema.get("type") == "number":
        return {k: v for k, v in schema.items() if k != "type"} | {"$ref": "#/$defs/Number"}
    return {key: _with_spelt_numbers(value) for key, value in schema.items()}
