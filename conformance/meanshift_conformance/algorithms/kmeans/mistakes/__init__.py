"""Wrong variants of k-means. Each docstring is the sentence that a report prints."""

from . import arithmetic, model, passes, results, seeding
from .catalogue import CATALOGUE

__all__ = ["CATALOGUE", "arithmetic", "model", "passes", "results", "seeding"]
