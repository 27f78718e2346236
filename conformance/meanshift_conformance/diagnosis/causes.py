"""Sort the failures that no choice explains by cause: one cause, one finding."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ..formats.verdicts import Finding, Kind, Mistake
from ..registry.algorithms import clauses
from ..registry.catalogue import variants
from ..registry.essentials import NAME, NEEDS
from ..running.pins import words_of
from ..running.runner import Trial
from ..running.suite import size
from .crashes import crash_of, crash_text, crashes_on_valid_input, ordinary_crashes
from .likeness import alike
from .limits import CHECKS, claim_left, claim_of, limit_of, limit_text, limits_shown

LAST_BITS = "The last digits of an answer vary from run to run."
UNDECLARABLE = " That is no bug, but no profile can declare it: list it as a known failure."
RANGE_RULES = ("-RANGE", "-TYPES", "-SCALE")
MAY_FOLLOW = " This may follow from the bug above, so fix that first."
NO_DEFAULT = (
    "It answers no request that lacks `{}`. If it has no default for that, reply `unsupported` to"
    " such requests. If it has one, this is a bug."
)


class Cause(NamedTuple):
    """`sort` is one of reason, crash, default, mistake, law, claim, digits and symptom."""

    sort: str
    name: str


def cause_findings(
    trials: Sequence[Trial], mistakes: Sequence[Mistake], is_steady: Callable[[Trial], bool]
) -> Iterator[tuple[Finding, dict[str, Any]]]:
    """Each finding of one algorithm's trials, with the claims that would leave its cases out."""
    broken = sorted((trial for trial in trials if trial.result.broken), key=_clearest_first)
    causes = _causes(broken, trials, limits_shown(trials, is_steady)) if broken else {}
    passes = [t for t in trials if t.result.verdict == "pass" and t.answers[0].output]
    lawless = {t.case.operation for t in broken if _breaks_a_law(t) and t.result.is_failure}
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
        elif cause.sort == "law":  # one law can be broken in opposite ways
            ways = (t.result.broken[0].summary for t in own if _breaks_a_law(t))
            summary = " In other cases, ".join(f"{way}." for way in dict.fromkeys(ways)) or summary
            summary = _sentence(summary)
        elif cause.sort == "crash":
            summary = _sentence(f"it fails on valid input: {crash_text(own[0])}")
        elif cause.sort in ("reason", "default", "digits"):
            summary = cause.name
        summary += MAY_FOLLOW * (cause.sort == "symptom" and own[0].case.operation in lawless)
        cases = [trial.case.id for trial in own]
        known = cause.sort == "reason"
        yield Finding(kind, first.algorithm, clause, summary, cases, known, first), claims


def _causes(
    broken: Sequence[Trial], trials: Sequence[Trial], limits: set[str]
) -> dict[Cause, list[Trial]]:
    bare = _unanswered_for_want_of_a_default(trials)
    crashed = ordinary_crashes(trials, bare)
    found = [(trial, _cause(trial, limits, crashed, bare)) for trial in broken]
    laws = {_sign(t): cause for t, cause in found if cause.sort != "reason" and t.case.is_essential}
    # The laws are loose, so one exact case that breaks a law speaks for those that fail alike.
    echoes = {
        _symptom(trial): laws[sign]
        for trial, cause in found
        if laws and cause.sort == "symptom" and (sign := _sign(trial)) and sign in laws
    }
    causes: dict[Cause, list[Trial]] = {}
    for trial, cause in found:
        home = echoes.get(_symptom(trial), cause) if cause.sort == "symptom" else cause
        causes.setdefault(home, []).append(trial)
    return causes


def _symptom(trial: Trial) -> tuple[str | None, str, str]:
    first = trial.result.broken[0]
    return first.clause, first.summary, words_of(trial.result.message)


def _unanswered_for_want_of_a_default(trials: Sequence[Trial]) -> set[str]:
    """The cases with no bandwidth or `n_clusters`, if it answers none of them."""
    bare = [t for t in trials if NEEDS.get(t.case.operation, "") not in ("", *t.case.input)]
    is_answered = any(trial.answers[0].output for trial in bare)
    return set() if is_answered else {trial.case.id for trial in bare}


def _sign(trial: Trial) -> str | None:
    """What an exact case shares with an essential of one cause: a refusal's words, or a law."""
    answer = trial.answers[-1]
    if answer.refused:
        return words_of(answer.message)
    if trial.case.is_essential:
        return trial.result.broken[0].clause
    has_one_bandwidth = isinstance(trial.case.input.get("bandwidth", 1), int | float)
    is_plain = answer.output and has_one_bandwidth and claim_of(trial) is None
    laws = (found.clause for found in trial.result.broken if found.area == NAME)
    return next(laws, None) if is_plain else None


def _cause(trial: Trial, limits: set[str], crashed: set[str], bare: set[str]) -> Cause:
    result, claim = trial.result, claim_of(trial)
    if result.verdict == "known":
        return Cause("reason", result.reason)
    if trial.case.id in crashed:
        is_malformed = result.how == "malformed"
        return Cause("law", "ES-SHAPE") if is_malformed else Cause("crash", crash_of(trial))
    if trial.case.id in bare:
        return Cause("default", NO_DEFAULT.format(NEEDS[trial.case.operation]))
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
    if cause.sort == "default":
        return "unexplained"
    if any(_breaks_a_law(t) or crashes_on_valid_input(t) for t in own):
        return "bug"
    if stated := own[0].result.kind:
        return stated
    if cause.sort == "symptom":
        return "unexplained"
    if needs <= set(CHECKS):
        return "unchecked"
    mistake = variants("mistakes")[cause.name] if cause.sort == "mistake" else None
    # It is the same choice whichever cases show it, be they all extreme.
    if mistake and mistake.defensible and not mistake.clause.endswith(RANGE_RULES):
        return "choice"
    if all(map(limit_of, own)) or all(t.case.again and _differ_in_last_bits(t) for t in own):
        return "limit"
    if mistake:
        return "choice" if mistake.defensible else "bug"
    return "unexplained"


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


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:].rstrip(".: ") + "."
