"""Bring a known-failures file up to date from a run, and keep its author's words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import tomlkit
from msgspec import structs

from ..files import write_text
from ..formats.baselines import Offer
from ..formats.protocol import Hello
from ..formats.verdicts import Kind, Report, Result
from ..running import pins
from ..running.laws import causes_of
from ..running.suite import matches
from .coverage import is_still_offered
from .entries import KnownFailure, KnownFailures

COMMENTED = re.compile(r"""["']([^"'\n]+)["'][ \t]*,?[ \t]*#[ \t]?(.*)""")
REMARK = re.compile(r"^[ \t]*#[ \t]?(.*)", re.MULTILINE)


def update_list(
    path: Path,
    report: Report,
    ids: Sequence[str],
    chosen: str,
    answers: Mapping[str, str],
    offers: Mapping[str, Offer],
) -> None:
    """`ids` are all the cases that there are. Those that did not run stay as they were listed."""
    earlier = KnownFailures.read(path) if path.is_file() else KnownFailures()
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.is_file() else "")
    hello, results = report.backend, {result.case: result for result in report.results}
    is_new = not document.body
    document.update(format=3, backend=hello.name, version=hello.version)
    if is_new:
        document.add(tomlkit.nl())
    if not isinstance(document.get("failure"), tomlkit.items.AoT):  # as in `failure = []`
        document.pop("failure", None)
        document["failure"] = tomlkit.aot()
        for entry in earlier.failure:
            _tables(document).append(_table_of(entry))
    loose = {id for id, held in earlier.held.items() if not held.is_whole}
    tables = _tables(document)
    entries = [_kept(entry, results, ids, loose) for entry in earlier.failure]
    for place, entry in reversed(list(enumerate(entries))):
        if _is_mended(earlier.failure[place], entry, results):
            del tables[place]
        else:
            _set_cases(tables[place], entry.cases)
    for entry in (new := list(_new_entries(report, entries))):
        tables.append(_table_of(entry))
    lines = earlier.answers | dict(answers)
    declined = {id for id, held in earlier.held.items() if held.does == "declines"} - {*results}
    listed = {id for entry in (*entries, *new) for id in entry.cases} | declined | {*answers}
    document.pop("answers", None)
    if not tables:
        del document["failure"]
    _update_offers(document, earlier, hello, chosen, offers)
    if kept := {id: _literal(lines[id]) for id in sorted(listed & lines.keys())}:
        document["answers"] = kept
    write_text(path, tomlkit.dumps(document))


def _literal(line: str) -> Any:
    return tomlkit.string(line, literal="'" not in line)


def _tables(document: tomlkit.TOMLDocument) -> Any:
    return document["failure"]


def _kept(
    entry: KnownFailure, results: Mapping[str, Result], ids: Sequence[str], loose: set[str]
) -> KnownFailure:
    """The entry with those of its cases that have not been shown to be free of its fault."""
    cases: dict[str, str] = {}
    lingers = any(r.broken and entry.covers(r, to_the_letter=False) for r in results.values())
    for id in ids:
        result = results.get(id)
        if not (patterns := entry.patterns_of(id)):
            if result and result.by_chance and result.broken and entry.covers(result):
                cases[id] = pins.pin_of(result.how)
            continue
        old = entry.pin_of(patterns[0])
        if result is None:
            cases[id] = old
        elif result.broken and entry.covers(result, to_the_letter=False):
            is_own = ":" not in old or old == pins.IN_LAST_BITS  # and no value of an older list
            cases[id] = old if is_own and pins.allows(old, result.how) else pins.pin_of(result.how)
        elif entry.may_pass and result.verdict != "unsupported":
            cases[id] = old or "wrong"
        elif lingers and (pins.BY_CHANCE in old or id in loose) and result.verdict != "unsupported":
            cases[id] = old
        elif id in patterns and result.how in pins.FAULTS:
            cases[id] = old  # a crash says nothing of the answer that was wrong
    if all(cases.values()):
        return structs.replace(entry, cases=cases)
    # It is pinned once all its cases have been seen to fail as it says.
    still = [pattern for pattern in entry.cases if any(matches(id, [pattern]) for id in cases)]
    return structs.replace(entry, cases=still)


def _is_mended(old: KnownFailure, new: KnownFailure, results: Mapping[str, Result]) -> bool:
    """A reason goes only when its fault has, so that none is lost to some other trouble."""
    verdicts = {
        result.verdict
        for id, result in results.items()
        if id in old.cases or (old.patterns_of(id) and result.verdict != "unsupported")
    }
    return verdicts == {"pass"} and not new.cases


def _new_entries(report: Report, entries: Sequence[KnownFailure]) -> Iterator[KnownFailure]:
    """One for each finding, with its cases that no entry covers."""
    left = {
        result.case: result
        for result in report.results
        if result.broken and not any(entry.covers(result) for entry in entries)
    }
    causes: list[tuple[str, Kind | None, list[str]]] = [
        *((finding.summary, finding.kind, finding.cases) for finding in report.findings),
        *((group.cause, None, group.cases) for group in report.groups),
    ]
    for reason, kind, ids in causes:
        if own := [left.pop(id) for id in sorted(ids) if id in left]:
            clauses = sorted({c.clause for result in own for c in result.broken if c.clause})
            mistakes = sorted({mistake for result in own for mistake in result.likely})
            cases = {result.case: pins.pin_of(result.how) for result in own}
            comes_and_goes = any(result.by_chance or result.alone == "passes" for result in own)
            signs = sorted({c for r in own for c in causes_of(r)}) if comes_and_goes else []
            yield KnownFailure(reason, cases, clauses, mistakes, kind=kind, causes=signs)


def _update_offers(
    document: Any, earlier: KnownFailures, hello: Hello, chosen: str, offers: Mapping[str, Offer]
) -> None:
    """The coverage of format 2 goes as each selection of cases is run again."""
    for key in "operations", "coverage":
        document.pop(key, None)
    kept = {name: old for name, old in earlier.operations.items() if name in hello.operations}
    document["operations"] = msgspec.to_builtins(kept | dict(offers))
    left = {key: old for key, old in earlier.coverage.items() if chosen not in (key, "all")}
    if left := {key: old for key, old in left.items() if is_still_offered(old, hello)}:
        document["coverage"] = msgspec.to_builtins(left)


def _table_of(entry: KnownFailure) -> Any:
    table = tomlkit.table()
    table.update(
        {key: value for key, value in msgspec.to_builtins(entry).items() if key != "cases"}
    )
    _set_cases(table, entry.cases)
    return table


def _set_cases(table: Any, cases: list[str] | dict[str, str]) -> None:
    """They are edited in place, as a line may bear a comment."""
    listed = table.get("cases")
    if isinstance(listed, list) and (isinstance(cases, list) or not cases):
        for id in [id for id in listed if id not in cases]:
            listed.remove(id)
        listed.extend([id for id in cases if id not in listed])
    elif isinstance(cases, list):
        table["cases"] = cases
    elif isinstance(listed, dict):
        for id in [id for id in listed if id not in cases]:
            del listed[id]
        listed.update({id: pin for id, pin in cases.items() if listed.get(id) != pin})
    else:
        text = "" if listed is None else table.pop("cases").as_string()
        table["cases"] = _pinned(cases, text)


def _pinned(cases: dict[str, str], earlier: str) -> Any:
    """The table of cases, with the comments of the list that it replaces."""
    table, comments = tomlkit.table(), dict(COMMENTED.findall(earlier))
    for remark in REMARK.findall(earlier):
        table.add(tomlkit.comment(remark))
    for id, pin in cases.items():
        table[id] = tomlkit.item(pin).comment(comments[id]) if id in comments else pin
    return table
