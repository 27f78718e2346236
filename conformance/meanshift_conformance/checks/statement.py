"""What a run lets a maintainer say about a library."""

from collections import Counter
from collections.abc import Sequence

from meanshift_reference.choices.profile import PROFILES, STANDARD, TABLES, Profile
from meanshift_reference.choices.record import spelt, steps
from meanshift_reference.version import SPEC_VERSION

from ..diagnosis.rejudging import law_broken
from ..formats.protocol import Hello
from ..formats.verdicts import Choice, Finding
from ..registry.algorithms import ALGORITHMS, clauses
from ..registry.essentials import NEEDS
from ..reports.wording import counted
from ..running.hello import is_newer
from ..running.runner import Trial
from . import scope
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


def passes_essentials(trials: Sequence[Trial], findings: Sequence[Finding]) -> bool | None:
    """`None` if too few were judged, or if no failure of theirs is put down to a bug.

    A precision that was not declared is such a cause. A known failure is no pass.
    """
    # An answer to a probe may break a law too, and is among the findings alone.
    if any(one.kind == "bug" and (one.clause or "").startswith("ES-") for one in findings):
        return False
    if lawless := {trial.case.id for trial in trials if law_broken(trial)}:
        no_bugs = {
            id for one in findings if one.kind != "bug" and not one.known for id in one.cases
        }
        return None if lawless <= no_bugs else False
    results = [trial.result for trial in trials if trial.case.is_essential]
    is_judged = any(result.verdict == "pass" for result in results)
    return (is_judged and not too_few_essentials(trials)) or None


def statement(
    trials: Sequence[Trial],
    findings: Sequence[Finding],
    rows: Sequence[Choice],
    profile: Profile,
    hello: Hello,
    options: Sequence[str],
) -> str:
    """For a run of all the cases of some algorithms, or of all their essentials."""
    claims = []
    if (passes := passes_essentials(trials, findings)) is not None:
        verb = "passes" if passes else "does not pass"
        claims.append(f"{verb} the essentials of specification {SPEC_VERSION}")
    verdicts = Counter(trial.result.verdict for trial in trials if not trial.case.is_essential)
    not_shown = verdicts["known"] + verdicts["inconclusive"]
    follows = verdicts["pass"] > not_shown and all(finding.known for finding in findings)
    follows &= not any(trial.case.design and trial.case.design.labels_only for trial in trials)
    if follows and not too_few_essentials(trials):
        known = f", with {counted(len(findings), 'known failure')}" if findings else ""
        claims.append(f"follows {_rules(rows, profile, hello)}{known}")
    if not claims:
        return ""
    sentence = ", ".join([*_conditions(trials, hello, options), ", and ".join(claims)])
    reach = [*scope.restrictions(trials), *scope.sizes_reached(trials)]
    samples = [trial.result.verdict for trial in trials if trial.case.random_states]
    if (
        follows
        and "kmeans" in offered(t.result for t in trials)
        and set(samples) == {"unsupported"}
    ):
        reach.insert(0, "No case judged how its k-means draws its start.")
    return " ".join([f"{sentence[0].upper()}{sentence[1:]}.", *reach])


def _rules(rows: Sequence[Choice], profile: Profile, hello: Hello) -> str:
    """A backend that declares an earlier version is spared the later rules, but no essential."""
    is_spared = any(is_newer(clause, hello) for clause in clauses())
    version = f" under specification {hello.spec}" if is_spared else ""
    if profile.name in PROFILES:
        return f"the {profile.name} profile{version}"
    differ = sum(row.table != "claims" and row.yours != row.standard for row in rows)
    verb = "differs" if differ == 1 else "differ"
    return f"its own profile{version}: {counted(differ, 'choice')} {verb} from standard"


def _conditions(trials: Sequence[Trial], hello: Hello, options: Sequence[str]) -> list[str]:
    """What the claim rests on, and a user of the library would not assume."""
    conditions = []
    if options:
        conditions.append(f"given {' and '.join(options)}")
    taken = {trial.case.operation for trial in trials if trial.result.verdict != "unsupported"}
    narrow = sorted(o for o in taken if hello.precisions.get(o, hello.precision) == "float32")
    if narrow:
        titles = {one.operations()[0].name: one.title for one in ALGORITHMS.values()}
        where = " and ".join(titles[name] if name in NEEDS else name for name in narrow)
        conditions.append("at float32" if len(narrow) == len(taken) else f"at float32 in {where}")
    return conditions
