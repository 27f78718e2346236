"""Sort the failures that no choice explains by cause: one cause, one finding."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ..interface.steps import Measurement, OwnStep
from ..judging import essentials
from ..judging.comparing import ITERATIONS
from ..judging.repeating import LAST_BITS
from ..registry.algorithms import clauses
from ..registry.essentials import NEEDS
from ..running.pins import words_of
from ..running.runner import Trial
from ..running.suite import size
from .crashes import crash_of, ordinary_crashes
from .limits import CHECKS, claim_of
from .rejudging import law_broken, main_failure
from .traits import QUANTITIES, Trait, Traits

Sort = Literal[
    "known",
    "crash",
    "default",
    "unchecked",
    "mistake",
    "unrepeatable",
    "refusal",
    "law",
    "output",
    "last bits",
    "limit",
    "own step",
    "symptom",
]
WRONG_ANSWERS: tuple[Sort, ...] = ("law", "symptom", "limit", "own step")  # the gravest first
SEEDED = "seeded"
OF_CHANCE = "MS-DETERMINISM"
SAME_FAULT = {
    "a centre is not finite": "a centre is not a finite number",
    "a centre lies outside the data": "a centre lies far outside the data",
    "the input was changed": "the fit changes the caller s data",
}


class Cause(NamedTuple):
    sort: Sort
    name: str = ""
    detail: str = ""


@dataclass
class Evidence:
    """What further questions have shown. Cases are given by their ids."""

    limits: dict[str, Any] = field(default_factory=dict)  # the value of each claim that holds
    beyond: dict[str, str] = field(default_factory=dict)  # the claim that leaves each case out
    own_steps: dict[str, OwnStep] = field(default_factory=dict)
    outputs: dict[str, str] = field(default_factory=dict)  # the optional one that is at fault
    unrepeatable: set[str] = field(default_factory=set)
    measurements: list[Measurement] = field(default_factory=list)
    # The measurement of the window that a case depends on.
    measured: dict[str, Measurement] = field(default_factory=dict)


@dataclass
class Group:
    """The failures of one cause, the clearest first, with what they share."""

    cause: Cause
    trials: list[Trial]
    trait: Trait | None = None


def groups_of(trials: Sequence[Trial], evidence: Evidence) -> list[Group]:
    """Of one algorithm's trials."""
    broken = sorted((trial for trial in trials if trial.result.broken), key=_clearest_first)
    bare = _unanswered_for_want_of_a_default(trials)
    crashed = ordinary_crashes(trials, bare)
    causes = {trial.case.id: _cause(trial, evidence, crashed, bare) for trial in broken}
    causes |= _failing_like_a_law(broken, causes)
    causes |= _with_the_same_fault(broken, causes)
    causes |= _measured(broken, causes, evidence)
    by_cause: dict[Cause, list[Trial]] = {}
    for trial in broken:
        by_cause.setdefault(causes[trial.case.id], []).append(trial)
    traits, groups = Traits(trials), []
    for cause, own in by_cause.items():
        parts = traits.split(own) if cause.sort in ("law", "crash", "symptom") else [own]
        groups += [Group(cause, part) for part in parts]
    groups = _joined(groups, traits, {one.text for one in evidence.measurements})
    for group in groups:
        group.trials.sort(key=_clearest_first)
        if group.cause.sort in ("law", "output", "crash", "refusal", "symptom"):
            group.trait = next(iter(traits.shared(group.trials)), None)
    return groups


def breaks_a_law(trial: Trial) -> bool:
    """No choice excuses these."""
    clause = trial.result.broken[0].clause or ""
    return bool(law_broken(trial)) or clause.endswith(("-CONTAINERS", "-STATE"))


def _cause(trial: Trial, evidence: Evidence, crashed: set[str], bare: set[str]) -> Cause:
    result, id, found = trial.result, trial.case.id, main_failure(trial)
    if result.verdict == "known":
        return Cause("known", result.reason)
    if id in crashed:
        is_malformed = result.how == "malformed"
        return Cause("law", "ES-SHAPE") if is_malformed else Cause("crash", crash_of(trial))
    if id in bare:
        return Cause("default", NEEDS[trial.case.operation])
    if id in evidence.outputs:
        return Cause("output", evidence.outputs[id])
    if claim_of(trial) in CHECKS and not law_broken(trial) and id not in evidence.own_steps:
        return Cause("unchecked")
    if result.likely:
        return Cause("mistake", result.likely[0])
    if id in evidence.unrepeatable:
        return _unrepeatable(trial, evidence)
    if id in evidence.own_steps:
        return Cause("own step", evidence.own_steps[id].sentence)
    if id in evidence.beyond:
        return Cause("limit", evidence.beyond[id])
    if trial.answers[-1].refused:
        return Cause("refusal", words_of(trial.answers[-1].message))
    if found.summary == LAST_BITS:
        return Cause("last bits")
    if breaks_a_law(trial):
        return Cause("law", found.clause or "", words_of(found.summary))
    return Cause("symptom", trial.case.operation, words_of(found.summary))


def _unrepeatable(trial: Trial, evidence: Evidence) -> Cause:
    for one in evidence.measurements:
        if one.clause == OF_CHANCE and is_accounted_for(trial, one, evidence):
            return Cause("unrepeatable", detail=one.text)
    return Cause("unrepeatable", SEEDED if "random_state" in (trial.result.input or ()) else "")


def _unanswered_for_want_of_a_default(trials: Sequence[Trial]) -> set[str]:
    """The cases with no bandwidth or `n_clusters`, if it answers none of them."""
    exact = (trial for trial in trials if "X" in trial.case.input)
    bare = [t for t in exact if NEEDS.get(t.case.operation, "") not in ("", *t.case.input)]
    is_answered = any(trial.answers[0].output for trial in bare)
    return set() if is_answered else {trial.case.id for trial in bare}


def _failing_like_a_law(broken: Sequence[Trial], causes: Mapping[str, Cause]) -> dict[str, Cause]:
    """The laws are loose. If most failures with one symptom break one law, so would the rest."""
    by_symptom: dict[tuple[str, str], list[str]] = {}
    for trial in broken:
        if not trial.case.is_essential and causes[trial.case.id].sort in WRONG_ANSWERS:
            by_rules = (one for one in trial.result.broken if one is not law_broken(trial))
            symptom = trial.case.operation, words_of(next(by_rules, main_failure(trial)).summary)
            by_symptom.setdefault(symptom, []).append(trial.case.id)
    found: dict[str, Cause] = {}
    for ids in by_symptom.values():
        ((commonest, count),) = Counter(causes[id] for id in ids).most_common(1)
        if commonest.sort == "law" and 2 * count >= len(ids):
            found |= {id: commonest for id in ids if causes[id].sort != "law"}
    return found


def faults_of(trial: Trial) -> set[str]:
    """In the words of the laws, where a rule has other words for the same fault."""
    words = (words_of(found.summary) for found in trial.result.broken)
    return {SAME_FAULT.get(one, one) for one in words}


def _with_the_same_fault(broken: Sequence[Trial], causes: Mapping[str, Cause]) -> dict[str, Cause]:
    """The laws hold only on ordinary input, but a plain fault is the same on any other."""
    homes = {
        fault: causes[trial.case.id]
        for trial in reversed(broken)
        if law_broken(trial) and causes[trial.case.id].sort in ("law", "mistake")
        for fault in faults_of(trial) & {*SAME_FAULT.values()}
    }
    return {
        trial.case.id: homes[fault]
        for trial in broken
        if causes[trial.case.id].sort == "symptom"
        for fault in sorted(faults_of(trial) & homes.keys())
    }


def _measured(
    broken: Sequence[Trial], causes: Mapping[str, Cause], evidence: Evidence
) -> dict[str, Cause]:
    """The wrong answers that one measurement accounts for are one bug, if any breaks a law."""
    found: dict[str, Cause] = {}
    alike: dict[str, Cause] = {}
    wrong = [trial for trial in broken if causes[trial.case.id].sort in (*WRONG_ANSWERS, "output")]
    for measurement in (m for m in evidence.measurements if m.clause != OF_CHANCE):
        own = [trial for trial in wrong if is_accounted_for(trial, measurement, evidence)]
        if lawless := [t for t in own if causes[t.case.id].sort in ("law", "output")]:
            cause = Cause("law", main_failure(lawless[0]).clause or "", measurement.text)
            found |= {trial.case.id: cause for trial in own}
            # What accounts for one case of a law that is loose speaks for the law's other cases.
            laws = {causes[trial.case.id] for trial in lawless}
            alike = {t.case.id: cause for t in wrong if causes[t.case.id] in laws} | alike
    return alike | found


def is_accounted_for(trial: Trial, measurement: Measurement, evidence: Evidence) -> bool:
    if measurement.accounts_for is None:
        return evidence.measured.get(trial.case.id) is measurement
    given = trial.result.input or trial.case.input
    answers = trial.answers
    if trial.case.is_essential:  # it has several inputs, of which one is shown
        asked = zip(essentials.requests(trial.case), answers, strict=False)
        answers = [answer for request, answer in asked if request == given]
    outputs = (answer.output for answer in answers if answer.output)
    return any(measurement.accounts_for(given, output) for output in outputs)


def _joined(groups: list[Group], traits: Traits, measured: set[str]) -> list[Group]:
    """Wrong answers that need the same rare trait have one cause, and take the gravest's name."""
    kept = [group for group in groups if group.cause.sort not in WRONG_ANSWERS]
    wrong = [group for group in groups if group.cause.sort in WRONG_ANSWERS]
    homes: list[tuple[Group, list[Trait]]] = []
    for group in sorted(wrong, key=lambda group: WRONG_ANSWERS.index(group.cause.sort)):
        shared = traits.shared(group.trials)
        # What was measured has its cause already, and a refusal on purpose is no wrong answer.
        is_refusal = group.cause.sort == "own step" and group.trials[0].answers[-1].refused
        for home, needs in () if is_refusal or group.cause.detail in measured else homes:
            if _are_one(home, needs, group, shared):
                home.trials += group.trials
                group.trials = []
            elif needs and home.cause.sort == "law" and group.cause.sort in ("symptom", "limit"):
                home.trials += [t for t in group.trials if traits.has(t, needs[0])]
                group.trials = [t for t in group.trials if not traits.has(t, needs[0])]
        if group.trials:
            homes.append((group, shared))
    return kept + [group for group, _ in homes]


def _are_one(home: Group, needs: list[Trait], group: Group, shared: list[Trait]) -> bool:
    if home.cause.sort in ("limit", "own step"):
        return False
    if needs and shared:
        names, others = ([trait.name for trait in some] for some in (needs, shared))
        is_excused = home.cause.sort == "symptom" and group.cause.sort == "own step"
        # Where one cause sets several thresholds, luck decides which of them is the rarest.
        is_alike = names[0] in others or (others[0] in names and names[0] in QUANTITIES)
        return is_alike and not is_excused
    # With nothing to tell them apart, the ways in which one law is broken are one finding.
    is_one_law = home.cause[:2] == group.cause[:2] and home.cause.sort == "law"
    return is_one_law and home.cause.name != "ES-OPTIONS" and not (needs or shared)


def _clearest_first(trial: Trial) -> tuple[int, ...]:
    """An ordinary input, whose answer is beyond dispute if possible, and then a small one."""
    law = law_broken(trial)
    place = list(clauses()).index(law.clause) if law and law.clause else 0
    # A crash on a lone row would read as a corner case, when any input shows it.
    is_crash = trial.result.broken[0].verdict == "error"
    is_corner = is_crash and len(trial.case.input.get("X", ())) < 3
    is_extreme, is_exact = claim_of(trial) is not None, not trial.case.is_essential
    found = main_failure(trial)
    is_vague = found.expected is None or found.area == ITERATIONS
    is_vague &= not (law or is_crash)
    return is_extreme, law is None, is_exact, place, is_corner, is_vague, size(trial.case)
