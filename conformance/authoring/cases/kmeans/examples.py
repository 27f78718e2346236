"""The example of each clause, as the page gives it."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Again
from meanshift_conformance.formats.messages import Rows

from ...samples import column
from .shorthand import Cases, any_run, fit, grouped, portable, repeat, sample

FIVE = column(0, 2, 3, 10, 13)
POWERS = column(0, 1, 3, 7, 15)
PAIRS = column(0, 1, 10, 11)
EIGHT: Rows = [[0, 0], [1, 4], [3, 1], [6, 7], [7, 2], [10, 9], [12, 3], [15, 8]]
RECTANGLE: Rows = [[0, 0], [0, 3], [4, 0], [4, 3]]


def cases() -> Iterator[Cases]:
    yield from _input()
    yield from _start()
    yield from _passes()
    yield from _results()


def _of(clause: str, exposes: str, more: str = "") -> tuple[str, str, str]:
    return f"example/{clause.lower()}{more}", clause, exposes


def _input() -> Iterator[Cases]:
    yield any_run(*_of("KM-PARAMS", "Zero clusters are accepted."), column(0, 1), n_clusters=0)
    exposes = "Fewer rows than clusters are accepted."
    yield any_run(*_of("KM-INPUT", exposes), column(0, 1), n_clusters=3)
    exposes = "Repeated rows count once towards the number of clusters."
    yield grouped(*_of("KM-INPUT", exposes, "-repeated"), column(7, 7), [0, 0], n_clusters=2)
    exposes = "A sum of 8-bit rows wraps around, or their mean is truncated."
    yield grouped(*_of("KM-TYPES", exposes), column(250, 255), [0, 0], dtype="uint8")
    far = column(*(4_000_000_000 + x for x in (0, 1, 2, 6, 7, 8)))
    exposes = "Small distances are lost far from the origin."
    yield fit(*_of("KM-RANGE", exposes), far, [far[0], far[-1]])


def _start() -> Iterator[Cases]:
    yield fit(*_of("KM-INIT", "Given centres are ignored or renumbered."), PAIRS, column(12, 3))
    about = _of("KM-SEEDING", "A draw does not go by the squared distance.")
    yield sample(*about, column(0, 1, 3), 2, "unordered_centers", 200, n_init=1, max_iter=1)
    about = _of("KM-STREAMS", "A restart has another seed.")
    yield portable(*about, POWERS, 3, n_init=3, random_state=42, max_iter=1)
    exposes = "A draw turns a word into another row."
    yield portable(*_of("KM-DRAW", exposes), POWERS, 3, False, random_state=42, max_iter=1)
    for name, n_init, state in (("one-run", 1, 42), ("ten-runs", 10, 42), ("seed-zero", 1, 0)):
        about = _of("KM-DRAW", exposes, f"-{name}")
        yield portable(*about, EIGHT, 3, n_init=n_init, random_state=state)


def _passes() -> Iterator[Cases]:
    exposes = "A row that is as far from two centres takes the higher number."
    yield fit(*_of("KM-ASSIGN", exposes), column(0, 1, 2), column(0, 2))
    exposes = "A centre is not the plain mean of its rows."
    yield grouped(*_of("KM-UPDATE", exposes), column(0, 0, 3), [0, 0, 0])
    exposes = "Empty clusters take other rows, or none."
    yield fit(*_of("KM-EMPTY", exposes), column(0, 1, 2, 9), column(0, 50, 60), max_iter=1)
    exposes = "A shift of exactly the tolerance does not stop the run."
    yield fit(*_of("KM-STOP", exposes), column(0, 2), column(0), tol=1)
    exposes = "The tolerance is not scaled by the variance."
    yield fit(*_of("KM-TOL", exposes), FIVE, column(0, 3), tol=1)
    exposes = "The run makes more passes than `max_iter`."
    yield fit(*_of("KM-LIMIT", exposes), FIVE, column(0, 3), max_iter=1)


def _results() -> Iterator[Cases]:
    exposes = "The labels are for the centres before the last update."
    yield fit(*_of("KM-FINISH", exposes), FIVE, column(0, 3), max_iter=1)
    exposes = "The inertia is a mean, a root, or for other centres."
    yield fit(*_of("KM-INERTIA", exposes), FIVE, column(0, 3), max_iter=1)
    exposes = "The pass that stops the run is not counted."
    yield fit(*_of("KM-ITERATIONS", exposes), FIVE, column(0, 3))
    exposes = "The run that is kept is not the better of two independent ones."
    yield sample(*_of("KM-RESTARTS", exposes), RECTANGLE, 2, "inertia", 200, n_init=2)
    about = _of("KM-WEIGHTS", "A row does not count as often as its sample weight says.")
    yield fit(*about, column(0, 3, 10, 50), column(0, 10), sample_weight=[2, 1, 1, 0])
    exposes = "A new row does not take the nearest centre, or the lowest number on a tie."
    yield fit(*_of("KM-PREDICT", exposes), PAIRS, column(0, 10), predict=column(5.5, 6))
    about = _of("KM-DETERMINISM", "Two seeded fits differ.")
    yield repeat(*about, Again(), X=POWERS, n_clusters=3, random_state=42)
    exposes = "An unseeded fit does not take the next word of the global generator."
    yield portable(*_of("KM-GLOBAL-SEED", exposes), EIGHT, 3, global_seed=0)
    about = _of("KM-GLOBAL-SEED", exposes, "-second-fit")
    yield portable(*about, EIGHT, 3, global_seed=0, fit_first=EIGHT)
    about = _of("KM-SAVE", "A loaded centre has lost a digit.")
    again = Again(adding={"reload": True})
    yield repeat(*about, again, X=column(0, 0, 1), n_clusters=1, random_state=0)
