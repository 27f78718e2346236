"""Wrong variants of k-means. Each docstring is the sentence that a report prints."""

from meanshift_reference import KMeans

from ... import calling_mistakes
from . import arithmetic, model, passes, results, seeding, weights
from .catalogue import CATALOGUE

__all__ = ["CATALOGUE", "arithmetic", "model", "passes", "results", "seeding", "weights"]

calling_mistakes.add_to(CATALOGUE, KMeans, "KM")
