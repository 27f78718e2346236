"""From rows to clusters, in the `accord` profile."""

from ....exact.admitting import Refusal
from .climbing import Climb, stop_bound
from .density import Density, Position
from .modes import Clustering, nearest
from .numbers import Vector, decide, mean, minus, mp


def cluster_by_snapping(
    density: Density, standardize: bool, tol: float, max_iter: int
) -> Clustering:
    zero = mean(density.z) if standardize else density.inward((mp.zero,) * density.d)
    modes: list[Position] = []
    reached: dict[Position, int] = {}
    climbs = []
    for start in dict.fromkeys(_start(density, z, zero) for z in density.z):
        if density.move(start).J is not None:
            reached[start], one = _climb(density, start, modes, tol, min(max_iter, 100))
            climbs.append(one)
    if not modes:
        raise Refusal("invalid_input")
    starts, labels = list(reached), [len(modes) - 1 - mode for mode in reached.values()]
    bound = 2 * max(one.largest_error for one in climbs)
    return Clustering(modes[::-1], bound, climbs, lambda at: nearest(density, at, starts, labels))


def _start(density: Density, z: Vector, zero: Vector) -> Position:
    """KS-GRID."""
    start = []
    for x, origin in zip(minus(z, zero), zero, strict=True):
        line = 2 * max(1, mp.nint(abs(x) / 2))
        decide("a row on a grid line", abs(x) - line, 0 if density.exact else density.rho)
        start.append(origin + 2 * int(x / 2))
    return density.seed(tuple(start))


def _climb(
    density: Density, at: Position, modes: list[Position], tol: float, limit: int
) -> tuple[int, Climb]:
    """KS-SNAP: the number of the mode, oldest first. A new one is added to `modes`."""
    moves, largest = 0, at.error
    while moves < limit:
        move = density.move(at)
        before, at, moves, largest = at, move.to, moves + 1, max(largest, move.to.error)
        for number in reversed(range(len(modes))):
            r, bound = density.apart(at, modes[number])
            decide("a snap", r - 1, bound)
            if r < 1:
                return number, Climb(at, moves, largest, True)
        decide("a stop", move.length - tol, stop_bound(density, before, move))
        if move.length < tol:
            break
    modes.append(at)
    return len(modes) - 1, Climb(at, moves, largest, True)
