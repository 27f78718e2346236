"""k-means: its clauses, its operation, and how an answer is judged."""

from ...interface.record import Algorithm
from .. import calling
from .clauses import CLAUSES, PROFILES, SINCE, TITLE

ALGORITHM = Algorithm(
    package=__name__,
    title=TITLE,
    clauses=CLAUSES | calling.clauses("KM"),
    since=SINCE | calling.since("KM"),
    stored_profiles=PROFILES,
)
