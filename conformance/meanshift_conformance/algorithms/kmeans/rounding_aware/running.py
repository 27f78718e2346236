"""Judge an answer that is not compared with one result: by what every run satisfies, and by
following the runs that could have given it."""

from collections.abc import Callable

from ....formats.verdicts import Comparison, verdict_of
from ....judging.comparing import CENTERS
from ....judging.operations import Question
from ..messages import KMeansInput, KMeansOutput
from .bounds import FitIntervals
from .fit import Reachability
from .invariants import INERTIA, Invariants
from .resting import at_rest

TOO_WIDE = "at this precision, rounding could hide centres that were never fitted"


def judge_run(
    question: Question[KMeansInput], output: KMeansOutput, must_rest: bool = False
) -> list[Comparison]:
    """With `must_rest`, a run that cannot be followed passes only if it is seen to be at rest."""

    def within(bounds: FitIntervals) -> list[Comparison]:
        own = Invariants(question, bounds, output)
        found = list(own.check())
        broken = any(comparison.is_broken for comparison in found)
        if not broken and (followed := list(Reachability(question, bounds, output).check())):
            # Following the run settles whatever the invariants left open.
            still_open = INERTIA if verdict_of(followed) == "inconclusive" else None
            found = [c for c in found if c.verdict != "inconclusive" or c.area == still_open]
            return found + followed
        if must_rest and not broken:
            found.append(at_rest(own))
        return found

    return in_narrow_bounds(within, FitIntervals(question), output)


def in_narrow_bounds(
    judge: Callable[[FitIntervals], list[Comparison]], bounds: FitIntervals, output: KMeansOutput
) -> list[Comparison]:
    """Where the bounds have outgrown the clusters, a pass must hold within narrower ones too."""
    found = judge(bounds)
    narrower = bounds.narrowed(output.labels) if verdict_of(found) == "pass" else None
    if narrower is None or verdict_of(judge(narrower)) == "pass":
        return found
    return [*found, Comparison(CENTERS, "inconclusive", summary=TOO_WIDE)]
