"""Conformance for kernel mean shift and the bandwidth rules."""

from ...interface.record import Algorithm
from .. import calling
from .clauses import CLAUSES, CORRECTED, PROFILES, TITLE

ALGORITHM = Algorithm(
    package=__name__,
    title=TITLE,
    clauses=CLAUSES | calling.clauses("KS"),
    since=calling.since("KS"),
    corrected=CORRECTED,
    stored_profiles=PROFILES,
)
