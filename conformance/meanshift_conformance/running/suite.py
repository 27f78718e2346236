"""Read fixtures, and choose among them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase, translate
from functools import cache
from importlib import resources
from pathlib import Path

import msgspec

from meanshift_reference.choices.profile import ProfileLike, load_profile

from ..errors import CannotJudgeError, suggestion
from ..formats.cases import Case
from ..judging.essentials.plan import check_premises
from ..judging.operations import operations
from ..registry import essentials
from ..registry.algorithms import ALGORITHMS, clauses
from ..registry.profiles import stored_name

FIXTURES = Path(str(resources.files("meanshift_fixtures")))
FOLDERS = (essentials.NAME, *ALGORITHMS)
GROWN = 10**6  # the size of a recipe's large inputs


@cache
def bundled_cases() -> list[Case]:
    """The project's own tests hold these valid, so they are read without the checks."""
    files = [file for name in FOLDERS for file in sorted((FIXTURES / name).rglob("*.json"))]
    return [msgspec.json.decode(file.read_bytes(), type=Case) for file in files]


def read_cases(paths: Iterable[Path]) -> list[Case]:
    """The fixtures in these files and folders."""
    files = [
        file
        for path in paths
        for file in (sorted(path.rglob("*.json")) if path.is_dir() else [path])
        if not file.name.endswith("schema.json")
    ]
    cases: dict[str, Case] = {}
    for file in files:
        case = read_case(file)
        if cases.setdefault(case.id, case) != case:
            raise CannotJudgeError(f"{file}: another fixture has the id {case.id}")
    return list(cases.values())


def read_case(file: Path) -> Case:
    try:
        case = msgspec.json.decode(file.read_text(encoding="utf-8-sig"), type=Case)
        if case.operation not in operations():
            raise ValueError(f"unknown operation {case.operation!r}")
        if unknown := [clause for clause in case.clauses if clause not in clauses()]:
            raise ValueError(f"unknown clause {unknown[0]!r}")
        operations()[case.operation].read_input(case.input)
        if case.is_essential:
            check_premises(case)
    except OSError as error:
        raise CannotJudgeError(f"cannot read {file}: {error.strerror}") from None
    except (msgspec.DecodeError, ValueError) as error:
        raise CannotJudgeError(f"{file} is not a fixture: {error}") from None
    return case


def example_of(clause: str, profile: str = "standard") -> Case:
    """The clause's worked example, or the profile's own form of it."""
    examples = {case.id.partition("example/")[2]: case for case in bundled_cases()}
    return examples.get(f"{clause.lower()}-{profile}") or examples[clause.lower()]


def algorithm_of(case: Case) -> str:
    return operations()[case.operation].algorithm


def in_profile(cases: Iterable[Case], profile: ProfileLike) -> list[Case]:
    """Under choices that no fixture stores, any case may have an answer."""
    stored = {name: stored_name(name, load_profile(profile)) for name in ALGORITHMS}
    return [
        case
        for case in cases
        if case.is_essential or stored[algorithm_of(case)] in (None, *case.profiles)
    ]


def size(case: Case) -> int:
    """Roughly how much there is to read, and to compute."""
    runs = case.laws.runs if case.laws else case.random_states or 1
    if case.laws and case.laws.varied:
        runs *= len(case.laws.varied.values)
    grown = GROWN if case.laws and case.laws.recipe else 0
    return len(msgspec.json.encode(case.input)) * runs + grown


def is_small(case: Case) -> bool:
    """Whether it takes any sound backend a moment."""
    return size(case) <= 2000


@dataclass(frozen=True)
class Selection:
    """Cases must match every field that is given. Ids may hold `*`."""

    ids: Sequence[str] = ()
    clauses: Sequence[str] = ()
    tier: str | None = None
    algorithms: Sequence[str] = ()
    essentials: bool = False

    def apply(self, cases: Sequence[Case]) -> list[Case]:
        _check_known("case", self.ids, [case.id for case in cases])
        _check_known("clause", self.clauses, list(clauses()))
        is_id, is_clause = _matcher(self.ids), _matcher(self.clauses)
        return [
            case
            for case in cases
            if is_id(case.id)
            and any(map(is_clause, case.clauses))
            and self.tier in (None, case.tier)
            and (not self.algorithms or algorithm_of(case) in self.algorithms)
            and (case.is_essential or not self.essentials)
        ]


def matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _matcher(patterns: Sequence[str]) -> Callable[[str], object]:
    """With no pattern, every name matches."""
    return re.compile("|".join(map(translate, patterns))).match


def _check_known(kind: str, patterns: Sequence[str], names: list[str]) -> None:
    for pattern in patterns:
        if not any(map(_matcher([pattern]), names)):
            raise CannotJudgeError(f"there is no {kind} {pattern!r}{suggestion(pattern, names)}")
