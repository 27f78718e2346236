"""A baseline: the folder that `record` writes, and that `check` and `fuzz` hold a library to."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from ..errors import CannotJudgeError
from ..formats.baselines import Heading, Held, KnownBug, KnownBugs, Offer
from ..formats.json_text import spell
from ..registry import essentials
from ..registry.algorithms import ALGORITHMS

PROFILE = "profile.toml"
BUGS = "known-bugs.toml"
NO_BUGS = (
    "# The bugs that this baseline accepts. Put your own words in each reason: they are kept.\n"
    "format = 1\n"
)


@dataclass
class Answers:
    """Those of one algorithm, by the id of their case."""

    heading: Heading
    held: dict[str, Held]

    @classmethod
    def read(cls, path: Path) -> "Answers":
        with _reading(path, "a baseline's answers"):
            first, *rest = path.read_text(encoding="utf-8-sig").split("\n")
        with _reading(path, "a baseline's answers, in line 1"):
            heading = msgspec.json.decode(first, type=Heading)
        held = {}
        for number, line in enumerate(rest, 2):
            with _reading(path, f"a baseline's answers, in line {number}"):
                if line.strip():
                    one = msgspec.json.decode(line, type=Held)
                    held[one.id] = one
        # A file that was cut short would pass for one that an older suite wrote.
        if len(held) != heading.lines:
            raise CannotJudgeError(
                f"{path} has {len(held)} answers, and was written with {heading.lines};"
                " restore it, or delete it and record again"
            )
        return cls(heading, held)

    def is_sure_of(self, held: Held) -> bool:
        """Whether the laws that this case breaks are the same on every run.

        An essential case makes other requests than the one whose answer is held.
        """
        is_by_chance = any(offer.by_chance for offer in self.heading.operations.values())
        return held.is_whole and not (is_by_chance and _is_essential(held))

    def as_text(self) -> str:
        heading = msgspec.structs.replace(self.heading, lines=len(self.held))
        lines: list[Heading | Held] = [heading, *(self.held[id] for id in sorted(self.held))]
        return "".join(f"{line_of(line)}\n" for line in lines)


@dataclass
class Baseline:
    folder: Path
    answers: dict[str, Answers] = field(default_factory=dict)  # by algorithm
    bugs: list[KnownBug] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path, may_be_new: bool = False) -> "Baseline":
        found = cls(folder)
        paths = {name: found.answers_file(name) for name in ALGORITHMS}
        found.answers = {name: Answers.read(p) for name, p in paths.items() if _has_text(p)}
        if not (found.answers or may_be_new):
            raise CannotJudgeError(f"{folder} holds no baseline; write one with `record`")
        if _has_text(folder / BUGS):
            found.bugs = read_bugs(folder / BUGS).bug
        return found

    def answers_file(self, algorithm: str) -> Path:
        return self.folder / f"{algorithm}.jsonl"

    @property
    def files(self) -> list[Path]:
        return [self.folder / PROFILE, self.folder / BUGS, *map(self.answers_file, ALGORITHMS)]

    @property
    def profile(self) -> str | None:
        return str(self.folder / PROFILE) if _has_text(self.folder / PROFILE) else None

    @property
    def offers(self) -> dict[str, Offer]:
        return {k: v for own in self.answers.values() for k, v in own.heading.operations.items()}

    @property
    def causes_in_essentials(self) -> set[str]:
        lines = (held for own in self.answers.values() for held in own.held.values())
        return {cause for held in lines if _is_essential(held) for cause in held.breaks}

    def bug_of(self, cause: str) -> KnownBug | None:
        return next((bug for bug in self.bugs if cause in bug.causes), None)

    def how_to_accept(self, bugs: Iterable[KnownBug]) -> str:
        entries = tomlkit.dumps({"bug": msgspec.to_builtins(list(bugs))})
        return f"To accept a bug for now, add its entry to {self.folder / BUGS}:\n\n{entries}"

    def bugs_as_text(self) -> str:
        """The file as it is now, with its comments and reasons, brought up to date."""
        path = self.folder / BUGS
        document = tomlkit.parse(path.read_text("utf-8-sig") if _has_text(path) else NO_BUGS)
        if not isinstance(document.get("bug"), tomlkit.items.AoT):  # as in `bug = []`
            inline = document.pop("bug", [])
            document["bug"] = tomlkit.aot()
            for table in inline:
                _tables(document).append(table.unwrap())
        tables, left = _tables(document), list(self.bugs)
        for place, table in reversed(list(enumerate(tables))):
            same = (bug for bug in left if {*bug.causes} & {*table["causes"]})
            if bug := next(same, None):
                left.remove(bug)
                if table["causes"] != bug.causes:
                    table["causes"] = bug.causes
            elif table["causes"]:
                del tables[place]
        for bug in (bug for bug in left if bug.causes):
            tables.append(msgspec.to_builtins(bug))
        if not tables:
            del document["bug"]
        last_line = r"(?m)^((?:format|causes|example) = .*)\n(?=\[\[bug)"
        return re.sub(last_line, "\\1\n\n", tomlkit.dumps(document))


def read_bugs(path: Path) -> KnownBugs:
    with _reading(path, "a baseline's known bugs"):
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), KnownBugs)


def line_of(record: Heading | Held) -> str:
    return json.dumps(spell(msgspec.to_builtins(record)))


def _is_essential(held: Held) -> bool:
    return held.id.startswith(f"{essentials.NAME}/")


def _tables(document: tomlkit.TOMLDocument) -> Any:
    return document["bug"]


def _has_text(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


@contextmanager
def _reading(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CannotJudgeError(f"cannot read {path}: {error.strerror}") from None
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise CannotJudgeError(f"{path} is not {kind}: {error}") from None
