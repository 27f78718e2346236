"""From a plain input and its twists to an essential case."""

import random
from dataclasses import dataclass
from typing import Any, TypeAlias

from meanshift_conformance.formats.cases import Case, Json, Laws
from meanshift_conformance.judging.essentials.plan import moved
from meanshift_conformance.judging.operations import operations
from meanshift_conformance.registry.algorithms import ALGORITHMS

Rows: TypeAlias = list[list[Any]]  # whole numbers are written without a point
EXAMPLE = "example"
NEWER_LAWS = {"floor", "rests", "varied", "recipe"}  # which fixtures of format 2 cannot have
SHARED = "Results or parameters that all estimators share."


@dataclass(frozen=True)
class Writer:
    """A law's worked example is the case named `EXAMPLE` of the operation that `has_examples`."""

    operation: str
    has_examples: bool = False

    def __call__(self, law: str, name: str, exposes: str, given: Json, **stated: Any) -> Case:
        laws, algorithm = Laws(**stated), operations()[self.operation].algorithm
        place = f"{law.lower()}/{'simplest' if name == EXAMPLE else name}"
        if name == EXAMPLE and self.has_examples:
            place = f"example/es-{law.lower()}"
        is_newer = stated.keys() & NEWER_LAWS or given.get("dtype") == "float16"
        return Case(
            format=3 if is_newer else 2,
            id=f"essentials/{algorithm}/{place}",
            operation=self.operation,
            clauses=[f"ES-{law}"],
            profiles=list(ALGORITHMS[algorithm].stored_profiles),
            tier="core",
            exposes=exposes,
            input=moved(given, laws.unit, laws.origin),
            laws=laws,
        )


def column(*values: float) -> Rows:
    return [[value] for value in values]


def shuffled(rows: Rows, seed: object = 0) -> Rows:
    return random.Random(str(seed)).sample(rows, len(rows))


def beside(corner: list[float], width: float, count: int, seed: object, steps: int = 16) -> Rows:
    """Rows in a box whose diagonal is at most `width`. Three columns vary, the last among them."""
    draw, columns = random.Random(str(seed)), len(corner)
    varying = {columns - 1, *draw.sample(range(columns), min(columns, 2))}
    step = width / 2 / steps if columns > 1 else width / steps
    cells: set[tuple[int, ...]] = set()
    while len(cells) < min(count, (steps + 1) ** len(varying)):
        cells.add(tuple(draw.randint(0, steps) * (j in varying) for j in range(columns)))
    rows = [[at + step * n for at, n in zip(corner, cell, strict=True)] for cell in sorted(cells)]
    return sorted((rows * (count // len(rows) + 1))[:count])


def corners(count: int, columns: int, gap: float, seed: object) -> Rows:
    """Distinct points of a lattice, none negative. At most four columns are not 0."""
    draw = random.Random(str(seed))
    used = sorted({0, columns - 1, *draw.sample(range(columns), min(columns, 2))})
    side = max(3, round(count ** (1 / len(used))) + 1)
    cells = draw.sample(range(side ** len(used)), count)
    return sorted(
        [gap * (cell // side ** used.index(j) % side) if j in used else 0 for j in range(columns)]
        for cell in cells
    )


def other_estimators(rows: Rows, **parameters: float) -> dict[str, Json]:
    """Calls that fit a second estimator, by the name of the case."""
    alike = {"estimator": 1, "method": "fit", "X": rows}
    unlike = alike | {"parameters": parameters}
    return {"other-before": {"calls_before": [unlike]}, "other-after": {"calls_after": [alike]}}
