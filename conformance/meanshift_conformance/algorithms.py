"""The algorithms. Each is a subpackage whose modules have the same names and the same jobs.

Parts are imported by name, one at a time, so that a backend's process never loads a judge.
"""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Literal

ALGORITHMS = ("flat",)

Part = Literal["clauses", "binding", "judge", "golden", "mistakes", "variants", "strategies"]


def part(algorithm: str, name: Part) -> ModuleType:
    return import_module(f"{__package__}.{algorithm}.{name}")


def parts(name: Part) -> dict[str, ModuleType]:
    """That part of every algorithm that has it."""
    return {
        algorithm: part(algorithm, name)
        for algorithm in ALGORITHMS
        if find_spec(f"{__package__}.{algorithm}.{name}")
    }
