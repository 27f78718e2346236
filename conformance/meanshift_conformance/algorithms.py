"""The algorithms. Each is a subpackage whose modules have the same names and the same jobs.

Only those that cluster rows have `verifying` or `exploring`. Parts are imported by name, one at a
time, so that a backend's process never loads a judge.
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Literal, NamedTuple

ALGORITHMS = ("flat", "kmeans", "kernel", "vision")

Part = Literal[
    "clauses",  # TITLE, PROFILES, and CLAUSES: each rule in a line, by specification page
    "binding",  # bind(library): how to call a Python library
    "judge",  # OPERATIONS: how to judge an answer
    "golden",  # cases(): the fixtures, from an implementation that is not the oracle
    "overriding",  # members(mixins): the oracle with some clauses replaced
    "mistakes",  # CATALOGUE of wrong variants
    "variants",  # CATALOGUE of correct variants with other arithmetic
    "strategies",  # STRATEGIES: generated inputs, by operation
    "verifying",  # judge(submission): the verdict on centres and labels that were read from files
    "exploring",  # METHOD: how `cluster` and `sweep` fit it to a user's data
]


def part(algorithm: str, name: Part) -> ModuleType:
    return import_module(f"{__package__}.{algorithm}.{name}")


def parts(name: Part) -> dict[str, ModuleType]:
    """That part of every algorithm that has it."""
    return {
        algorithm: part(algorithm, name)
        for algorithm in ALGORITHMS
        if find_spec(f"{__package__}.{algorithm}.{name}")
    }


def profiles() -> list[str]:
    return list(dict.fromkeys(p for module in parts("clauses").values() for p in module.PROFILES))


def profile_for(algorithm: str, profile: str) -> str:
    """An algorithm that a profile does not mention follows `standard`."""
    return profile if profile in part(algorithm, "clauses").PROFILES else "standard"


class Clause(NamedTuple):
    id: str
    rule: str
    algorithm: str
    page: str

    @property
    def anchor(self) -> str:
        return f"docs/spec/{self.page}.md#{self.id}"


@cache
def clauses() -> dict[str, Clause]:
    return {
        id: Clause(id, rule, algorithm, page)
        for algorithm, module in parts("clauses").items()
        for page, rules in module.CLAUSES.items()
        for id, rule in rules.items()
    }
