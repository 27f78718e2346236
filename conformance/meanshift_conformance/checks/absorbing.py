"""Whether a mistake could hide behind the profile that `--write-profile` gives it."""

from dataclasses import replace

from ..diagnosis.catching import cases_of, runner_of
from ..diagnosis.choices import probed
from ..diagnosis.likeness import alike
from ..diagnosis.limits import ORDINARY, claim_of
from ..diagnosis.models import SMALL, Model
from ..registry.catalogue import Variant
from ..running.suite import size

ABSORBED = "ABSORBED"


def fate(mistake: Variant) -> str:
    """The case that catches it under its own choices and the fewest claims, or why none does."""
    runner = runner_of(mistake)
    own = probed(mistake.algorithm, runner)
    held = replace(runner, profile=replace(own, claims=ORDINARY))
    model, is_chosen = Model(mistake.algorithm, own), False
    claims: set[str | None] = set()
    cases = cases_of(mistake.algorithm, runner.profile)
    for case in sorted(cases, key=lambda case: mistake.clause not in case.clauses):
        is_far_off = size(case) > SMALL and mistake.clause not in case.clauses
        if is_far_off and (claims or is_chosen) and None not in claims:
            break
        trial = runner.run(case)
        if not trial.result.is_failure:
            continue
        if held.run(case).result.is_failure:
            return f"caught by {case.id}"
        if alike(trial, trial.answers, model.visible(trial)):
            is_chosen = True
        else:
            claims.add(claim_of(trial))
    if None in claims:
        return ABSORBED
    return f"declared as {', '.join(sorted(map(str, claims)))}" if claims else "is a choice"
