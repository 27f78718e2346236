"""From the end of a climb to the top of its hill. Every length here is in bandwidths."""

import warnings
from dataclasses import dataclass

import numpy as np

from ..arrays import Mask, Points
from ..errors import ConvergenceWarning
from .density import Density

SETTLED = 1e-6
PROBE = 2.0**-10
LEAST_GAIN = 2.0**-40
MOST_MOVES = 100_000
MOST_RESTARTS = 100


@dataclass(frozen=True)
class Summits(Density):
    def summits(self, points: Points, ends: Points) -> Points:
        """KS-SUMMIT, KS-SADDLE: the limit of the moves, and again from any probe that is higher."""
        tops, pending = ends.copy(), np.arange(len(ends))
        for _ in range(MOST_RESTARTS):
            tops[pending] = self.limits(points, tops[pending])
            tops[pending], higher = self.higher_probe(points, tops[pending])
            pending = pending[higher]
            if len(pending) == 0:
                return tops
        return given_up(tops, len(pending))

    def limits(self, points: Points, starts: Points) -> Points:
        """KS-SUMMIT: further moves, until one is shorter than a millionth of a bandwidth."""
        positions, going = starts.copy(), np.arange(len(starts))
        for _ in range(MOST_MOVES):
            before = positions[going]
            positions[going] = self.move(points, before)[0]
            going = going[np.linalg.norm(positions[going] - before, axis=1) >= SETTLED]
            if len(going) == 0:
                return positions
        return given_up(positions, len(going))

    def higher_probe(self, points: Points, positions: Points) -> tuple[Points, Mask]:
        """KS-SADDLE: the first probe that is higher, else the position; and which it was."""
        result, found = positions.copy(), np.zeros(len(positions), bool)
        to_beat = self.log_heights(points, positions) + LEAST_GAIN
        for direction in self.probe_directions(points, positions):
            for probes in positions + PROBE * direction, positions - PROBE * direction:
                higher = ~found & (self.log_heights(points, probes) > to_beat)
                result[higher], found = probes[higher], found | higher
        return result, found

    def probe_directions(self, points: Points, positions: Points) -> list[Points]:
        """KS-SADDLE: the leading eigenvector of J; then, if the density has creases, each axis."""
        rates, axes = np.linalg.eigh(self.response(points, positions)[1])
        leading = axes[:, :, -1] * (rates[:, -1:] > 0.5)
        first = (np.abs(leading) > PROBE).argmax(axis=1)
        leading *= np.sign(leading[np.arange(len(leading)), first])[:, None]
        return [leading] if self.is_smooth() else [leading, *np.eye(positions.shape[1])]


def given_up(positions: Points, seeds: int) -> Points:
    """KS-SUMMIT: the positions as they are, with a warning."""
    message = f"{seeds} of the seeds ran out of moves before reaching a summit"
    warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return positions
