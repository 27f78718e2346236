"""What a library does at each step where it departs from `standard`, as a sentence."""

import json
import tomllib
from pathlib import Path
from typing import NamedTuple

from meanshift_conformance.formats.cases import Json
from meanshift_conformance.registry.algorithms import clauses
from meanshift_reference.choices.profile import STANDARD
from meanshift_reference.choices.record import steps

SENTENCES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


class Step(NamedTuple):
    """Steps sort in the order of their clauses. `standard` says what that profile does."""

    place: int
    table: str
    name: str
    clause: str
    standard: str


def taken_by(library: Json) -> dict[Step, str]:
    """A sentence in the manifest's `does` takes the place of the one for the measured option."""
    measured = {f"{row['table']}.{row['name']}": row["yours"] for row in library["choices"]}
    taken = {}
    for key in measured | library["does"]:
        step = _step(*key.split("."))
        if key in library["does"]:
            taken[step] = library["does"][key]
        else:
            taken[step] = _sentence(step.table, step.name, tomllib.loads(f"a={measured[key]}")["a"])
    return dict(sorted(taken.items()))


def _step(table: str, name: str) -> Step:
    record = STANDARD.record(table)
    clause = steps(type(record))[name].clause
    standard = _sentence(table, name, getattr(record, name))
    return Step([*clauses()].index(clause), table, name, clause, standard)


def _sentence(table: str, name: str, option: str | float) -> str:
    sentences: dict[str, str] = SENTENCES[table][name]
    if isinstance(option, str):
        return sentences[option]
    if isinstance(option, bool):
        return sentences[json.dumps(option)]
    number = f"{option:.5g}"
    return sentences.get(number) or sentences["number"].format(number)
