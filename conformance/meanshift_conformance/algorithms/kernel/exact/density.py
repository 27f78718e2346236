"""The rows in bandwidths, their density, and one move."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from meanshift_reference.choices.kernel import KernelChoices

from ....exact_shared.admitting import Undecided
from ..messages import DensityInput, KernelFitInput
from .kernels import Shape
from .numbers import Array, Numbers, Real, deviation, distances, mp, norm, numbered

ON_EDGE = "a row is at a window's edge, or ties for the cap"
WIDEST = 1e100  # bandwidths: a wider window holds no more rows, and its square may overflow
LOOSEST_MOVE = 0.01  # bandwidths
TOO_WIDE = "rounding can move a seed too far to tell right from wrong"


class Position(NamedTuple):
    """`exact`: every reasonable way of computing arrives at just this point."""

    y: Array
    error: float
    exact: bool = False


class Window(NamedTuple):
    rows: Array  # indices
    offsets: Array  # from the position
    u: Array  # less `lift`
    lift: Real  # KS-FAR: a Gaussian's least u
    slack: float  # how far the position is from having another window


class Move(NamedTuple):
    to: Position
    length: Real
    gain: float = 0  # L
    J: Array | None = None  # None if no row has weight
    slack: float = math.inf


class Density:
    def __init__(
        self,
        rows: Array,
        bandwidths: Array,
        given: KernelFitInput | DensityInput,
        choices: KernelChoices,
        numbers: Numbers,
        new: Sequence[Array] = (),
        share: float = 0,
    ) -> None:
        """The arrays are wide. `share` is the relative bound on bandwidths that a rule chose."""
        self.choices, self.numbers = choices, numbers
        self.n, self.d = rows.shape
        self.origin = rows[0]
        if given.standardize:
            numbers.doubt_noisy_columns(rows)
        self.units = bandwidths * ([deviation(v) for v in rows.T] if given.standardize else 1)
        self.rho = numbers.rounding(rows, new, self.units) + share
        if self.rho > LOOSEST_MOVE:
            raise Undecided(TOO_WIDE)
        self.z = self.inward(rows)
        self.kernel = Shape.named(given.kernel, choices, numbers)
        own = choices.gaussian_cutoff if self.kernel.is_gaussian else self.kernel.support
        self.R = min(own, given.cutoff or math.inf)
        if math.inf > self.R > WIDEST:
            self.R = WIDEST
        self.fades = self.kernel.power == 2 and self.R == 1  # so the edge decides no move
        self.edge = numbers.real(self.R) ** 2
        self.sigma = 1 / choices.sigmas if self.kernel.is_gaussian else 1.0
        self.cap, self.adaptive = given.max_neighbors, given.adaptive
        self.smooth = math.inf == self.R and self.cap is None
        self.exact = (
            not (given.standardize or given.adaptive or share or np.any(numbers.blur))
            and all(mp.frexp(unit)[0] == 0.5 for unit in self.units)
            and numbers.are_short(rows / self.units)
            and (math.inf == self.R or numbers.are_short(np.array([self.R])))
        )
        # Equal rows are taken together, unless a cap must choose among them by their order.
        firsts, self.groups = numbered(self.z)
        self.rows = self.z if self.cap else self.z[firsts]
        self.copies = numbers.array([1] * self.n if self.cap else np.bincount(self.groups).tolist())
        self.a = self._factors() if given.adaptive else numbers.array([1] * len(self.rows))
        self._rough, self._rough_a = self.rows.astype(float), self.a.astype(float)
        self._term_scales = self.copies / self.a**self.d
        self._weight_scales = self._term_scales / self.a**2

    def inward(self, rows: Array) -> Array:
        """KS-SCALE."""
        return self.numbers.array((rows - self.origin) / self.units)

    def outward(self, y: Array) -> Array:
        return np.asarray(self.units * y + self.origin)

    def seed(self, y: Array) -> Position:
        return Position(y, self.rho, self.exact and self.numbers.are_short(y))

    def apart(self, a: Position, b: Position) -> tuple[Real, float]:
        """The distance between two positions, and its bound."""
        r = norm(a.y - b.y)
        return r, 0 if a.exact and b.exact else a.error + b.error + self.rho * (1 + float(r))

    def _factors(self) -> Array:
        """KS-ADAPTIVE."""
        pilots = []
        for z in self.rows:
            u = ((self.rows - z) ** 2).sum(axis=1)
            inside = u <= self.kernel.support**2
            pilots.append(self.kernel.k(u[inside]) @ self.copies[inside])
        logs = self.numbers.logs(np.array(pilots))
        return self.numbers.exp((-logs + logs @ self.copies / self.n) / 2)

    def terms(self, window: Window) -> Array:
        """KS-CUTOFF."""
        profile = self.kernel.k(window.u)
        if self.kernel.support > self.R:
            profile = profile - self.kernel.k(np.array([self.edge - window.lift]))
        return np.asarray(profile * self._term_scales[window.rows])

    def weights(self, window: Window) -> Array:
        """KS-WEIGHTS."""
        return np.asarray(self.kernel.g(window.u) * self._weight_scales[window.rows])

    def window(self, y: Array) -> Window:
        """KS-WINDOW and KS-CAP."""
        rows, slack = np.arange(len(self.rows)), math.inf
        if math.inf > self.R:
            beyond = distances(self._rough, y.astype(float)) - self.R * self._rough_a
            rows = rows[beyond < 1e-3]
            slack = slack if self.fades else float(np.abs(beyond).min())
        offsets = self.rows[rows] - y
        u = (offsets * offsets).sum(axis=1)
        u = u / self.a[rows] ** 2 if self.adaptive else u
        if math.inf > self.R:
            inside = u <= self.edge
            rows, offsets, u = rows[inside], offsets[inside], u[inside]
        lift = u.min() if self.kernel.is_gaussian and len(u) else 0
        window = Window(rows, offsets, u - lift, lift, slack)
        return self._capped(window, self.cap) if self.cap and len(rows) > self.cap else window

    def _capped(self, window: Window, cap: int) -> Window:
        r = (window.u + window.lift) ** 0.5
        costs = -self.terms(window) if self.adaptive else r
        slopes = self.weights(window) * self.a[window.rows] * (1 + r) if self.adaptive else r**0
        kept, rest = np.split(np.argsort(costs, kind="stable"), [cap])
        # Which of two equal rows is kept makes no difference.
        groups, slack = np.array(self.groups)[window.rows], window.slack
        pairs = [(kept[-1], b) for b in rest[groups[rest] != groups[kept[-1]]][:1]]
        pairs += [(a, rest[0]) for a in kept[groups[kept] != groups[rest[0]]][-1:]]
        for a, b in pairs:
            if slopes[a] + slopes[b]:  # how far a position must go for b to overtake a
                slack = min(slack, float((costs[b] - costs[a]) / (slopes[a] + slopes[b])))
        return Window(window.rows[kept], window.offsets[kept], window.u[kept], window.lift, slack)

    def height(self, y: Array) -> Real:
        """KS-DENSITY."""
        window = self.window(y)
        return self.numbers.log(self.terms(window).sum()) - window.lift * self.kernel.rate / 2

    def scale(self) -> Real:
        """The C of KS-DENSITY."""
        return self.kernel.c(self.d) / self.n / mp.fprod(self.units)

    def is_alone(self, at: Position) -> bool:
        """KS-BASIN: whether at most one row is within the radius."""
        beyond = distances(self.rows, at.y) - self.a * self.R
        if not at.exact:
            self.numbers.decide(ON_EDGE, np.abs(beyond).min(), at.error + self.rho * (1 + self.R))
        return bool(self.copies[beyond <= 0].sum() <= 1)

    def move(self, at: Position) -> Move:
        """KS-MOVE."""
        window = self.window(at.y)
        if not at.exact:
            reach = self.R if math.inf > self.R else 8
            self.numbers.decide(ON_EDGE, window.slack, at.error + self.rho * (1 + reach))
        weights = self.weights(window)
        total = weights.sum()
        if not total:
            return Move(at, 0, slack=window.slack)
        shift = weights @ window.offsets / total
        length, offsets = norm(shift), window.offsets.astype(float)
        pulls = offsets * (self._bends(window, weights) / total).astype(float)[:, None]
        J = offsets.T @ pulls
        derivative = (offsets - shift.astype(float)).T @ pulls
        gain = float(np.linalg.svd(derivative, compute_uv=False)[0])
        error = gain * at.error + self.rho * (1 + float(J.trace()) + float(length))
        if error > LOOSEST_MOVE:
            # The worst case is too wide to judge by, so only an answer that is nearer can pass.
            self.numbers.doubt(TOO_WIDE)
            error = LOOSEST_MOVE
        exact = at.exact and self._is_exact(window, weights)
        return Move(Position(at.y + shift, error, exact), length, gain, J, window.slack)

    def _is_exact(self, window: Window, weights: Array) -> bool:
        """The mean of one or two rows of equal weight, or of rows that are all at the position."""
        if self.kernel.rate != 1:
            return False
        halves = self.kernel.power == 1 and self.copies[window.rows][weights != 0].sum() <= 2
        return bool(halves or not window.offsets[weights != 0].any())

    def _bends(self, window: Window, weights: Array) -> Array:
        """Each row's coefficient in the J of KS-SUMMIT."""
        if self.kernel.is_gaussian:
            bends = weights * self.kernel.rate
        else:
            bends = self._weight_scales[window.rows] * (8 if self.kernel.power == 2 else 0)
        return np.asarray(bends / self.a[window.rows] ** 2 if self.adaptive else bends)
