"""Tracking, smoothing and segmentation."""

from ...interface.record import Algorithm
from .clauses import CLAUSES, PROFILES, TITLE

ALGORITHM = Algorithm(
    package=__name__,
    title=TITLE,
    clauses=CLAUSES,
    stored_profiles=PROFILES,
    clusters_rows=False,
)
