"""Count and group a run's results, and draw the conclusion."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import get_args

from ..formats.verdicts import (
    Area,
    Comparison,
    Finding,
    Group,
    Mistake,
    Result,
    Tally,
    Verdict,
    verdict_of,
)
from ..judging.refusals import ERRORS
from ..judging.repeating import DETERMINISM
from ..registry.algorithms import ALGORITHMS
from ..reports.wording import counted, profile_text
from ..running.runner import Trial
from ..running.suite import size

OWN_STEP = "it depends on a step that is the library's own"


def tally(verdicts: Iterable[Verdict]) -> Tally:
    counts = Counter(verdicts)
    return {verdict: counts[verdict] for verdict in get_args(Verdict)}


def left_open(trials: Sequence[Trial], findings: Sequence[Finding]) -> list[Trial]:
    """No profile says what is right where a step is the library's own, so no such case fails."""
    ids = {id for finding in findings if _is_own_step(finding) for id in finding.cases}

    def opened(found: Comparison) -> Comparison:
        return (
            Comparison(found.area, "inconclusive", summary=OWN_STEP) if found.is_broken else found
        )

    return [
        trial.with_result(
            verdict="inconclusive",
            comparisons=list(map(opened, trial.result.comparisons)),
            likely=[],
            how="",
        )
        if trial.case.id in ids and trial.result.is_failure
        else trial
        for trial in trials
    ]


def _is_own_step(finding: Finding) -> bool:
    """A choice that a profile can declare has no example."""
    return finding.kind == "choice" and finding.example is not None and not finding.known


def offered(results: Iterable[Result]) -> set[str]:
    """The algorithms of which the backend took some case."""
    return {result.algorithm for result in results if result.verdict != "unsupported"}


def areas(results: Sequence[Result]) -> list[Area]:
    """One verdict for each case in each area. An algorithm that the backend lacks has no areas."""
    algorithms = offered(results)
    found: dict[tuple[str, str], list[Verdict]] = {}
    for result in results:
        for area in dict.fromkeys(
            c.area for c in result.comparisons if result.algorithm in algorithms
        ):
            verdict = verdict_of(c for c in result.comparisons if c.area == area)
            excused = result.verdict == "known" and verdict in ("fail", "error")
            found.setdefault((result.algorithm, area), []).append("known" if excused else verdict)
    order = sorted(
        found, key=lambda k: ([*ALGORITHMS].index(k[0]), k[1] == DETERMINISM, k[1] == ERRORS, k[1])
    )
    return [Area(*key, tally(found[key])) for key in order]


def groups(trials: Sequence[Trial], mistakes: Sequence[Mistake]) -> list[Group]:
    """All that did not pass, by cause: named mistakes first, then the largest groups."""
    named = {mistake.id: mistake for mistake in mistakes}
    found: dict[tuple[Verdict, str, str | None], list[str]] = {}
    for trial in sorted(trials, key=_clearest_first):
        result = trial.result
        if result.verdict == "pass":
            continue
        first = (result.broken or [c for c in result.comparisons if c.verdict == result.verdict])[0]
        if result.verdict == "known":
            cause, clause = result.reason, None
        elif result.likely:
            cause, clause = named[result.likely[0]].summary, named[result.likely[0]].clause
        else:
            cause, clause = first.summary, first.clause
        found.setdefault((result.verdict, cause, clause), []).append(result.case)
    causes = {mistake.summary for mistake in mistakes}
    order = sorted(found, key=lambda key: (key[1] not in causes, -len(found[key])))
    return [Group(*key, found[key]) for key in order]


def _clearest_first(trial: Trial) -> tuple[bool, bool, int]:
    """A good example has one cause, was written for the clause that it breaks, and is small."""
    result = trial.result
    on_topic = any(found.clause == result.clauses[0] for found in result.broken)
    return len(result.likely) > 1, not on_topic, size(trial.case)


def conclusion(
    summary: Tally,
    findings: Sequence[Finding],
    stale: Sequence[str],
    cut_short: str,
    profile: str,
    opened: int = 0,
) -> tuple[int, str]:
    """The exit status, and the reason for it. `opened` counts the cases that were left open."""
    kinds = {finding.kind for finding in findings if not finding.known}
    failures, known = summary["fail"] + summary["error"], summary["known"]
    judged = failures + known + summary["pass"]
    rest = f" Steps of its own leave {counted(opened, 'case')} open." if opened else ""
    if cut_short:
        return 2, f"Could not judge: {cut_short}"
    if kinds and not kinds & {"bug", "unexplained"}:
        new = "new " if any(finding.kind == "bug" for finding in findings) else ""
        differ = f"{failures} of {judged} cases judged differ" if failures else "a choice differs"
        rules = profile_text(profile)
        return 1, f"No {new}bug was found. Does not conform to {rules}: {differ}.{rest}"
    if failures or kinds:
        return 1, f"Does not conform: {failures} of {judged} cases judged went wrong.{rest}"
    if stale:
        return 1, "The known-failures file is out of date."
    if not judged:
        return 2, "Could not judge: no case ran to a verdict."
    if known:
        return 0, f"No surprises: {summary['pass']} pass, and {known} break a rule in a known way."
    return 0, f"Conforms on the cases judged: {judged} pass."
