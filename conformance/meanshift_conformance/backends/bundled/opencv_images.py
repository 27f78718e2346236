"""The installed OpenCV's routines on images, under the specification's names and no more."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

BOTH = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS


def _call(routine: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    try:
        return routine(*arguments, **options)
    except cv2.error as error:  # its way of refusing
        raise ValueError(str(error)) from None


def back_project(
    image: NDArray[Any], histogram: NDArray[Any], ranges: NDArray[Any], scale: float = 1.0
) -> Any:
    # The bindings would take the last axis of a plain three-dimensional array for channels.
    table = cv2.Mat(histogram, wrap_channels=False)
    channels = list(range(np.atleast_3d(image).shape[2]))
    return _call(cv2.calcBackProject, [image], channels, table, ranges.ravel().tolist(), scale)


def track_window(
    probability: NDArray[Any], window: tuple[int, ...], max_iter: int = 10, eps: float = 1.0
) -> SimpleNamespace:
    n_iter, moved = _call(cv2.meanShift, probability, window, (BOTH, max_iter, eps))
    return SimpleNamespace(window=moved, n_iter=n_iter)


def camshift(
    probability: NDArray[Any], window: tuple[int, ...], max_iter: int = 10, eps: float = 1.0
) -> SimpleNamespace:
    (center, size, angle), moved = _call(cv2.CamShift, probability, window, (BOTH, max_iter, eps))
    return SimpleNamespace(window=moved, center=center, size=size, angle=angle)


def filter_image(
    image: NDArray[Any],
    spatial_bandwidth: float,
    range_bandwidth: float,
    max_iter: int | None = None,
    eps: float | None = None,
) -> Any:
    # A criterion whose flag is off takes OpenCV's own default.
    flags = cv2.TERM_CRITERIA_COUNT * (max_iter is not None)
    flags |= cv2.TERM_CRITERIA_EPS * (eps is not None)
    options = {"maxLevel": 0, "termcrit": (flags, max_iter or 0, eps or 0)}
    return _call(cv2.pyrMeanShiftFiltering, image, spatial_bandwidth, range_bandwidth, **options)
