"""The algorithms, with their clauses and their variants."""

from functools import cache
from typing import NamedTuple

from ..algorithms import flat, kernel, kmeans, vision
from ..interface.catalogue import Kind, Variant
from . import essentials

_ALL = [flat.ALGORITHM, kmeans.ALGORITHM, kernel.ALGORITHM, vision.ALGORITHM]
ALGORITHMS = {algorithm.name: algorithm for algorithm in _ALL}


class Clause(NamedTuple):
    id: str
    rule: str
    algorithm: str
    page: str
    since: str

    @property
    def anchor(self) -> str:
        return f"docs/spec/{self.page}.md#{self.id}"


@cache
def clauses() -> dict[str, Clause]:
    """The essentials come first. They belong to no one algorithm, and bind every version."""
    name = essentials.NAME
    return {id: Clause(id, rule, name, name, "1.0") for id, rule in essentials.LAWS.items()} | {
        id: Clause(id, rule, algorithm.name, page, algorithm.since.get(id, "1.0"))
        for algorithm in ALGORITHMS.values()
        for page, rules in algorithm.clauses.items()
        for id, rule in rules.items()
    }


def variants(kind: Kind) -> dict[str, Variant]:
    return {
        id: variant
        for algorithm in ALGORITHMS.values()
        for id, variant in (
            algorithm.mistakes if kind == "mistakes" else algorithm.variants
        )().items()
    }
