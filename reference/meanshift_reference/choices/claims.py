"""What a library promises beyond ordinary, valid input. The oracle promises all of it."""

import math
from dataclasses import dataclass

from .record import Choices, choice


@dataclass(frozen=True)
class Claims(Choices):
    checks_input: bool = choice(True, "", "Bad data and bad parameters are refused")
    robust: bool = choice(True, "", "It is right in the robust tier, and not only in the core")
    smallest: float = choice(0.0, "", "The smallest length that it is right for", most=1e-6)
    largest: float = choice(math.inf, "", "The largest value that it is right for", least=1e9)
