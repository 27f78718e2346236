"""Connected regions of an image, and which of them touch. Speed lives here, and no rule does."""

import numpy as np

from ..arrays import Indices


def components(size: int, first: Indices, second: Indices) -> Indices:
    """For each of `size` items, the lowest one to which a chain of these pairs joins it."""
    roots = np.arange(size)
    while len(first):
        np.minimum.at(roots, np.maximum(first, second), np.minimum(first, second))
        roots = flattened(roots)
        first, second = roots[first], roots[second]
        apart = first != second
        first, second = first[apart], second[apart]
    return roots


def flattened(parents: Indices) -> Indices:
    """The root of each item in a forest."""
    while not np.array_equal(grandparents := parents[parents], parents):
        parents = grandparents
    return parents


def touching(labels: Indices, first: Indices, second: Indices) -> list[list[int]]:
    """For each region, the others that one of these pairs of pixels leads to."""
    count = int(labels.max()) + 1
    border = labels[first] != labels[second]
    one, other = labels[first[border]], labels[second[border]]
    keys = np.unique(np.concatenate([one * count + other, other * count + one]))
    ends = np.searchsorted(keys, np.arange(count + 1) * count).tolist()
    others = np.arange(count).astype(object)[keys % count]  # one int object for each region
    return [others[ends[region] : ends[region + 1]].tolist() for region in range(count)]
