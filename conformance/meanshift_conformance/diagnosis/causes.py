"""Sort the failures that no choice explains by cause: one cause, one finding."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..formats.protocol import Answer
from ..formats.verdicts import Finding, Kind, Mistake
from ..judging.expecting import has_no_answer
from ..registry.algorithms import clauses
from ..registry.catalogue import variants
from ..running.runner import Trial
from ..running.suite import size
from .likeness import alike
from .limits import CHECKS, claim_left, claim_of, limit_of, limit_text, limits_shown

LAST_BITS = "The last digits of an answer vary from run to run."
UNDECLARABLE = " That is no bug, but no profile can declare it: list it as a known failure."
RANGE_RULES = ("-RANGE", "-TYPES", "-SCALE")
MAY_FOLLOW = " This may follow from the bug above, so fix that first."
TELLING_LINE = re.compile(r"^.*(?:panic|error|exception|fault|abort).*(?:(?<=:)\n.*)?", re.I | re.M)
NOISE = re.compile(r"thread '[^']*' (\(\d+\) )?|(?<!\S)/\S*/(?=[^/\s]+/[^/\s]+)")


class Cause(NamedTuple):
    """`sort` says what `name` is: a reason, mistake, crash, law, claim, digits or symptom."""

    sort: str
    name: str


def cause_findings(
    trials: Sequence[Trial], mistakes: Sequence[Mistake]
) -> Iterator[tuple[Finding, dict[str, Any]]]:
    """Each finding of one algorithm's trials, with the claims that would leave its cases out."""
    broken = sorted((trial for trial in trials if trial.result.broken), key=_clearest_first)
    limits = limits_shown(trials) if broken else set()
    ordinary_crashes = {_crash(t) for t in broken if _crashes_on_valid_input(t)}
    causes: dict[Cause, list[Trial]] = {}
    for trial in broken:
        causes.setdefault(_cause(trial, limits, ordinary_crashes), []).append(trial)
    passes = [t for t in trials if t.result.verdict == "pass" and t.answers[0].output]
    breaks_a_law = any(_breaks_a_law(t) and t.result.is_failure for t in broken)
    named = {mistake.id: mistake for mistake in mistakes}
    for cause, own in causes.items():
        kind, needs = _kind(cause, own), {claim_of(trial) for trial in own}
        claims = {}
        # A mistake of another rule may show only in extreme cases, and is still no limit to claim.
        is_of_range = cause.sort == "mistake" and named[cause.name].clause.endswith(RANGE_RULES)
        if kind in ("limit", "unchecked") and (cause.sort == "claim" or is_of_range):
            claims = {
                c: claim_left(c, [t for t in own if claim_of(t) == c], passes) for c in needs if c
            }
        first, clause = own[0].result, _shared_clause(own)
        summary = _sentence(first.broken[0].summary)
        if cause.sort == "mistake":
            summary, clause = named[cause.name].summary, named[cause.name].clause
            summary += UNDECLARABLE * (kind == "choice")
        elif cause.sort == "claim":
            summary = " ".join(limit_text(*claim) for claim in sorted(claims.items()))
        elif cause.sort == "crash":
            summary = _sentence(f"it fails on valid input: {_crash_text(own[0])}")
        elif cause.sort in ("reason", "digits"):
            summary = cause.name
        summary += MAY_FOLLOW * (cause.sort == "symptom" and breaks_a_law)
        cases = [trial.case.id for trial in own]
        known = cause.sort == "reason"
        yield Finding(kind, first.algorithm, clause, summary, cases, known, first), claims


def _cause(trial: Trial, limits: set[str], ordinary_crashes: set[str]) -> Cause:
    result, claim = trial.result, claim_of(trial)
    if result.verdict == "known":
        return Cause("reason", result.reason)
    if _crash(trial) in ordinary_crashes:
        return Cause("crash", _crash(trial))
    if claim in CHECKS:
        return Cause("claim", "checks")
    if result.likely:
        return Cause("mistake", result.likely[0])
    if _breaks_a_law(trial):
        return Cause("law", result.broken[0].clause or "")
    if claim in limits and limit_of(trial):
        return Cause("claim", claim)
    if trial.case.again and _differ_in_last_bits(trial):
        return Cause("digits", LAST_BITS)
    return Cause("symptom", f"{trial.case.operation} {result.broken[0].area}")


def _kind(cause: Cause, own: Sequence[Trial]) -> Kind:
    needs = {claim_of(trial) for trial in own}
    if any(_breaks_a_law(t) or _crashes_on_valid_input(t) for t in own):
        return "bug"
    if stated := own[0].result.kind:
        return stated
    if cause.sort == "symptom":
        return "unexplained"
    if needs <= set(CHECKS):
        return "unchecked"
    if all(map(limit_of, own)) or all(t.case.again and _differ_in_last_bits(t) for t in own):
        return "limit"
    if cause.sort == "mistake":
        return "choice" if variants("mistakes")[cause.name].defensible else "bug"
    return "unexplained"


def _crashes_on_valid_input(trial: Trial) -> bool:
    return bool(_crash(trial)) and (claim_of(trial) is None or has_no_answer(trial.case.expect))


def _breaks_a_law(trial: Trial) -> bool:
    """No choice excuses these."""
    clause = trial.result.broken[0].clause or ""
    return trial.case.is_essential or clause.endswith(("-CONTAINERS", "-STATE"))


def _clearest_first(trial: Trial) -> tuple[bool, bool, int, bool, int]:
    """An ordinary input, whose answer is beyond dispute if possible, and then a small one."""
    broken, is_essential = trial.result.broken[0], trial.case.is_essential
    law = list(clauses()).index(broken.clause) if is_essential and broken.clause else 0
    # A crash on a lone row would read as a corner case, when any input shows it.
    is_corner = broken.verdict == "error" and len(trial.case.input.get("X", ())) < 3
    return claim_of(trial) is not None, not is_essential, law, is_corner, size(trial.case)


def _shared_clause(own: Sequence[Trial]) -> str | None:
    """A wrong centre is blamed on its case's clause, which means little unless most agree."""
    if _breaks_a_law(own[0]) or claim_of(own[0]) in CHECKS:
        return own[0].result.broken[0].clause
    ((clause, count),) = Counter(trial.result.broken[0].clause for trial in own).most_common(1)
    return clause if 3 * count >= 2 * len(own) else None


def _differ_in_last_bits(trial: Trial) -> bool:
    first, *later = trial.answers
    changed = any((a.output or {}).get("input_unchanged") is False for a in trial.answers)
    return not changed and all(alike(trial, [first], [answer]) for answer in later)


def _crash_text(trial: Trial) -> str:
    """The message that says most, without the folders and thread numbers of one machine."""
    found, answer = trial.result.broken[0], trial.answers[-1]
    line = TELLING_LINE.search(answer.stderr) if "Traceback" not in answer.stderr else None
    detail = NOISE.sub("", line[0] if line else answer.message or str(found.got or ""))
    # That an error was raised goes without saying, once its message is there.
    how = "" if detail and found.summary == Answer().cause else found.summary
    text = ": ".join(filter(None, [how, detail]))
    return " ".join(text[:300].split())


def _crash(trial: Trial) -> str:
    """The same text for the same crash, whatever numbers its message holds; else nothing."""
    if trial.result.broken[0].verdict != "error":
        return ""
    return re.sub(r"[-+.\d]+", "", _crash_text(trial))


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:].rstrip(".: ") + "."
