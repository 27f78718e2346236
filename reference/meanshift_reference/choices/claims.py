"""What a library promises beyond ordinary, valid input. The oracle promises all of it."""

import math
from dataclasses import dataclass
from typing import Literal

from .record import Choices, choice

# Bad data by its kind of refusal, and then bad parameters by name.
BadInput = Literal[
    "non_finite",
    "empty_input",
    "dimension_mismatch",
    "not_fitted",
    "invalid_input",
    "model_file",
    "bandwidth",
    "n_clusters",
    "max_iter",
    "tol",
    "n_init",
    "other_parameters",
]


@dataclass(frozen=True)
class Claims(Choices):
    """The limits on each number keep ordinary data within every profile's claims."""

    checks_data: bool = choice(True, "", "bad data is refused")
    checks_parameters: bool = choice(True, "", "bad parameters are refused")
    unchecked: tuple[BadInput, ...] = choice((), "", "kinds of bad input that may not be refused")
    smallest_length: float = choice(0.0, "", "it is right for lengths down to", most=1e-6)
    largest_value: float = choice(math.inf, "", "it is right for values up to", least=1e9)
    largest_offset: float = choice(
        math.inf, "", "it is right this many lengths from the origin", least=1e5
    )
    robust: bool = choice(True, "", "it is right in the robust tier too")
