"""Checks of single parameters. A bad value is refused, never clamped."""

import sys
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from .arrays import as_points
from .errors import InvalidParameterError, RefusalError


def refuse(name: str, wanted: str, value: object) -> NoReturn:
    raise InvalidParameterError(f"{name} must be {wanted}, not {value!r}")


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def check_positive(name: str, value: Any) -> None:
    size = value.item() if isinstance(value, np.generic) else value
    if not (is_number(value) and 0 < size <= sys.float_info.max):
        refuse(name, "a positive finite number", value)


def check_integer(name: str, value: Any, least: int) -> None:
    if not (is_number(value) and isinstance(value, Integral) and int(value) >= least):
        refuse(name, f"an integer of at least {least}", value)


def check_flag(name: str, value: object) -> None:
    if not isinstance(value, bool | np.bool_):
        refuse(name, "True or False", value)


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not (isinstance(value, str) and value in choices):
        refuse(name, "one of " + ", ".join(choices), value)


def check_random_state(value: Any) -> None:
    if value is not None:
        check_integer("random_state", value, 0)
        if value >= 2**64:
            refuse("random_state", "below 2**64", value)


def check_points(name: str, value: ArrayLike) -> None:
    try:
        as_points(value, name)
    except RefusalError as error:
        raise InvalidParameterError(str(error)) from None
