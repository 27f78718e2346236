"""How far a verdict reaches: the sizes that were tried, and the library's own restrictions."""

from collections.abc import Iterator, Sequence

from ..judging.essentials.designs import described
from ..registry.algorithms import ALGORITHMS
from ..running.runner import Trial
from ..running.sizes import is_grown, recipe_of

SHORTCUTS = {"init", "seeds", "bin_seeding"}  # with which a large fit is far less work


def restrictions(trials: Sequence[Trial]) -> Iterator[str]:
    """A sentence for each algorithm whose cases had to be fitted to the library's design."""
    for name, algorithm in ALGORITHMS.items():
        designs = (t.case.design for t in trials if t.result.algorithm == name and t.case.design)
        if parts := dict.fromkeys(part for design in designs for part in described(design)):
            yield f"By design, its {algorithm.title} {', and '.join(parts)}."


def sizes_reached(trials: Sequence[Trial]) -> Iterator[str]:
    """A sentence for each algorithm, on the largest inputs whose answers were judged."""
    for name, algorithm in ALGORITHMS.items():
        own = [t for t in trials if t.result.algorithm == name and t.case.is_essential]
        plain = [trial for trial in own if not trial.case.input.keys() & SHORTCUTS]
        largest: dict[str, int] = {}
        for trial in plain:
            if (recipe := recipe_of(trial.case)) and is_grown(trial.case):
                largest[recipe.grows] = max(recipe.count, largest.get(recipe.grows, 0))
        if "rows" in largest:  # a slow library's recipes may end below the largest stored case
            stored = (len(t.case.input["X"]) for t in plain if t.result.verdict == "pass")
            largest["rows"] = max([largest["rows"], *stored])
        nouns = (noun for noun in ("rows", "clusters", "columns") if noun in largest)
        if sizes := ", ".join(f"{largest[noun]:,} {noun}" for noun in nouns):
            yield f"Its {algorithm.title} was tried on up to {sizes}."
