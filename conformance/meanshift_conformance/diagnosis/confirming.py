"""Keep only the readings of the probes that the backend's answers to the cases bear out."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from meanshift_reference.choices.profile import Profile
from meanshift_reference.choices.record import Step, steps

from ..running.runner import Trial
from ..running.suite import is_small, size
from .choices import differing, reverted
from .limits import claim_of
from .rejudging import failing, law_broken, rejudged, without_output

OUTWEIGHS = 4  # a reading that some cases contradict must be borne out by this many times more
TOLERATED = 0.1  # failures of a step's cases that nothing explains, for each that passes
MOSTLY_OPEN = 3  # inconclusive cases of a step, for each that passes
TRIED, FEWEST_CURED, CURED = 8, 3, 0.75  # failures on which an option is tried, and that must pass
OPEN_OPTIONS = ("own", "any")  # these allow so much that a pass shows nothing


def evidence(trials: Sequence[Trial]) -> list[Trial]:
    """The exact cases on ordinary input. An answer that breaks a law shows no choice."""
    exact = (t for t in trials if not t.case.is_essential and t.result.verdict != "known")
    return [trial for trial in exact if claim_of(trial) is None and not law_broken(trial)]


def contradicted(
    algorithm: str, own: Profile, start: Profile, trials: Sequence[Trial]
) -> Iterator[Step]:
    """The readings without which failing cases pass. The `trials` are judged under `own`."""
    small = [trial for trial in evidence(trials) if is_small(trial.case)]
    # A library may count its passes in a way of its own, which says nothing against other steps.
    uncounted = failing([without_output(trial, "n_iter") for trial in failing(small)])
    passes = [trial for trial in small if trial.result.verdict == "pass"]
    for step in differing(algorithm, own, start):
        without = reverted(algorithm, own, start, [step])
        failures = failing(small) if step.clause.endswith("-ITERATIONS") else uncounted
        against = list(_verdicts(failures, without)).count("pass")
        if against and list(_verdicts(passes, without)).count("fail") < OUTWEIGHS * against:
            yield step


def suggested(
    algorithm: str, own: Profile, read: Collection[str], trials: Sequence[Trial]
) -> Iterator[dict[str, Any]]:
    """For steps that no probe could read: the one option under which the step's failures pass."""
    failures = sorted(failing(evidence(trials)), key=lambda trial: size(trial.case))
    record = own.record(algorithm)
    for step in (step for step in steps(type(record)).values() if step.name not in read):
        of_step = [t for t in failures if is_small(t.case) and step.clause in _clauses(t)][:TRIED]
        if len(of_step) < FEWEST_CURED:
            continue
        curing = []
        for option in step.options:
            if option not in (getattr(record, step.name), *OPEN_OPTIONS):
                verdicts = _verdicts(of_step, own.with_values(algorithm, {step.name: option}))
                if list(verdicts).count("pass") >= max(FEWEST_CURED, CURED * len(of_step)):
                    curing.append({step.name: option})
        if len(curing) == 1:
            yield curing[0]


def _clauses(failure: Trial) -> set[str | None]:
    return {failure.case.clauses[0], *(found.clause for found in failure.result.broken)}


def _verdicts(trials: Sequence[Trial], profile: Profile) -> Iterator[str]:
    return (rejudged(trial, profile, trial.precision).result.verdict for trial in trials)


def unconfirmed(
    readings: Sequence[Step], trials: Sequence[Trial], explained: Collection[str]
) -> Iterator[Step]:
    """The readings whose own cases do not pass under them, unless another cause explains that."""
    judged = [trial for trial in evidence(trials) if trial.case.id not in explained]
    for step in readings:
        own = (t for t in judged if t.case.clauses[0] == step.clause and t.answers[-1].output)
        verdicts = Counter(trial.result.verdict for trial in own)
        # Some options leave their step open on purpose, but a number is there to decide it.
        is_open = not step.options and verdicts["inconclusive"] > MOSTLY_OPEN * (
            verdicts["pass"] + 1
        )
        if is_open or verdicts["fail"] > TOLERATED * verdicts["pass"]:
            yield step
