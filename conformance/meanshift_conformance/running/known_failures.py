"""Known-failure files: failures that are accepted for now, each with its reason."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import tomlkit
from msgspec import Meta, Struct

from ..errors import CannotJudgeError
from ..files import write_text
from ..formats.cases import Json
from ..formats.verdicts import Report, Result
from .suite import matches


class KnownFailure(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`cases` are ids, which may hold `*`.

    With `clauses`, a case that breaks some other clause is a new failure. `mistakes` are the wrong
    variants whose failures `fuzz` counts as known. An `intermittent` case may also pass.
    """

    reason: Annotated[str, Meta(pattern=r"\S")]
    cases: list[str]
    clauses: list[str] = []
    mistakes: list[str] = []
    intermittent: bool = False

    def covers(self, result: Result) -> bool:
        broken = {comparison.clause for comparison in result.broken}
        return matches(result.case, self.cases) and (not self.clauses or broken <= {*self.clauses})


class KnownFailures(Struct, frozen=True, forbid_unknown_fields=True):
    """`backend` and `version` say what the list was confirmed against."""

    format: Literal[1] = 1
    backend: str = ""
    version: str = ""
    failure: list[KnownFailure] = []

    @classmethod
    def read(cls, path: Path) -> "KnownFailures":
        try:
            return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), cls)
        except OSError as error:
            raise CannotJudgeError(f"cannot read {path}: {error.strerror}") from None
        except (msgspec.ValidationError, ValueError) as error:
            raise CannotJudgeError(f"{path} is not a known-failures file: {error}") from None

    def write(self, path: Path) -> None:
        """A file that is there keeps its comments and its layout."""
        document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
        content = msgspec.to_builtins(self)
        wanted = list(content.pop("failure"))
        document.update(content)
        tables = document.setdefault("failure", tomlkit.aot())
        for place in reversed(range(len(tables))):
            reason = tables[place]["reason"]
            entry = next((entry for entry in reversed(wanted) if entry["reason"] == reason), None)
            if entry is None:
                del tables[place]
                continue
            wanted.remove(entry)
            _fill(tables[place], entry)
        for entry in wanted:
            tables.append(_fill(tomlkit.table(), entry))
        write_text(path, tomlkit.dumps(document))

    def excuse(self, result: Result) -> None:
        """Turn a listed failure into a known one."""
        for entry in self.failure:
            if result.is_failure and entry.covers(result):
                result.verdict, result.reason = "known", " ".join(entry.reason.split())

    def now_passing(self, results: Sequence[Result]) -> list[str]:
        strict = [id for entry in self.failure if not entry.intermittent for id in entry.cases]
        return [r.case for r in results if r.verdict == "pass" and matches(r.case, strict)]

    def unmatched(self, ids: Sequence[str]) -> list[str]:
        patterns = [pattern for entry in self.failure for pattern in entry.cases]
        return [p for p in patterns if p not in ids and not any(matches(id, [p]) for id in ids)]

    def updated(self, report: Report, ids: Sequence[str]) -> "KnownFailures":
        """The list that this run calls for. Reasons, and cases that did not run, are kept."""
        results = {result.case: result for result in report.results}

        def stays(entry: KnownFailure, id: str) -> bool:
            if id not in results or entry.intermittent:
                return matches(id, entry.cases)
            return bool(results[id].broken) and entry.covers(results[id])

        entries = [
            msgspec.structs.replace(entry, cases=[id for id in ids if stays(entry, id)])
            for entry in self.failure
        ]
        listed = {id for entry in entries for id in entry.cases}
        for group in report.groups:
            cases = [id for id in group.cases if id not in listed and results[id].broken]
            broken = {c.clause or "" for id in cases for c in results[id].broken}
            likely = sorted({mistake for id in cases for mistake in results[id].likely})
            clauses = [] if "" in broken else sorted(broken)
            entries.append(KnownFailure(group.cause, cases, clauses, likely))
            listed.update(cases)
        kept = [entry for entry in entries if entry.cases]
        return KnownFailures(1, report.backend.name, report.backend.version, kept)


def _fill(table: Any, entry: Json) -> Any:
    for key, value in entry.items():
        if key == "cases":  # edited in place, as a line may bear a comment
            cases = table.setdefault(key, tomlkit.array().multiline(True))
            for id in [id for id in cases if id not in value]:
                cases.remove(id)
            cases.extend([id for id in value if id not in cases])
        elif table.get(key) != value:
            table[key] = value
    return table
