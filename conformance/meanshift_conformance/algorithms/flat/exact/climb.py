"""The climb of each seed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import combinations, zip_longest

from meanshift_reference.choices.flat import FlatChoices

from ....exact_shared.admitting import Undecided, grain
from .rounding import Length, Margins, decimal
from .table import IntegerRows, Point, square_between


@dataclass(frozen=True)
class MeanOfRows:
    """A mean of `size` rows. `exact` marks the columns that every implementation gets exactly."""

    at: Point
    size: int
    exact: tuple[bool, ...]


@dataclass(frozen=True)
class Mode:
    """`untouched` marks a seed that stayed where it was, so that no sum has rounded it."""

    position: MeanOfRows
    intensity: int
    untouched: bool


@dataclass(frozen=True)
class ClimbEnd:
    """How a climb ended. A seed that made moves and has no mode was dropped at the limit."""

    mode: Mode | None
    moves: int


class ExactClimber:
    """A seed is out by `seed_error` more than a row."""

    def __init__(
        self,
        data: IntegerRows,
        h: Length,
        tol: Length,
        max_iter: int,
        seed_error: Decimal,
        choices: FlatChoices,
        margins: Margins,
    ) -> None:
        self.data, self.h, self.tol, self.seed_error = data, h, tol, seed_error
        self.choices, self.margins = choices, margins
        self.most_moves = max_iter + choices.extra_move
        self.move = cache(self._move)
        self.stops = cache(self._stops)

    def climb_all(self, seeds: Sequence[Point], held_back: set[Point]) -> list[ClimbEnd]:
        ends = dict.fromkeys(held_back, ClimbEnd(None, 0))
        known: dict[Point, Mode] = {}
        found = []
        together = self._last_move(set(seeds) - held_back) if self.choices.stops_together else 0
        for seed in seeds:
            if seed not in ends or (known and seed not in held_back):
                ends[seed] = self._climb(seed, list(known.values()), together)
            found.append(ends[seed])
            if self.choices.joins_early and (mode := ends[seed].mode):
                known.setdefault(mode.position.at, mode)
        return found

    def _last_move(self, seeds: set[Point]) -> int:
        """MS-STOP: the first move that is short for every seed, or one past the limit."""
        paths = zip_longest(*map(self._path, sorted(seeds)))
        for number, moves in enumerate(paths, 1):
            if all(self.stops(*move[1:]) for move in moves if move):
                return number
        return self.most_moves + 1

    def _climb(self, seed: Point, known: list[Mode], together: int) -> ClimbEnd:
        """MS-EMPTY, MS-STOP, MS-LIMIT and MS-INTENSITY. `together` is every seed's last move."""
        choices = self.choices
        # Otherwise it makes no difference whether the last move allowed is a short one.
        limit_matters = choices.at_limit == "dropped" or not choices.makes_last_move
        for moves, before, after, error in self._path(seed):
            if known and (joined := self._joined(before, after, error, known)):
                return ClimbEnd(joined, moves)
            at_limit = moves == self.most_moves
            if together:
                stops = moves == together
            else:
                stops = (limit_matters or not at_limit) and self.stops(before, after, error)
            if stops or (at_limit and choices.at_limit == "counts"):
                end = before if stops and not choices.makes_last_move else after
                if end is before and moves == 1 and self.seed_error:
                    raise Undecided("stop: the mode is a seed that hangs on the estimate")
                untouched = end.size == 1 and end.at == seed and not self.seed_error
                return ClimbEnd(Mode(end, after.size, untouched), moves)
            if at_limit:
                return ClimbEnd(None, moves)
        return ClimbEnd(None, 0)

    def _path(self, seed: Point) -> Iterator[tuple[int, MeanOfRows, MeanOfRows, Decimal]]:
        """Each move's number, its two ends, and the error of the first end."""
        before = MeanOfRows(seed, 1, tuple(s and not self.seed_error for s in self.margins.short))
        for moves in range(1, self.most_moves + 1):
            error = self.margins.mean_error(before.size)
            if moves == 1:
                error = error + self.seed_error
            after = self.move(before, error)
            if after is None:
                return
            yield moves, before, after, error
            before = after

    def _move(self, position: MeanOfRows, error: Decimal) -> MeanOfRows | None:
        """MS-WINDOW and MS-MOVE."""
        window = self.data.ball(position.at, self.h.value, self.choices.window_edge == "closed")
        for square in window.closest_calls:
            self.margins.require_margin("window", square, error, self.h)
        if window.on_boundary:
            self.margins.require_exact_boundary("window", self.h, all(position.exact))
        size = len(window.inside)
        if not size:
            return None
        if 2 * self.margins.mean_error(size) >= self.h.value:
            raise Undecided("move: a mean can be out by the bandwidth")
        few = [self.data.rows[row] for row in window.inside] if size <= 4 else []
        exact = tuple(
            not magnitude or (was_exact and self._averages_exactly(few, column))
            for column, (was_exact, magnitude) in enumerate(
                zip(position.exact, self.margins.magnitudes, strict=True)
            )
        )
        return MeanOfRows(self.data.mean(window.inside), size, exact)

    def _averages_exactly(self, rows: list[Point], column: int) -> bool:
        if len(rows) == 4 and not self.margins.core:
            # A running mean passes through the mean of three of them.
            threes = combinations([row[column] for row in rows], 3)
            return grain(sum(three[1:], three[0]) / 3 for three in threes) is not None
        return len(rows) in (1, 2)

    def _stops(self, before: MeanOfRows, after: MeanOfRows, error: Decimal) -> bool:
        """MS-STOP."""
        square = square_between(before.at, after.at)
        if square == self.tol.value**2:
            self.margins.require_exact_boundary("stop", self.tol, all(before.exact + after.exact))
            return self.choices.stop_edge == "closed"
        error += self.margins.mean_error(after.size)
        self.margins.require_margin("stop", square, error, self.tol, direct=True)
        return square < self.tol.value**2

    def _joined(
        self, before: MeanOfRows, after: MeanOfRows, error: Decimal, known: list[Mode]
    ) -> Mode | None:
        """MS-MOVE: the nearest known mode, if it is nearer than half of this move's length."""
        squares = [square_between(after.at, mode.position.at) for mode in known]
        least, *others = sorted(squares)
        nearest, half = known[squares.index(least)], square_between(before.at, after.at) / 4
        if not (least or half) and nearest.intensity == after.size:
            return None  # it stops at that mode either way
        error += 2 * self.margins.mean_error(max(after.size, *(m.position.size for m in known)))
        for rival in [half, *others[: least < half]]:
            slack = 2 * self.margins.square_error(max(least, rival), error, rival, direct=True)
            if decimal(abs(rival - least)) <= slack:
                raise Undecided("join: a known mode is too near the limit, or two are as near")
        return nearest if least < half else None
