"""Write frames with a box drawn on them, one at a time, as a GIF or an MP4."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from ...errors import CannotJudgeError
from ...files import replacing
from .following import Seen

SUFFIXES = ".gif", ".mp4"
GIF_SIDE = 640  # a GIF of full-size video is too large to share
GIF_RATE = 50  # viewers slow a quicker one down
FOUND, LOST = (0, 255, 0), (255, 0, 0)


def annotated(
    pixels: NDArray[np.uint8],
    box: Sequence[float],
    lost: bool,
    longest: int | None = None,
    corners: Sequence[tuple[float, float]] = (),
) -> Image.Image:
    """The frame, at most `longest` pixels a side. A lost box is red and crossed out."""
    image = Image.fromarray(pixels)
    if longest:
        image.thumbnail((longest, longest))
    x, y, width, height = (number * image.width / pixels.shape[1] for number in box)
    right, bottom = x + max(width - 1, 0), y + max(height - 1, 0)
    pen, thickness = ImageDraw.Draw(image), max(2, max(image.size) // 320)
    if corners and not lost:
        outline = (
            (np.array([*corners, corners[0]]) * image.width / pixels.shape[1]).ravel().tolist()
        )
        pen.line(outline, "black", thickness + 2)
        pen.line(outline, FOUND, thickness)
        return image
    pen.rectangle((x - 1, y - 1, right + 1, bottom + 1), outline="black", width=thickness + 2)
    pen.rectangle((x, y, right, bottom), outline=LOST if lost else FOUND, width=thickness)
    if lost:
        pen.line((x, y, right, bottom), LOST, thickness)
        pen.line((x, bottom, right, y), LOST, thickness)
    return image


class Animation:
    def __init__(self, container: OutputContainer, rate: float) -> None:
        self.container, self.is_gif = container, container.format.name == "gif"
        exact = Fraction(min(rate, GIF_RATE) if self.is_gif else rate).limit_denominator(1001)
        self.stream = container.add_stream("gif" if self.is_gif else "h264", exact)
        self.stream.codec_context.pix_fmt = "pal8" if self.is_gif else "yuv420p"

    def add(self, pixels: NDArray[np.uint8], seen: Seen) -> None:
        corners = seen.turned.corners() if seen.turned else ()
        image = annotated(pixels, seen.box, seen.lost, GIF_SIDE if self.is_gif else None, corners)
        frame = _paletted(image) if self.is_gif else _even_sided(image)
        if not (codec := self.stream.codec_context).is_open:
            codec.width, codec.height = frame.width, frame.height
        self.container.mux(self.stream.encode(frame))


def _paletted(image: Image.Image) -> av.VideoFrame:
    indexed = image.quantize(method=Image.Quantize.FASTOCTREE)
    colors = np.reshape(indexed.getpalette() or [], (-1, 3))
    palette = np.full((256, 4), 255, np.uint8)  # alpha first
    palette[: len(colors), 1:] = colors
    return av.VideoFrame.from_ndarray((np.asarray(indexed), palette), "pal8")


def _even_sided(image: Image.Image) -> av.VideoFrame:
    padding = (0, image.height % 2), (0, image.width % 2), (0, 0)
    return av.VideoFrame.from_ndarray(np.pad(np.asarray(image), padding, "edge"), "rgb24")


@contextmanager
def writing(path: Path, rate: float) -> Iterator[Animation]:
    """The file appears only if the block ends well."""
    if path.suffix.lower() not in SUFFIXES:
        raise CannotJudgeError(f"cannot write {path}: end its name with {' or '.join(SUFFIXES)}")
    try:
        with (
            replacing(path) as draft,
            av.open(f"file:{draft}", "w", path.suffix.lower()[1:]) as out,
        ):
            animation = Animation(out, rate)
            yield animation
            out.mux(animation.stream.encode())
    except av.FFmpegError as error:
        raise CannotJudgeError(f"cannot write {path}: {error.strerror}") from None
