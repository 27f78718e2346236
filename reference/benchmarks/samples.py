"""Seeded data for the suites. Each function returns the rows and the true centres."""

import math

import numpy as np

from meanshift_reference.arrays import Points


def blobs(rows: int, columns: int = 2, count: int = 5) -> tuple[Points, Points]:
    """Equal unit-variance blobs, with centres drawn evenly from -10 to 10 in each column."""
    random = np.random.default_rng(0)
    centers = random.uniform(-10, 10, (count, columns))
    return centers[np.arange(rows) % count] + random.normal(size=(rows, columns)), centers


def grid_of_blobs(rows: int) -> tuple[Points, Points]:
    """Unit-variance blobs of 100 rows, 10 apart on a square grid, in shuffled order."""
    random, count = np.random.default_rng(0), rows // 100
    centers = 10.0 * np.column_stack(np.divmod(np.arange(count), math.ceil(math.sqrt(count))))
    points = centers.repeat(100, axis=0) + random.normal(size=(count * 100, 2))
    return random.permutation(points), centers


def overlapping_blobs(rows: int, columns: int, count: int) -> tuple[Points, Points]:
    """Unit-variance blobs whose centres are about four apart, however many columns there are."""
    random = np.random.default_rng(0)
    centers = random.normal(size=(count, columns)) * 3 / math.sqrt(columns)
    return centers[random.integers(count, size=rows)] + random.normal(size=(rows, columns)), centers
