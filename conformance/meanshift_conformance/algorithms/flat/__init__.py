"""Conformance for flat-kernel mean shift and its bandwidth estimate."""

from ...interface.record import Algorithm
from .. import calling
from .clauses import CLAUSES, CORRECTED, PROFILES, TITLE

ALGORITHM = Algorithm(
    package=__name__,
    title=TITLE,
    clauses=CLAUSES | calling.clauses("MS"),
    since=calling.since("MS"),
    corrected=CORRECTED,
    stored_profiles=PROFILES,
)
