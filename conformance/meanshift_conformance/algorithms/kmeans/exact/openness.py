"""What a random or private choice leaves open, so that no answer can be held to one result."""

from meanshift_reference.choices.kmeans import KMeansChoices

from ..messages import KMeansInput


def is_sampled(given: KMeansInput, choices: KMeansChoices) -> bool:
    """KM-INPUT: whether the centres come from a random sample of the rows."""
    return 0 < choices.rows_per_center * given.n_clusters < len(given.X)


def has_open_rows(given: KMeansInput, choices: KMeansChoices) -> bool:
    """Whether no rule says which rows a run starts from, uses or labels."""
    absent = choices.sample_weight == "repeats" and 0 in (given.sample_weight or ())
    counts_rows = choices.labels == "last-pass" or choices.copies_k_rows
    return is_sampled(given, choices) or (absent and counts_rows)


def has_open_empties(given: KMeansInput, choices: KMeansChoices, count: int) -> bool:
    """KM-EMPTY: whether no rule says where this many empty clusters go."""
    if choices.counts_old_center and choices.empty not in ("farthest", "same-farthest", "stays"):
        return count > 0
    if choices.empty in ("from-largest", "from-widest") and given.sample_weight is not None:
        return count > 0
    if choices.empty == "from-widest":
        return count > 1
    return count > 0 and choices.empty in ("split", "own")


def has_portable_start(given: KMeansInput, choices: KMeansChoices) -> bool:
    """KM-DRAW says how to draw only for k-means++."""
    return given.stream is not None and choices.seeding in ("k-means++", "greedy")
