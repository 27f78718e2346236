"""The inputs and outputs of the operations on images."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...formats.messages import Message, Rows

Pixels: TypeAlias = list[list[list[float]]]  # rows of pixels, each a list of channels
PixelType: TypeAlias = Literal["uint8", "float32"]


def as_pixels(rows: list[Any], dtype: str = "uint8") -> NDArray[Any]:
    """An array as image libraries hold one: a grey image has no axis of channels."""
    array = np.array(rows, np.float64) if rows else np.empty((0, 0))
    return (array[..., 0] if array.shape[2:] == (1,) else array).astype(dtype)


class ImageInput(Message, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class ImageOutput(Message, frozen=True, kw_only=True):
    input_unchanged: bool | None = None


class ProjectInput(ImageInput, frozen=True, kw_only=True):
    """`histogram` is nested one level for each channel, the first channel outermost."""

    image: Pixels
    histogram: list[Any]
    ranges: Rows
    scale: float = 1.0
    dtype: PixelType = "uint8"


class ProjectOutput(ImageOutput, frozen=True, kw_only=True):
    probability: Rows


class WindowInput(ImageInput, frozen=True, kw_only=True):
    probability: Rows
    window: tuple[int, int, int, int]
    max_iter: int = 10
    eps: float = 1.0
    dtype: PixelType = "uint8"


class WindowOutput(ImageOutput, frozen=True, kw_only=True):
    window: tuple[int, int, int, int]
    n_iter: int | None = None


class CamShiftOutput(ImageOutput, frozen=True, kw_only=True):
    window: tuple[int, int, int, int]
    center: tuple[float, float] | None = None
    size: tuple[float, float] | None = None
    angle: float | None = None


class TargetInput(ImageInput, frozen=True, kw_only=True):
    frames: list[Pixels]
    box: tuple[float, float, float, float]
    bins: int = 16
    max_iter: int = 20
    eps: float = 0.25
    adapt_scale: bool = True
    min_similarity: float = 0.6


class TargetOutput(ImageOutput, frozen=True, kw_only=True):
    """One entry in each list for each frame after the first."""

    boxes: list[tuple[float, float, float, float]]
    similarities: list[float] | None = None
    lost: list[bool] | None = None
    n_iter: list[int] | None = None


class JointInput(ImageInput, frozen=True, kw_only=True):
    image: Pixels
    spatial_bandwidth: float
    range_bandwidth: float
    max_iter: int | None = None
    eps: float | None = None


class FilterInput(JointInput, frozen=True, kw_only=True):
    dtype: PixelType = "uint8"


class FilterOutput(ImageOutput, frozen=True, kw_only=True):
    image: Pixels


class SegmentInput(JointInput, frozen=True, kw_only=True):
    min_size: int = 20


class SegmentOutput(ImageOutput, frozen=True, kw_only=True):
    labels: list[list[int]]
    colors: Rows | None = None


INPUTS: dict[str, type[Message]] = {
    "back_project": ProjectInput,
    "track_window": WindowInput,
    "camshift": WindowInput,
    "track_target": TargetInput,
    "filter_image": FilterInput,
    "segment_image": SegmentInput,
}
