"""From a library's reports to its results.json: its choices, its findings and its cells."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Literal, TypeAlias, get_args

import msgspec
from msgspec import Struct

from meanshift_conformance.baselines.folder import Baseline
from meanshift_conformance.diagnosis.limits import limit_text
from meanshift_conformance.formats.verdicts import Choice, Kind, Report, Result
from meanshift_conformance.judging.claiming import claim_needed
from meanshift_conformance.known_failures.entries import KnownFailures
from meanshift_conformance.registry import essentials
from meanshift_conformance.registry.algorithms import clauses
from meanshift_conformance.running.suite import bundled_cases, size
from meanshift_reference.choices.profile import STANDARD
from meanshift_reference.choices.record import steps

from . import running
from .manifest import Cause, Library
from .running import LibraryError

# Gravest first. A clause that has no cell is not judged.
Cell: TypeAlias = Literal["bug", "limit", "choice", "differs", "pass"]
CELLS: dict[Kind, Cell] = {
    "bug": "bug",
    "limit": "limit",
    "unchecked": "limit",
    "choice": "choice",
}
# A case past a limit also names the steps that it uses, and those are not at fault.
AT_A_LIMIT = ("-INPUT", "-PARAMS", "-RANGE", "-SCALE", "-PREDICT")
# The clauses that define an optional output, and the area in which that is compared.
OUTPUTS = {
    "MS-ITERATIONS": "iterations",
    "MS-COUNTS": "counts",
    "KM-ITERATIONS": "iterations",
    "KM-INERTIA": "inertia",
    "ES-INERTIA": "inertia",
}
NEVER_SEEN = {"KS-WARN"}  # the protocol carries no warnings


class Finding(Struct, frozen=True, omit_defaults=True):
    """`cause` is the `of` of its cause in the manifest, and `example` a case that shows it."""

    kind: Kind
    summary: str
    clauses: list[str]
    cause: str = ""
    example: str = ""


class Results(Struct, frozen=True, kw_only=True):
    """`choices` are those that differ from `standard`, and `cells` is its column of the matrix."""

    format: Literal[1] = 1
    algorithms: list[str]
    choices: list[Choice]
    findings: list[Finding]
    cells: dict[str, Cell]


def read(library: Library) -> Results:
    try:
        return msgspec.json.decode(library.results.read_bytes(), type=Results)
    except (OSError, msgspec.DecodeError) as error:
        raise LibraryError(f"cannot read its results: {error}") from None


def differences(old: Results, new: Results) -> list[str]:
    """All but the examples, since which case is the first to fail can vary with the processor."""

    def lines(results: Results) -> set[str]:
        findings = ((one.kind, one.summary, one.clauses, one.cause) for one in results.findings)
        parts = [results.algorithms, *results.choices, *findings]
        return set(map(str, [*parts, *results.cells.items()]))

    gone, come = lines(old) - lines(new), lines(new) - lines(old)
    return [f"- {line}" for line in sorted(gone)] + [f"+ {line}" for line in sorted(come)]


def require_current(library: Library) -> None:
    if stale := differences(read(library), measure(library, repin=False)):
        raise LibraryError("\n".join([f"{library.results.name} is stale", *stale]))


def measure(library: Library, repin: bool) -> Results:
    report = running.check(library, repin)
    if report.backend.version != library.version:
        raise LibraryError(f"it is version {report.backend.version}, not {library.version}")
    findings = [*_known_findings(library, report), *traced(library), *_limits(library, report)]
    findings.sort(key=lambda finding: get_args(Kind).index(finding.kind))
    _require_explanations(library, findings)
    choices = [row for row in report.choices if row.clause and row.yours != row.standard]
    untraced = _untraced(library, report.results)
    return Results(
        algorithms=list(dict.fromkeys(area.algorithm for area in report.areas)),
        choices=choices,
        findings=findings,
        cells=cells(findings, chosen(library, choices), report.results, library.moot, untraced),
    )


def chosen(library: Library, choices: Sequence[Choice]) -> set[str]:
    """The clauses of the steps that it does in another way, as measured or as its source shows."""
    described = (key.split(".") for key in library.does)
    own = {steps(type(STANDARD.record(table)))[name].clause for table, name in described}
    return own | {choice.clause for choice in choices}


def cells(
    findings: Sequence[Finding],
    choices: Iterable[str],
    results: Sequence[Result],
    moot: Sequence[str] = (),
    untraced: Iterable[str] = (),
) -> dict[str, Cell]:
    found: dict[str, list[Cell]] = defaultdict(list)
    for finding in findings:
        for clause in finding.clauses:
            found[clause].append(CELLS[finding.kind])
    for clause in choices:
        found[clause].append("choice")
    for clause in set(untraced) - set(moot):
        found[clause].append("differs")
    for clause in _passed(results) - set(moot):
        found[clause].append("pass")
    return {id: min(found[id], key=get_args(Cell).index) for id in clauses() if found[id]}


def _passed(results: Sequence[Result]) -> set[str]:
    """No pass says anything of a clause whose output the library does not return."""
    passed, absent = set(), set()
    for result in results:
        if result.verdict == "pass":
            unseen = {part.clause for part in result.comparisons if part.verdict != "pass"}
            passed |= set(result.clauses) - unseen
            absent |= {part.area for part in result.comparisons if part.verdict == "unsupported"}
    return passed - NEVER_SEEN - {clause for clause, area in OUTPUTS.items() if area in absent}


def traced(library: Library) -> list[Finding]:
    """The faults that the manifest gives whole. With no `profile`, they cover each known bug."""
    baseline = Baseline(library.baseline) if library.profile else Baseline.read(library.baseline)
    known, in_essentials = baseline.bugs, baseline.causes_in_essentials
    left, findings = {cause for bug in known for cause in bug.causes}, []
    for cause in (cause for cause in library.cause if cause.breaks or cause.beyond_cases):
        own = [one for bug in known for one in bug.causes if _fits(one, cause.breaks)]
        if cause.breaks and not own:
            raise LibraryError(f"its baseline has no bug with any of the causes {cause.breaks}")
        left -= {*own}
        laws = _laws_of(own, in_essentials) - set(library.moot)
        findings.append(Finding(cause.kind, cause.of, _in_order([*cause.clauses, *laws]), cause.of))
    if left:
        raise LibraryError(f"no cause in library.toml has these among its `breaks`: {sorted(left)}")
    return findings


def _laws_of(causes: Sequence[str], in_essentials: set[str]) -> set[str]:
    """A cause names a clause, or else an error or a hang, which no essential case allows."""
    laws = set()
    for cause in causes:
        if (named := cause.partition(": ")[2]) in clauses():
            laws.add(named)
        elif cause in in_essentials:
            laws.add("ES-ANSWER")
    return laws


def _fits(cause: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(cause, pattern) for pattern in patterns)


def _untraced(library: Library, results: Sequence[Result]) -> set[str]:
    """The clauses of the exact cases that it fails, and that show none of its known bugs."""
    if library.profile:
        return set()
    answers = Baseline.read(library.baseline).answers.values()
    shown = {id for own in answers for id, held in own.held.items() if held.breaks or held.shows}
    failed = (result for result in results if result.is_failure and result.case not in shown)
    return {one.clause or result.clauses[0] for result in failed for one in result.broken}


def _known_findings(library: Library, report: Report) -> Iterator[Finding]:
    if not library.known_failures:
        return
    essential = {case.id for case in bundled_cases() if case.is_essential}
    for entry in KnownFailures.read(library.folder / library.known_failures).failure:
        reason = " ".join(entry.reason.split())
        cause = library.cause_of(reason)
        reported = [finding for finding in report.findings if finding.summary == reason]
        kinds = [finding.kind for finding in reported] or [entry.kind or "unexplained"]
        # A law that is broken is no pass, wherever the cause lies.
        failed = [result for result in report.results if result.reason == reason]
        laws = [r.broken[0].clause or r.clauses[0] for r in failed if r.case in essential]
        broken = (one for r in failed if r.case not in essential for one in r.broken)
        laws += [one.clause for one in broken if one.clause and one.area == essentials.NAME]
        yield Finding(
            min(kinds, key=get_args(Kind).index),
            reason,
            _in_order([*cause.clauses, *laws]),
            cause.of,
            reported[0].cases[0] if reported else "",
        )


def _limits(library: Library, report: Report) -> Iterator[Finding]:
    """One for each claim that the profile gives up, from the cases that it would have to pass."""
    profile, ran = running.profile_of(library), {result.case for result in report.results}
    given_up = {row.name: row for row in report.choices if row.table == "claims"}
    if not given_up:
        return
    beyond = (case for case in bundled_cases() if claim_needed(case, profile, profile.claims))
    cases = {case.id: case for case in beyond if case.id in ran}
    failures: dict[str | None, list[Result]] = defaultdict(list)
    for result in running.check_unclaimed(library, list(cases)).results:
        if result.broken:
            failures[claim_needed(cases[result.case], profile, profile.claims)].append(result)
    for claim in given_up:
        if not failures[claim]:
            raise LibraryError(f"its profile gives up {claim}, but no such case fails")
        is_check = claim.startswith("checks_") or claim == "unchecked"
        broken = [one.clause or r.clauses[0] for r in failures[claim] for one in r.broken]
        # A missing check breaks the rule that asks for it, whatever else its case is about.
        about = [] if is_check else [id for result in failures[claim] for id in result.clauses]
        cause = next((cause for cause in library.cause if cause.of == claim), Cause(""))
        # An answer is the better example, since a crash may be one of its listed bugs.
        shown = min(failures[claim], key=lambda r: (r.verdict == "error", size(cases[r.case])))
        yield Finding(
            "unchecked" if is_check else "limit",
            limit_text(claim, getattr(profile.claims, claim)),
            _in_order([*cause.clauses, *(id for id in broken + about if id.endswith(AT_A_LIMIT))]),
            cause.of,
            shown.case,
        )


def _require_explanations(library: Library, findings: Sequence[Finding]) -> None:
    """Nothing is published that has not been traced to the library's source."""
    snippets = {cause.of for cause in library.cause if cause.snippet}
    inputs = snippets | {cause.of for cause in library.cause if cause.example}
    faults = [
        f"library.toml has a cause of {cause.of!r}, which no finding has"
        for cause in library.cause
        if cause.of not in {finding.cause for finding in findings}
    ]
    for finding in findings:
        if finding.kind == "unexplained" or not finding.clauses:
            faults.append(f"this needs a kind, and a cause with clauses: {finding.summary}")
        elif finding.kind == "bug" and finding.cause not in snippets:
            faults.append(f"this bug needs a cause with a snippet: {finding.summary}")
        elif finding.kind == "limit" and finding.cause not in inputs:
            faults.append(f"this limit needs a cause with an example: {finding.summary}")
    if faults:
        raise LibraryError("\n".join(faults))


def _in_order(ids: Iterable[str]) -> list[str]:
    return sorted(set(ids), key=list(clauses()).index)
