"""MS-MOVE where a climb that nears an earlier mode joins it. Only float64's way is followed."""

from dataclasses import dataclass, replace

import numpy as np

from meanshift_reference.arrays import Distances, Indices

from ....judging.rounding import Means, point_text, squares
from .setting import FitSetting


@dataclass(frozen=True)
class Moves:
    """Seed `seed[i]` moves to `ends[i]`, by `length[i]`, from a position that is out by `e[i]`."""

    seed: Indices
    ends: Means
    length: Distances
    e: Distances

    def select(self, which: Indices) -> "Moves":
        return replace(self, **{name: values[which] for name, values in vars(self).items()})


def first_join(setting: FitSetting, path: Moves, known: Means) -> tuple[int, int, str]:
    """The move, counted from 1, that joins one of the `known` modes, or else 0; that mode; and
    a call that rounding could turn."""
    doubt = ""
    for move, (end, half) in enumerate(zip(path.ends.at, path.length / 2, strict=True)):
        squared = squares(known.at - end)
        nearest, *others = np.argsort(squared, kind="stable")[:2]
        least, e = squared[nearest], path.e[move] + path.ends.e[move] + known.e.max()
        rivals = np.array([half * half, *squared[others][: int(least < half * half)]])
        slack = 2 * setting.bounds.square_error(np.maximum(rivals, least), e, direct=True)
        stops_there = not (least or half) and known.size[nearest] == path.ends.size[move]
        if (np.abs(rivals - least) <= slack).any() and not stops_there:
            doubt = f"the climb at {point_text(end)} may or may not join a mode, within rounding"
        if least < half * half:
            return move + 1, int(nearest), doubt
    return 0, 0, doubt
