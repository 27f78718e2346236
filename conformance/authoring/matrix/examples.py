"""Hold each small example in a manifest to the library's answer and to the oracle's."""

import numpy as np

from meanshift_conformance.backends.base import Backend
from meanshift_conformance.backends.target import Target
from meanshift_conformance.formats.cases import Json

from .manifest import Library
from .running import LibraryError, profile_path, target_of

TIMEOUT = 60  # seconds
DIGITS = 1e-12  # the relative difference that another processor may make
LENGTHS = {"X", "init", "predict", "bandwidth", "centers"}


def run(library: Library) -> None:
    examples = [cause.example for cause in library.cause if cause.example]
    if not examples:
        return
    with target_of(library).open() as backend:
        for example in examples:
            given, right = (_in_unit(part, example.unit) for part in (example.input, example.right))
            profile = profile_path(library) if example.own_rules else None
            with Target("reference", profile).open() as oracle:
                _require("the oracle", oracle, example.operation, given, right)
            _require("it", backend, example.operation, example.input, example.gives)


def _in_unit(values: Json, unit: float) -> Json:
    return values | {name: np.divide(values[name], unit).tolist() for name in LENGTHS & {*values}}


def _require(who: str, backend: Backend, operation: str, given: Json, claimed: Json) -> None:
    backend.start()
    answer = backend.ask(operation, given, TIMEOUT)
    output = answer.output or {"error": answer.message}
    if not all(name in output and _is_same(output[name], claimed[name]) for name in claimed):
        raise LibraryError(f"for {given}, {who} gives {output}, and not {claimed}")


def _is_same(got: object, claimed: object) -> bool:
    if isinstance(claimed, str):
        return claimed in str(got)
    ours, theirs = np.array(got, float), np.array(claimed, float)
    return ours.shape == theirs.shape and np.allclose(ours, theirs, DIGITS, 0, equal_nan=True)
