"""The doors through which images, windows and boxes enter.

TR-DETERMINISM, IM-DETERMINISM: nothing that enters is written to, or kept between calls.
"""

import math
from numbers import Integral
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import parameters
from ..arrays import LARGEST_LENGTH, SMALLEST_LENGTH
from ..errors import EmptyInputError, InvalidInputError, NonFiniteError

Image: TypeAlias = NDArray[Any]  # rows, columns, channels
Plane: TypeAlias = NDArray[Any]  # rows, columns
Reals: TypeAlias = NDArray[np.float64]


class Window(NamedTuple):
    """Whole pixels: the first column and row, and how many of each."""

    x: int
    y: int
    width: int
    height: int

    def of(self, image: Image) -> Image:
        return image[self.y : self.y + self.height, self.x : self.x + self.width]


class Box(NamedTuple):
    """Real numbers: the pixel in column i and row j covers i to i + 1 and j to j + 1."""

    x: float
    y: float
    width: float
    height: float


def as_image(data: ArrayLike, name: str = "image") -> Image:
    """A view with an axis of channels. No pixel is read, so this costs nothing on a large frame."""
    try:
        image = np.asarray(data)
    except ValueError as error:
        raise InvalidInputError(f"{name} is not an array of numbers: {error}") from None
    if image.size == 0:
        raise EmptyInputError(f"{name} is empty: it needs at least one pixel")
    if image.dtype.kind not in "biuf":
        raise InvalidInputError(f"{name} holds values of type {image.dtype}, not real numbers")
    if image.ndim not in (2, 3):
        raise InvalidInputError(
            f"{name} must be rows by columns, or rows by columns by channels, not {image.shape}"
        )
    return np.atleast_3d(image)


def as_picture(data: ArrayLike, name: str = "image") -> Image:
    """Grey, or red, green and blue."""
    image = as_image(data, name)
    if image.shape[2] not in (1, 3):
        raise InvalidInputError(f"{name} must have 1 or 3 channels, not {image.shape[2]}")
    return image


def check_finite(image: Image, name: str = "image") -> None:
    if image.dtype.kind == "f":
        largest = float(np.abs(image).max())
        if not math.isfinite(largest):
            raise NonFiniteError(f"{name} holds NaN or an infinity")
        if largest > LARGEST_LENGTH:
            raise InvalidInputError(f"{name} holds values beyond {LARGEST_LENGTH:g}; rescale it")


def white_of(image: Image) -> int:
    """The value of full brightness in this number type. Values outside 0 to that are refused."""
    kind, size = image.dtype.kind, image.dtype.itemsize
    white = 1 if kind in "bf" else 65535 if (kind, size) == ("u", 2) else 255
    if image.size and image.dtype != np.uint8:
        check_finite(image)
        if image.min() < 0 or image.max() > white:
            raise InvalidInputError(f"an image of {image.dtype} must hold values from 0 to {white}")
    return white


def as_window(value: Any) -> Window:
    numbers = _four_numbers("window", value)
    if not all(isinstance(number, Integral) for number in numbers):
        parameters.refuse("window", "whole numbers", value)
    return Window(*map(int, numbers))


def as_box(value: Any) -> Box:
    return Box(*map(float, _four_numbers("box", value)))


def _four_numbers(name: str, value: Any) -> list[Any]:
    numbers = list(value) if np.iterable(value) else []
    if len(numbers) != 4 or not all(map(is_finite, numbers)) or min(numbers[2:]) <= 0:
        parameters.refuse(name, "x, y, and a positive width and height", value)
    return numbers


def is_finite(value: Any) -> bool:
    size = value.item() if isinstance(value, np.generic) else value
    return parameters.is_number(value) and bool(abs(size) <= LARGEST_LENGTH)


def check_real(name: str, value: Any, least: float = -math.inf) -> None:
    if not (is_finite(value) and value >= least):
        bound = f" of at least {least:g}" if least >= 0 else ""
        parameters.refuse(name, f"a finite number{bound}", value)


def check_length(name: str, value: Any) -> None:
    """A positive number whose square is one too."""
    parameters.check_positive(name, value)
    if not SMALLEST_LENGTH <= float(value) <= LARGEST_LENGTH:
        parameters.refuse(name, f"from {SMALLEST_LENGTH:g} to {LARGEST_LENGTH:g}", value)
