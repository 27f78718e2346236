"""The rows in bandwidths, their density, and one move."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....exact.admitting import Undecided
from ..messages import DensityInput, KernelFitInput
from .kernels import BIWEIGHT, FLAT, KERNELS, STRETCHED
from .numbers import (
    Real,
    Vector,
    decide,
    deviation,
    distance,
    is_short,
    minus,
    mp,
    rounding,
    squared_distance,
)


class Position(NamedTuple):
    """`exact`: every reasonable way of computing in float64 arrives at just this point."""

    y: Vector
    error: float
    exact: bool = False


class Member(NamedTuple):
    """A row of a window, with `copies` of it."""

    z: Vector
    a: Real
    u: Real
    copies: int


class Move(NamedTuple):
    to: Position
    length: Real
    gain: float = 0  # L
    J: NDArray[np.float64] | None = None  # None if no row has weight
    slack: float = math.inf  # how far the start is from having another window


class Density:
    def __init__(
        self,
        rows: list[Vector],
        bandwidths: Vector,
        given: KernelFitInput | DensityInput,
        accord: bool = False,
        new: Sequence[Vector] = (),
        share: float = 0,
    ) -> None:
        """`share` is the relative bound on bandwidths that a rule chose."""
        self.n, self.d = len(rows), len(rows[0])
        self.origin = rows[0]
        self.units = tuple(
            h * deviation(values) if given.standardize else h
            for h, values in zip(bandwidths, zip(*rows, strict=True), strict=True)
        )
        self.rho = rounding(rows, new, self.units) + share
        self.z = [self.inward(row) for row in rows]
        self.kernel = KERNELS[given.kernel]
        if accord and self.kernel is FLAT:
            self.kernel = STRETCHED
        self.R = min(self.kernel.support, mp.mpf(3 if accord else given.cutoff or mp.inf))
        self.floor = self.kernel.k(self.R**2) if self.kernel.support > self.R else 0
        self.cap = given.max_neighbors
        self.smooth = mp.inf == self.R and self.cap is None
        self.adaptive = given.adaptive
        self.exact = (
            not (given.standardize or given.adaptive or share)
            and all(mp.frexp(unit)[0] == 0.5 for unit in self.units)
            and all(
                is_short(x / unit) for row in rows for x, unit in zip(row, self.units, strict=True)
            )
            and (mp.inf == self.R or is_short(self.R))
        )
        # Equal rows are taken together, unless a cap must choose among them by their order.
        counted = [(z, 1) for z in self.z] if self.cap else list(Counter(self.z).items())
        factors = self._factors() if given.adaptive else dict.fromkeys(self.z, mp.one)
        self.rows = [Member(z, factors[z], 0, copies) for z, copies in counted]
        self._rough = [(list(map(float, row.z)), float(row.a)) for row in self.rows]

    def inward(self, row: Vector) -> Vector:
        """KS-SCALE."""
        return tuple(x / unit for x, unit in zip(minus(row, self.origin), self.units, strict=True))

    def outward(self, y: Vector) -> Vector:
        return tuple(o + x * unit for o, x, unit in zip(self.origin, y, self.units, strict=True))

    def seed(self, y: Vector) -> Position:
        return Position(y, self.rho, self.exact and all(map(is_short, y)))

    def apart(self, a: Position, b: Position) -> tuple[Real, float]:
        """The distance between two positions, and its bound."""
        r = distance(a.y, b.y)
        return r, 0 if a.exact and b.exact else a.error + b.error + self.rho * (1 + float(r))

    def _factors(self) -> dict[Vector, Real]:
        """KS-ADAPTIVE."""
        pilots = {}
        for z in dict.fromkeys(self.z):
            squares = (squared_distance(z, other) for other in self.z)
            pilots[z] = mp.fsum(self.kernel.k(u) for u in squares if u <= self.kernel.support**2)
        typical = mp.exp(mp.fsum(mp.log(pilots[z]) for z in self.z) / self.n)
        return {z: mp.sqrt(typical / pilot) for z, pilot in pilots.items()}

    def term(self, row: Member) -> Real:
        """KS-CUTOFF."""
        return (self.kernel.k(row.u) - self.floor) / row.a**self.d

    def weight(self, row: Member) -> Real:
        """KS-WEIGHTS."""
        g = self.kernel.g(row.u)
        return g / row.a ** (self.d + 2) if self.adaptive else g

    def window(self, y: Vector) -> tuple[list[Member], float]:
        """KS-WINDOW and KS-CAP, with how far `y` can go before the window changes."""
        window, slack, rough, radius = [], math.inf, list(map(float, y)), float(self.R)
        edge = self.R**2
        fades = self.kernel is BIWEIGHT and radius == 1  # so the edge decides nothing
        for row, (z, a) in zip(self.rows, self._rough, strict=True):
            beyond = math.dist(rough, z) - radius * a
            slack = slack if fades else min(slack, abs(beyond))
            if beyond < 1e-3:
                u = squared_distance(y, row.z)
                u = u / row.a**2 if self.adaptive else u
                if u <= edge:
                    window.append(Member(row.z, row.a, u, row.copies))
        if self.cap and len(window) > self.cap:
            window.sort(key=lambda row: -self.term(row) if self.adaptive else row.u)
            window, rest = window[: self.cap], window[self.cap :]
            # Which of two equal rows is kept makes no difference.
            pairs: list[tuple[Member | None, Member | None]] = [
                (window[-1], next((row for row in rest if row.z != window[-1].z), None))
            ]
            pairs += [(next((row for row in window[::-1] if row.z != rest[0].z), None), rest[0])]
            slack = min([slack, *(self._lead(a, b) for a, b in pairs if a and b)])
        return window, slack

    def _lead(self, kept: Member, dropped: Member) -> float:
        """How far a position must go for `dropped` to overtake `kept`."""
        if not self.adaptive:
            return float(mp.sqrt(dropped.u) - mp.sqrt(kept.u)) / 2
        slopes = sum(self.weight(row) * row.a * (1 + mp.sqrt(row.u)) for row in (kept, dropped))
        return float((self.term(kept) - self.term(dropped)) / slopes) if slopes else math.inf

    def height(self, y: Vector) -> Real:
        """KS-DENSITY."""
        return mp.log(mp.fsum(row.copies * self.term(row) for row in self.window(y)[0]))

    def scale(self) -> Real:
        """The C of KS-DENSITY."""
        return self.kernel.c(self.d) / self.n / mp.fprod(self.units)

    def move(self, at: Position) -> Move:
        """KS-MOVE. No exponent is out of range here, so KS-FAR holds by itself."""
        window, slack = self.window(at.y)
        if not at.exact:
            reach = float(self.R) if mp.inf > self.R else 8
            decide("a row at the edge of a window", slack, at.error + self.rho * (1 + reach))
        weights = [self.weight(row) * row.copies for row in window]
        total = mp.fsum(weights)
        if not total:
            return Move(at, mp.zero, slack=slack)
        columns = zip(*(row.z for row in window), strict=True)
        to = tuple(mp.fdot(weights, values) / total for values in columns)
        length = distance(at.y, to)

        z = np.array([[float(x) for x in row.z] for row in window])
        bends = np.array(
            [float(self._bend(row, w) / total) for row, w in zip(window, weights, strict=True)]
        )
        pulls = (z - np.array(at.y, float)) * bends[:, None]
        J = (z - np.array(at.y, float)).T @ pulls
        gain = float(np.linalg.norm((z - np.array(to, float)).T @ pulls, 2))
        error = gain * at.error + self.rho * (1 + float(J.trace()) + float(length))
        if error > 0.01:
            raise Undecided("rounding can move a seed far")
        halves = self.kernel is FLAT and sum(row.copies for row in window) <= 2
        alone = self.kernel is not STRETCHED and all(
            not row.u for row, w in zip(window, weights, strict=True) if w
        )
        return Move(Position(to, error, at.exact and (halves or alone)), length, gain, J, slack)

    def _bend(self, row: Member, weight: Real) -> Real:
        """The row's coefficient in the J of KS-SUMMIT."""
        if self.kernel is BIWEIGHT:
            return 8 * row.copies / row.a ** (self.d + 4)
        if self.kernel.support < mp.inf:
            return mp.zero
        return weight / row.a**2 if self.adaptive else weight
