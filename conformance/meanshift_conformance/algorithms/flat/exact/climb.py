"""The climb of one seed."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import combinations

from ....exact.admitting import Undecided, grain
from .rounding import Bounds, Length
from .table import Point, Table, square_between


@dataclass(frozen=True)
class Position:
    """A mean of `size` rows. `exact` marks the columns that every implementation gets exactly."""

    at: Point
    size: int
    exact: tuple[bool, ...]


@dataclass(frozen=True)
class Mode:
    """`lone` marks a row that started as a seed and saw only itself, so no sum has touched it."""

    position: Position
    intensity: int
    moves: int
    lone: bool


class Climber:
    def __init__(
        self, data: Table, h: Length, tol: Length, max_iter: int, profile: str, bounds: Bounds
    ) -> None:
        self.data, self.h, self.tol, self.bounds = data, h, tol, bounds
        self.stops_at_tol = profile == "sklearn"
        self.most_moves = max_iter + (profile == "sklearn")
        self.move = cache(self._move)
        self.stops = cache(self._stops)

    def climb(self, seed: Point, seed_error: Decimal) -> Mode | None:
        """MS-EMPTY, MS-LIMIT and MS-INTENSITY. A seed is out by `seed_error` more than a row."""
        exact = tuple(short and not seed_error for short in self.bounds.short)
        position = Position(seed, 1, exact)
        for moves in range(1, self.most_moves + 1):
            error = self.bounds.mean_error(position.size) + seed_error * (moves == 1)
            after = self.move(position, error)
            if after is None:
                return None
            last = moves == self.most_moves or self.stops(position, after, error)
            position = after
            if last:
                break
        lone = position.size == 1 and position.at == seed and not seed_error
        return Mode(position, position.size, moves, lone)

    def _move(self, position: Position, error: Decimal) -> Position | None:
        """MS-WINDOW and MS-MOVE."""
        window = self.data.ball(position.at, self.h.value)
        for square in window.closest_calls:
            self.bounds.require_margin("window", square, error, self.h)
        if window.on_boundary:
            self.bounds.require_exact_boundary("window", self.h, all(position.exact))
        size = len(window.inside)
        if not size:
            return None
        if 2 * self.bounds.mean_error(size) >= self.h.value:
            raise Undecided("move: a mean can be out by the bandwidth")
        few = [self.data.rows[row] for row in window.inside] if size <= 4 else []
        exact = tuple(
            not magnitude or (was_exact and self._averages_exactly(few, column))
            for column, (was_exact, magnitude) in enumerate(
                zip(position.exact, self.bounds.magnitudes, strict=True)
            )
        )
        return Position(self.data.mean(window.inside), size, exact)

    def _averages_exactly(self, rows: list[Point], column: int) -> bool:
        if len(rows) == 4 and not self.bounds.core:
            # A running mean passes through the mean of three of them.
            threes = combinations([row[column] for row in rows], 3)
            return grain(sum(three[1:], three[0]) / 3 for three in threes) is not None
        return len(rows) in (1, 2)

    def _stops(self, before: Position, after: Position, error: Decimal) -> bool:
        """MS-STOP."""
        square = square_between(before.at, after.at)
        if square == self.tol.value**2:
            self.bounds.require_exact_boundary("stop", self.tol, all(before.exact + after.exact))
            return self.stops_at_tol
        error += self.bounds.mean_error(after.size)
        self.bounds.require_margin("stop", square, error, self.tol, direct=True)
        return square < self.tol.value**2
