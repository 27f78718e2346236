"""Faults that are certain even though some decision of the fit is in doubt.

One doubtful climb leaves the whole list of centres open. But every centre must still be a point of
rest, and a row whose own climb is clear must still be labelled with a centre near its summit.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace

import numpy as np

from ....exact_shared.admitting import Undecided
from ....formats.verdicts import Comparison
from ....judging.comparing import CENTERS, LABELS
from ..exact.climbing import Stopping
from ..exact.density import Density, Position
from ..exact.merging import merge_radius
from ..exact.modes import Clustering
from ..exact.numbers import LOOSEST, Array, distances, norm, widened
from ..exact.tops import MAY_STOP, Top, Tops
from ..messages import KernelFitInput, KernelFitOutput

MOST_ROWS_TRIED = 8


def certain_faults(
    right: Clustering, given: KernelFitInput, output: KernelFitOutput
) -> Iterator[Comparison]:
    density, choices = right.density, right.density.choices
    if choices.centers != "summit" or density.adaptive or density.cap or not output.centers:
        return
    centers = density.inward(widened(output.centers))
    printed = float(norm(density.units**-1 * density.numbers.printed))
    error = printed + MAY_STOP + 4 * (density.d + 1) * density.rho
    for number, center in enumerate(centers):
        if _moves_on(density, center, error):
            summary = "a centre is no summit, since a seed moves on from it"
            got = {"centers": output.centers}
            yield Comparison(
                CENTERS, "fail", "KS-SUMMIT", summary, got=got, where=f"centre {number}"
            )
            return
    by_basin = (given.labeling or choices.labels) == "basin"
    if by_basin and choices.seeds == "rows" and not (right.snaps or right.has_noise):
        yield from _stray_labels(right, centers[output.labels], printed)


def _moves_on(density: Density, y: Array, error: float) -> bool:
    """Whether no point within `error` of `y` is at rest, whichever side its edge's rows are on."""
    r = distances(density.rows, y)
    if r.min() > density.R + error:
        return True
    weights = density.copies * density.kernel.g(np.minimum(r, 0.999 * density.R) ** 2)
    on_edge = weights[np.abs(r - density.R) <= 2 * error].sum()
    inside = weights[r < density.R - 2 * error].sum()
    if on_edge >= inside and not density.smooth:
        return False
    move = _afresh(density).move(Position(y, error))
    by_edge = 4 * density.R * on_edge / inside if on_edge else 0
    return bool(move.length > 4 * (1 + move.gain) * error + by_edge)


def _stray_labels(right: Clustering, labelled: Array, printed: float) -> Iterator[Comparison]:
    """`labelled` has each row's centre in the answer."""
    density = right.density
    radius = merge_radius(density) + printed + 2 * LOOSEST
    summits = np.array([top.at.y for top in right.reached])
    own = np.array([right.centers[right.numbers[top]].at.y for top in right.reached])
    # A summit on a plateau may be far from its own centre too.
    is_stray = (distances(labelled, summits) > radius) & (distances(own, summits) <= radius)
    rows = np.flatnonzero(is_stray)
    for row in rows[:: 1 + len(rows) // MOST_ROWS_TRIED].tolist():
        top = _clear_summit(right.stopping, density.z[row])
        if top is not None and not top.is_flat and norm(top.at.y - labelled[row]) > radius:
            summary = "a row's summit is beyond the merge radius from the centre of its label"
            yield Comparison(LABELS, "fail", "KS-BASIN", summary, where=f"row {row}")
            return


def _clear_summit(stopping: Stopping, z: Array) -> Top | None:
    density = _afresh(stopping.density)
    try:
        top = Tops(density).of(stopping._replace(density=density).climb(density.seed(z)))
    except Undecided:
        return None
    return None if density.numbers.doubts else top


def _afresh(density: Density) -> Density:
    """With no doubts so far."""
    fresh = copy(density)
    fresh.numbers = replace(density.numbers, doubts=[])
    return fresh
