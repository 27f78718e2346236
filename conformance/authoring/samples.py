"""Data for writing fixtures. All of it is the same on any machine and with any NumPy."""

import csv
import math
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import TypeVar

from meanshift_conformance.exact_shared.stream import PortableStream
from meanshift_conformance.formats.messages import Rows

T = TypeVar("T")
NON_FINITE = {"nan": math.nan, "infinity": math.inf, "minus-infinity": -math.inf}
PLACES = {"first": (0, 0), "middle": (3, 1), "last": (-1, -1)}


def column(*values: float) -> Rows:
    """A table of one column."""
    return [[value] for value in values]


def trail(moves: int, h: float) -> Rows:
    """Rows laid so that each move from 0 brings just one more into reach."""
    rows, position = [0], 0.0
    for _ in range(moves):
        rows.append(math.floor(position + h) - 1)
        window = [x for x in rows if abs(x - position) <= h]
        position = sum(window) / len(window)
    return column(*rows)


def spoiled(rows: Rows, place: tuple[int, int], value: float) -> Rows:
    copy = [list(row) for row in rows]
    copy[place[0]][place[1]] = value
    return copy


def faithful() -> Rows:
    return _bundled("faithful.csv")


def merchants() -> Rows:
    return _bundled("merchants.csv")


def iris() -> Rows:
    from sklearn.datasets import load_iris

    return list(load_iris().data.tolist())


def wine() -> Rows:
    from sklearn.datasets import load_wine

    return list(load_wine().data.tolist())


def _bundled(name: str) -> Rows:
    text = (files("meanshift_fixtures") / "data" / name).read_text(encoding="utf-8")
    _, *rows = csv.reader(text.splitlines())
    return [[float(cell) for cell in row] for row in rows]


def standardized(rows: Rows, decimals: int | None = None) -> Rows:
    """Each column less its mean, over its population deviation. Rounding keeps a file small."""
    columns = []
    for values in zip(*rows, strict=True):
        mean = math.fsum(values) / len(values)
        deviation = math.sqrt(math.fsum((x - mean) * (x - mean) for x in values) / len(values))
        scores = [(x - mean) / deviation for x in values]
        columns.append(scores if decimals is None else [round(z, decimals) for z in scores])
    return [list(row) for row in zip(*columns, strict=True)]


class Stream(PortableStream):
    """Draws the data of a case."""

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return [items[place] for place in self.subset(len(items), len(items))]

    def between(self, low: int, high: int) -> int:
        """An integer from `low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def scatter(self, rows: int, columns: int, reach: int) -> Rows:
        """Integer rows, spread evenly from -`reach` to `reach`."""
        return [[self.between(-reach, reach) for _ in range(columns)] for _ in range(rows)]

    def blobs(self, centers: Rows, sizes: Iterable[int], spread: int) -> Rows:
        """Shuffled rows at bell-shaped integer offsets, of deviation about `spread`."""
        rows = [
            [x + sum(self.between(-spread, spread) for _ in range(3)) for x in center]
            for center, size in zip(centers, sizes, strict=True)
            for _ in range(size)
        ]
        return self.shuffled(rows)
