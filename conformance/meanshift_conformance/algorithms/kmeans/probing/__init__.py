"""Find out a library's choices, by small questions that each isolate one step.

A step is left out if it cannot be read, or if the answers fit none of its options.
"""

from typing import Any

from ....interface.record import Questioner
from . import assigning, empties, limits, seeding, stopping, updating
from .subject import KMeansSubject

# Each relies on what the earlier ones have found.
READINGS = (
    assigning.given_centers,
    updating.old_center,
    updating.inertia,
    seeding.kind_of_start,
    assigning.number_types,
    assigning.rows_used,
    assigning.copied_rows,
    assigning.tie,
    stopping.zero_tol,
    stopping.tolerance,
    limits.start_of_the_count,
    limits.pass_count,
    limits.default_limit,
    assigning.labels,
    empties.old_center_keeps_moving,
    empties.empty_cluster,
    empties.unchanged_labels,
    empties.sample_weights,
    seeding.seeding,
)


def probe(backend: Questioner) -> dict[str, Any]:
    subject = KMeansSubject(backend)
    if subject.offers("n_clusters"):
        for reading in READINGS:
            subject.found.update(reading(subject))
    return subject.found
