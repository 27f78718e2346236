"""Clustering a user's own data: what `cluster`, `sweep` and `explain` compute and show."""

CLUSTERERS = ("flat", "kmeans", "kernel")  # the algorithms that have an `exploring.py`
