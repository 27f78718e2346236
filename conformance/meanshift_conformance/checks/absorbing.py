"""Whether a mistake could hide behind the profile that `--write-profile` gives it."""

from dataclasses import replace

from ..diagnosis.catching import cases_of, runner_of
from ..diagnosis.choices import probed
from ..diagnosis.likeness import alike
from ..diagnosis.limits import ORDINARY, claim_of
from ..diagnosis.models import Model
from ..registry.catalogue import Variant

ABSORBED = "ABSORBED"


def fate(mistake: Variant) -> str:
    """The case that catches it under its own choices and the fewest claims, or why none does."""
    runner = runner_of(mistake)
    own = probed(mistake.algorithm, runner)
    held = replace(runner, profile=replace(own, claims=ORDINARY))
    cases = sorted(cases_of(mistake.algorithm, own), key=lambda c: mistake.clause not in c.clauses)
    if caught := next((case for case in cases if held.run(case).result.is_failure), None):
        return f"caught by {caught.id}"
    trials = map(runner.run, cases_of(mistake.algorithm, runner.profile))
    model, claims = Model(mistake.algorithm, own), set()
    for trial in trials:
        if trial.result.is_failure and not alike(trial, trial.answers, model.visible(trial)):
            claims.add(claim_of(trial))
    if None in claims:
        return ABSORBED
    return f"declared as {', '.join(sorted(map(str, claims)))}" if claims else "is a choice"
