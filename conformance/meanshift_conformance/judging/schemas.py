"""JSON Schemas of the fixture, protocol, baseline and report formats, made from their types."""

from typing import Any

import msgspec

from ..formats.baselines import Heading, Held, KnownBugs
from ..formats.cases import Case, Json
from ..formats.protocol import Hello, Reply, Request, RunnerHello
from ..formats.verdicts import Report
from ..registry.essentials import NEEDS
from .operations import operations

DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
NUMBER = {"anyOf": [{"type": "number"}, {"enum": ["NaN", "Infinity", "-Infinity"]}]}


def schemas() -> dict[str, Json]:
    """Each schema, by its file name."""
    return {
        "fixture.schema.json": _with_inputs([Case], Case, "operation"),
        "protocol.schema.json": _with_inputs([RunnerHello, Hello, Request, Reply], Request, "op"),
        "baseline.schema.json": _any_of(Heading, Held, KnownBugs),
        "report.schema.json": DIALECT | msgspec.json.schema(Report),
    }


def _any_of(*roots: type) -> Json:
    references, definitions = msgspec.json.schema_components(roots)
    return DIALECT | {"anyOf": list(references), "$defs": definitions}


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
    for name in (operations()[name].output_type.__name__ for name in NEEDS):
        _allow_labels_alone(definitions[name])
    if "Reply" in definitions:
        definitions["Reply"] |= _either_output_or_error(definitions)
    numbers = _with_spelt_numbers(definitions) | {"Number": NUMBER}
    return DIALECT | {"anyOf": list(references[: len(roots)]), "$defs": numbers}


def _allow_labels_alone(output: Json) -> None:
    """Its type has centres, as every judge of a profile needs them."""
    output["required"].remove("centers")
    centers = {"anyOf": [output["properties"]["centers"], {"type": "null"}], "default": None}
    output["properties"]["centers"] = centers


def _either_output_or_error(definitions: Json) -> Json:
    """A reply does not name its operation, so its output is that of any one."""
    names = dict.fromkeys(op.output_type.__name__ for op in operations().values())
    outputs = [{"$ref": f"#/$defs/{name}"} | _at_least_one(definitions[name]) for name in names]
    answer = {"output": {"anyOf": outputs}, "error": {"type": "null"}}
    refusal = {"output": {"type": "null"}, "error": {"type": "string"}}
    return {
        "oneOf": [
            {"required": ["output"], "properties": answer},
            {"required": ["error"], "properties": refusal},
        ]
    }


def _at_least_one(output: Json) -> Json:
    """An output whose keys are all optional would otherwise match any object."""
    keys = [] if output.get("required") else output["properties"]
    return {"anyOf": [{"required": [key]} for key in keys]} if keys else {}


def _with_spelt_numbers(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_with_spelt_numbers(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if schema.get("type") == "number":
        return {k: v for k, v in schema.items() if k != "type"} | {"$ref": "#/$defs/Number"}
    return {key: _with_spelt_numbers(value) for key, value in schema.items()}
