"""KM-UPDATE with nothing but `n_clusters`: inputs whose answer no seeding can change."""

from collections.abc import Iterator
from functools import partial

from meanshift_conformance.formats.messages import Rows

from ...samples import Stream
from .shorthand import NOT_RUSTYML, Cases, admitted, first_decided, groups_of

SHAPES = ((2, 1), (3, 2), (5, 3), (9, 1), (17, 4), (33, 2), (6, 9), (5, 17), (4, 33), (129, 1))
UNITS = {"": 1.0, "-in-small-units": 2.0**-7, "-in-large-units": 2.0**20}
# The sizes of two groups, and the direction of their line.
LINES: dict[str, tuple[int, int, list[int]]] = {
    "even": (4, 4, [1]),
    "uneven": (5, 3, [-1]),
    "pairs": (2, 2, [1]),
    "lone-row": (2, 1, [1]),
    "many": (37, 31, [1]),
    "diagonal": (3, 4, [1, 1]),
    "oblique": (6, 5, [3, -4]),
    "upright": (4, 3, [0, 1]),
    "3-columns": (5, 7, [2, -1, 2]),
    "5-columns": (3, 3, [1, 0, -2, 1, 3]),
    "9-columns": (4, 5, [0] * 8 + [1]),
    "18-columns": (3, 2, [1, -1] * 9),
}


def cases() -> Iterator[Cases]:
    yield from _one_cluster()
    yield from _two_on_a_line()


def _unseeded(id: str, clauses: str, exposes: str, X: Rows, groups: list[int]) -> Cases:
    case = partial(
        admitted, id, clauses, exposes, groups_of(groups), X=X, n_clusters=max(groups) + 1
    )
    # A run that starts within the tolerance of a mean may keep that start.
    return first_decided([case, partial(case, profiles=NOT_RUSTYML)])


def _one_cluster() -> Iterator[Cases]:
    exposes = "The one centre is not the mean of all the rows, or the inertia is not theirs."
    for count, width in SHAPES:
        rows = Stream(count + width).scatter(count, width, 99)
        kinds = {
            "": rows,
            "-decimals": [[x / 10 for x in row] for row in rows],
            "-repeated": rows + rows[:1] * 3,
            "-moved": [[x + 1000 for x in row] for row in rows],
        }
        for kind, X in kinds.items():
            id = f"mean/one-of-{count}-by-{width}{kind}"
            yield _unseeded(id, "KM-UPDATE KM-INERTIA", exposes, X, [0] * len(X))


def _two_on_a_line() -> Iterator[Cases]:
    exposes = "Two groups that every start leads to are not the clusters, with their means."
    for name, (first, second, direction) in LINES.items():
        stream = Stream(first * second)
        groups = stream.shuffled([0] * first + [1] * second)
        places = [(900 * group + stream.between(0, 12) ** 2) - 400 for group in groups]
        for suffix, unit in UNITS.items():
            for where, origin in ("", 0), ("-moved", 3000):
                X = [[(place * x + origin) * unit for x in direction] for place in places]
                id = f"mean/two-{name}{suffix}{where}"
                yield _unseeded(id, "KM-UPDATE KM-ASSIGN KM-INERTIA", exposes, X, groups)
