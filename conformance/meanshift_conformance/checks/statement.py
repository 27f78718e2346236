"""What a run lets a maintainer say about a library."""

from collections import Counter
from collections.abc import Sequence

from meanshift_reference.choices.profile import PROFILES, STANDARD, TABLES, Profile
from meanshift_reference.choices.record import spelt, steps
from meanshift_reference.version import SPEC_VERSION

from ..formats.verdicts import Choice, Finding
from ..registry.algorithms import ALGORITHMS
from ..reports.wording import counted
from ..running.runner import Trial
from .summarizing import offered

FEWEST = 100  # essentials of an algorithm; a library that takes one option has more judged


def choices_of(own: Profile, declared: Profile, algorithms: set[str]) -> list[Choice]:
    """Each choice and claim in which the backend differs from its profile or from `standard`."""
    rows = []
    for table in TABLES:
        for step in steps(type(own.record(table))).values():
            values = [spelt(getattr(p.record(table), step.name)) for p in (own, declared, STANDARD)]
            if len(set(values)) > 1 and table in (*algorithms, "claims"):
                rows.append(Choice(table, step.name, step.title, step.clause, *values))
    return rows


def too_few_essentials(trials: Sequence[Trial]) -> str:
    """Why the essentials cannot be said to pass, if the backend declined so many."""
    results = [trial.result for trial in trials if trial.case.is_essential]
    if any(result.broken for result in results):
        return ""
    passed = Counter(result.algorithm for result in results if result.verdict == "pass")
    taken = offered(trial.result for trial in trials)
    names = dict.fromkeys(result.algorithm for result in results if result.algorithm in taken)
    few = (f"{passed[name]} of {ALGORITHMS[name].title}" for name in names if passed[name] < FEWEST)
    why = "too few essentials were judged: {}. A pass needs {} of each algorithm."
    return why.format(listed, FEWEST) if (listed := ", ".join(few)) else ""


def passes_essentials(trials: Sequence[Trial]) -> bool | None:
    """`None` if too few were judged. A known failure is no pass."""
    results = [trial.result for trial in trials if trial.case.is_essential]
    if any(result.broken for result in results):
        return False
    is_judged = any(result.verdict == "pass" for result in results)
    return (is_judged and not too_few_essentials(trials)) or None


def statement(
    trials: Sequence[Trial], findings: Sequence[Finding], rows: Sequence[Choice], profile: Profile
) -> str:
    """For a run of all the cases of some algorithms, or of all their essentials."""
    passes = passes_essentials(trials)
    verb = "Passes" if passes else "Does not pass"
    parts = [f"{verb} the essentials of specification {SPEC_VERSION}"] * (passes is not None)
    exact = [trial.result for trial in trials if not trial.case.is_essential]
    verdicts = Counter(result.verdict for result in exact)
    follows = verdicts["pass"] > verdicts["known"] and all(f.known for f in findings)
    if follows and not too_few_essentials(trials):
        differ = sum(row.table != "claims" and row.yours != row.standard for row in rows)
        count = f"{counted(differ, 'choice')} differ{'s' * (differ == 1)} from standard"
        is_built_in = profile.name in PROFILES
        rules = f"the {profile.name} profile" if is_built_in else f"its own profile: {count}"
        known = f", with {counted(len(findings), 'known failure')}" * bool(findings)
        parts.append(f"{'follows' if parts else 'Follows'} {rules}{known}")
    return ", and ".join(parts) + "." * bool(parts)
