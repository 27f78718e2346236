"""ES-ESTIMATE: a bandwidth that the library chooses, by whatever rule."""

import numpy as np

from ...formats.cases import Json
from .fits import NOISE, BrokenLawError, counted, extent, has_centers, text
from .plan import Stage

FACTOR = 1.25
TWISTS = {
    "ES-UNIT": "does not scale with the data",
    "ES-ORIGIN": "changes when the data is moved",
    "ES-ORDER": "depends on the order of the rows",
    "ES-REFIT": "is kept from an earlier fit",
}


def hold(step: Stage, output: Json, plain: Json) -> None:
    """`plain` is the output of the first step, which has no twist."""
    clause = "ES-REFIT" if step.twist == "ES-REFIT" else "ES-ESTIMATE"
    summary = f"the estimated bandwidth {TWISTS.get(step.twist or '', 'changes')}"
    if output.get("bandwidth") is not None and plain.get("bandwidth") is not None:
        found, usual = (np.array(one["bandwidth"], np.float64).ravel() for one in (output, plain))
        most = 3 * extent(np.array(step.input["X"], np.float64))
        if not ((found > most / 1e4) & (found <= most)).all():
            summary = "the estimated bandwidth is not a length of the data"
            expected = f"between {most / 1e4:.3g} and {most:.3g}"
            raise BrokenLawError("ES-ESTIMATE", summary, expected, text(found), step.input)
        usual = usual * step.unit
        if found.shape != usual.shape or (np.abs(np.log(found / usual)) > np.log(FACTOR)).any():
            raise BrokenLawError(clause, summary, f"about {text(usual)}", text(found), step.input)
    if "labels" in output:
        count, before = map(_clusters, (output, plain))
        if max(count, before) > 2 * min(count, before) or (count == 1) != (before == 1):
            expected = f"{counted(before, 'cluster')}, as for the plain input"
            raise BrokenLawError(clause, summary, expected, str(count), step.input)


def _clusters(output: Json) -> int:
    return len(output["centers"] if has_centers(output) else {*output["labels"]} - {NOISE})
