"""Generated tables whose true groups are known, for measuring the search for a bandwidth."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from meanshift_reference.arrays import Indices, Points

Labelled = tuple[Points, Indices]


def cloud(random: Generator) -> Labelled:
    """One group: normal, stretched, uniform, skewed, long-tailed or rounded."""
    shape = random.choice([50, 150, 400, 1000]), random.choice([1, 2, 2, 3, 6])
    points = [
        random.normal(size=shape),
        random.normal(size=shape) @ random.normal(size=(shape[1], shape[1])),
        random.uniform(size=shape),
        random.lognormal(sigma=0.6, size=shape),
        random.standard_t(5, size=shape),
        random.normal(scale=3, size=shape).round(),
    ][random.integers(6)]
    return points, np.zeros(len(points), np.intp)


def clear_groups(random: Generator) -> Labelled:
    """From 2 to 12 groups of one size, 7 standard deviations apart."""
    sizes = [random.choice([25, 60, 120])] * random.integers(2, 13)
    return _groups(random, sizes, apart=7, columns=random.choice([1, 2, 2, 3, 8]))


def touching_groups(random: Generator) -> Labelled:
    """From 2 to 8 groups of one size, 4.5 standard deviations apart."""
    sizes = [random.choice([100, 200])] * random.integers(2, 9)
    return _groups(random, sizes, apart=4.5, columns=random.choice([2, 2, 3]))


def unequal_groups(random: Generator) -> Labelled:
    """From 3 to 7 groups of 15 to 400 rows, some of them twice as wide as others."""
    sizes = np.geomspace(15, 400, random.integers(3, 8)).astype(int).tolist()
    widths = random.uniform(0.6, 1.4, len(sizes))
    return _groups(random, sizes, apart=8, columns=random.choice([2, 4]), widths=widths)


def tiny_far_groups(random: Generator) -> Labelled:
    """From 2 to 5 groups of five or six rows, 20 standard deviations apart."""
    sizes = random.integers(5, 7, random.integers(2, 6)).tolist()
    return _groups(random, sizes, apart=20, columns=random.choice([1, 2, 3]))


def rings(random: Generator) -> Labelled:
    """From 2 to 5 thin rings, with as much room between them as each is wide."""
    sizes = [random.choice([100, 300])] * random.integers(2, 6)
    points, labels = _groups(random, sizes, apart=80, columns=2)
    turns = random.uniform(0, 2 * np.pi, len(points))
    return points + 20 * np.column_stack([np.cos(turns), np.sin(turns)]), labels


def _groups(
    random: Generator, sizes: list[int], apart: float, columns: int, widths: Points | None = None
) -> Labelled:
    """Each centre is `apart` from an earlier one, and no nearer than that to any."""
    centers = np.zeros((1, columns))
    while len(centers) < len(sizes):
        step = random.normal(size=columns)
        place = random.choice(centers) + step * apart / np.linalg.norm(step)
        if np.linalg.norm(centers - place, axis=1).min() > 0.99 * apart:
            centers = np.vstack([centers, place])
    labels = np.repeat(np.arange(len(sizes)), sizes)
    noise = random.normal(size=(len(labels), columns))
    if widths is not None:
        noise *= widths[labels, None]
    return centers[labels] + noise, labels


KINDS: dict[str, Callable[[Generator], Labelled]] = {
    "One cloud": cloud,
    "Clear groups": clear_groups,
    "Touching groups": touching_groups,
    "Unequal groups": unequal_groups,
    "Tiny far groups": tiny_far_groups,
    "Rings": rings,
}
