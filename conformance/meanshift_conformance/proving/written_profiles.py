"""Whether a mistake could hide behind the profile that `--write-profile` gives it."""

from dataclasses import replace

from ..diagnosis.catching import cases_of, runner_of
from ..diagnosis.choices import probed
from ..diagnosis.findings import diagnose
from ..diagnosis.likeness import alike
from ..diagnosis.limits import ORDINARY
from ..diagnosis.models import Model
from ..diagnosis.rejudging import failing, rejudged
from ..interface.catalogue import Variant
from ..judging.claiming import claim_needed, unclaimed
from ..running.runner import Trial
from ..running.suite import is_small

HIDDEN = "HIDDEN"


def fate(mistake: Variant) -> str:
    """The case that catches it under its own profile, or why none does."""
    runner = runner_of(mistake)
    own = probed(mistake.algorithm, runner)
    # Most are caught even with the fewest claims, which spares a whole diagnosis.
    held = replace(runner, profile=replace(own, claims=ORDINARY))
    trials: list[Trial] = []
    cases = cases_of(mistake.algorithm, runner.profile)
    for case in sorted(cases, key=lambda case: mistake.clause not in case.clauses):
        if not is_small(case) and mistake.clause not in case.clauses and failing(trials):
            break
        trials.append(runner.run(case))
        if trials[-1].result.is_failure and held.run(case).result.is_failure:
            return f"caught by {case.id}"
    own, model = diagnose(trials, runner, always_probe=True).own, Model(mistake.algorithm, own)
    is_declared = False
    for trial in trials:
        if (
            not unclaimed(trial.case, own)
            and rejudged(trial, own, trial.precision).result.is_failure
        ):
            return f"caught by {trial.case.id}"
    for trial in failing(trials):
        if claim_needed(trial.case, own, own.claims):
            is_declared = True
        # An option such as "any" allows more than the oracle's own answer.
        elif not (mistake.defensible or alike(trial, trial.answers, model.visible(trial))):
            return HIDDEN
    return "is a stated limit, or a missing check" if is_declared else "is a choice"
