"""Known-failure files: failures that are accepted for now, each with its reason."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, structs

from ..errors import CannotJudgeError
from ..formats.baselines import Held, Offer
from ..formats.verdicts import Kind, Result
from ..registry import essentials
from ..running import pins
from ..running.laws import causes_of
from ..running.runner import Trial
from ..running.suite import algorithm_of, bundled_cases, matches
from .coverage import Covered

# An entry that pins nothing has only its reason to say what it was written for.
ABOUT_A_FAULT = re.compile(
    r"\b(crash(es|ed)?|panics?|segfaults?|hangs?|timed out|times out)\b|^the backend |wrong shape",
    re.IGNORECASE,
)
ABOUT_AN_ANSWER = re.compile(r"\b(answers?|returns?|gives?|wrong (?!shape)|accept)", re.IGNORECASE)
ABOUT_FINITE_VALUES = re.compile(r"[\w ]+ differs?\.?")


class KnownFailure(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, dict=True):
    """`cases` are ids, which may hold `*`. As a table, it pins how each one fails.

    With `clauses`, a case that breaks some other clause is a new failure. `mistakes` are the wrong
    variants whose failures `fuzz` counts as known. A fault that comes and goes has `causes`, as a
    baseline's known bug does: its cases may also pass, and it may meet any other by chance.
    Format 2 says that with `intermittent` and `messages`.
    """

    reason: Annotated[str, Meta(pattern=r"\S")]
    cases: list[str] | dict[str, str]
    clauses: list[str] = []
    mistakes: list[str] = []
    intermittent: bool | Literal["anywhere"] = False
    kind: Kind | None = None
    messages: list[str] = []
    causes: list[str] = []

    def __post_init__(self) -> None:
        for pin in self.cases.values() if isinstance(self.cases, dict) else ():
            if {*map(pins.kind_of, pins.alternatives(pin))} - {*pins.KINDS, pins.ANY}:
                raise ValueError(f"{pin!r} is not one of {', '.join(pins.KINDS)} or {pins.ANY}")

    @property
    def may_pass(self) -> bool:
        """Whether no run can show that its fault is gone."""
        return bool(self.intermittent or self.causes or self._last_bits_vary)

    @property
    def comes_anywhere(self) -> bool:
        return bool(self.causes) or self.intermittent == "anywhere"

    def covers(self, result: Result, to_the_letter: bool = True) -> bool:
        """If not `to_the_letter`, one wrong answer is as good as another."""
        if result.by_chance and self.may_reach(result):
            return True
        if result.how == pins.IN_LAST_BITS and result.algorithm in self._last_bits_vary:
            return True
        patterns = self.patterns_of(result.case)
        # A listed answer that breaks a rule is the same fault when it breaks a law too.
        rules = [found for found in result.broken if found.area != essentials.NAME]
        broken = {comparison.clause for comparison in rules or result.broken}
        if isinstance(self.cases, list):
            is_listed = any(self._may_mean(pattern, result.how) for pattern in patterns)
        else:
            broken.discard(None)  # a crash breaks no clause, and its pin speaks for it
            own = [one for pattern in patterns for one in pins.alternatives(self.cases[pattern])]
            if self.intermittent or not to_the_letter:
                own = [*map(pins.pin_of, own)]
            is_listed = any(pins.allows(pin, result.how) for pin in own)
        return is_listed and self._says(result) and (not self.clauses or broken <= {*self.clauses})

    def _says(self, result: Result) -> bool:
        words = pins.words_of(result.message)
        if pins.kind_of(result.how) not in pins.UNANSWERED:
            return True
        if self.causes:
            return {*causes_of(result)} <= {*self.causes}
        return not self.messages or any(pins.words_of(one) in words for one in self.messages)

    def may_reach(self, result: Result) -> bool:
        """Whether it fails as this fault does, where that comes anywhere by chance."""
        if self.causes:
            return {*causes_of(result)} <= {*self.causes}
        if self.intermittent != "anywhere" or isinstance(self.cases, list):
            return False
        kind, broken = pins.kind_of(result.how), {found.clause for found in result.broken}
        kinds = {pins.kind_of(one) for pin in self.cases.values() for one in pins.alternatives(pin)}
        # With no answer to judge, the clause is only that of the case.
        is_alike = kind in pins.UNANSWERED or not self.clauses or broken <= {*self.clauses}
        return kind in kinds and is_alike and self._says(result)

    def patterns_of(self, id: str) -> list[str]:
        """The id itself first, if it is listed."""
        wild = [one for one in self._wild if matches(id, [one])]
        return [id, *wild] if id in self.cases else wild

    def pin_of(self, pattern: str) -> str:
        return self.cases[pattern] if isinstance(self.cases, dict) else ""

    def must_fail(self, id: str) -> bool:
        return any(pins.BY_CHANCE not in self.pin_of(one) for one in self.patterns_of(id))

    @cached_property
    def _last_bits_vary(self) -> set[str]:
        """The algorithms of its cases that fail so. Which cases do depends on the threads."""
        ids = {id for id in self.cases if self.pin_of(id) == pins.IN_LAST_BITS}
        return {algorithm_of(case) for case in bundled_cases() if case.id in ids} if ids else set()

    @cached_property
    def _wild(self) -> list[str]:
        return [pattern for pattern in self.cases if set(pattern) & set("*?[")]

    def _may_mean(self, pattern: str, how: str) -> bool:
        reason, is_fault = self.reason.strip(), how in pins.FAULTS
        if ABOUT_A_FAULT.search(reason):
            sentences = re.split(r"\.\s", reason)
            only_that = ABOUT_A_FAULT.search(sentences[0]) and not ABOUT_AN_ANSWER.search(reason)
            return is_fault or bool(self.clauses or self.mistakes) or not only_that
        if ABOUT_FINITE_VALUES.fullmatch(reason):
            return pins.kind_of(how) == "wrong"
        return not (is_fault and pattern.strip("*/") == "")


class KnownFailures(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """`backend` and `version` say what the list was confirmed against.

    `operations` and `answers` are as in a baseline, but only a case that fails or is declined has
    a line.
    """

    format: Literal[1, 2, 3] = 1
    backend: str = ""
    version: str = ""
    failure: list[KnownFailure] = []
    coverage: dict[str, dict[str, Covered]] = {}
    answers: dict[str, str] = {}
    operations: dict[str, Offer] = {}

    def __post_init__(self) -> None:
        self.held  # noqa: B018  (a line that cannot be read is refused at once)

    @cached_property
    def held(self) -> dict[str, Held]:
        return {id: msgspec.json.decode(line, type=Held) for id, line in self.answers.items()}

    @property
    def by_chance(self) -> set[str]:
        return {name for name, offer in self.operations.items() if offer.by_chance}

    @classmethod
    def read(cls, path: Path) -> "KnownFailures":
        try:
            return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), cls)
        except OSError as error:
            raise CannotJudgeError(f"cannot read {path}: {error.strerror}") from None
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise CannotJudgeError(f"{path} is not a known-failures file: {error}") from None

    def for_any_version(self) -> "KnownFailures":
        """For a library that the user may have in another version, with other wrong answers."""
        entries = [structs.replace(e, intermittent=e.intermittent or True) for e in self.failure]
        return structs.replace(self, failure=entries, answers={})

    def excused(self, trial: Trial) -> Trial:
        """A listed failure becomes a known one."""
        for entry in self.failure:
            if trial.result.is_failure and entry.covers(trial.result):
                return trial.as_known(entry.reason, entry.kind)
        return trial

    def hanging(self) -> set[str]:
        """The cases that are pinned as hangs."""
        pinned = ((id, entry.pin_of(id)) for entry in self.failure for id in entry.cases)
        return {id for id, pin in pinned if "hangs" in pins.alternatives(pin)}

    def now_passing(self, results: Sequence[Result]) -> list[str]:
        strict = [entry for entry in self.failure if not entry.may_pass]
        passing = dict.fromkeys(result.case for result in results if result.verdict == "pass")
        # Chance may spare any one case, and seldom all.
        mended = {id for entry in strict if passing.keys() >= {*entry.cases} for id in entry.cases}
        return [id for id in passing if id in mended or any(self._must_fail(e, id) for e in strict)]

    def _must_fail(self, entry: KnownFailure, id: str) -> bool:
        """Not if rounding or chance decides its answer."""
        return entry.must_fail(id) and (id not in self.held or self.held[id].is_whole)

    def outdated(self, results: Sequence[Result]) -> Iterator[str]:
        """What is no longer so, of the listed cases. A pattern may match unsupported ones too."""
        yield from (f"{id} now passes" for id in self.now_passing(results))
        for result in results:
            entries = [entry for entry in self.failure if result.case in entry.cases]
            strict = [entry for entry in entries if not entry.may_pass]
            if result.verdict == "inconclusive":  # chance may decide that too
                strict = [entry for entry in strict if self._must_fail(entry, result.case)]
            if strict and result.verdict in ("unsupported", "inconclusive"):
                yield f"{result.case} is now {result.verdict}"
            if result.changed:
                yield f"{result.case} is listed with another answer, and {result.changed}"
            elif result.is_failure and entries and isinstance(pinned := entries[0].cases, dict):
                yield f'{result.case} is listed as "{pinned[result.case]}", and is "{result.how}"'

    def unmatched(self, ids: Sequence[str]) -> list[str]:
        patterns = [pattern for entry in self.failure for pattern in entry.cases]
        return [p for p in patterns if p not in ids and not any(matches(id, [p]) for id in ids)]
