"""Read frames one at a time: from a folder, an animated image or a video."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from ...errors import CannotJudgeError
from .pictures import FORMATS, Picture, check_size, decoding, picture_of, read_picture

Frames = Iterator[tuple[str, NDArray[np.uint8]]]  # what to call each, and its RGB pixels

STILLS = {*FORMATS, ".avif", ".gif", ".jp2", ".pgm", ".pnm", ".ppm", ".tga"}
ANIMATED = "GIF", "PNG", "TIFF", "WEBP"
USUAL_RATE = 10


@dataclass(frozen=True)
class Clip:
    frames: Frames
    count: int
    files: list[Path]
    rate: float = USUAL_RATE
    is_video: bool = False
    strays: list[Path] = field(default_factory=list)  # images that are not among the frames


@contextmanager
def open_clip(path: Path) -> Iterator[Clip]:
    with ExitStack() as stack:
        with decoding(path):
            clip = _folder(path) if path.is_dir() else _animation(path, stack)
        yield clip or _video(path, stack)


def _folder(folder: Path) -> Clip:
    """The numbered series that most of its images belong to, or else all of them."""
    images = [
        path
        for path in sorted(folder.iterdir(), key=_natural_order)
        if path.suffix.lower() in STILLS and path.is_file() and not path.name.startswith(".")
    ]
    if not images:
        raise CannotJudgeError(f"{folder} holds no images")
    series = defaultdict(list)
    by_format = len({path.stem for path in images}) < len(images)  # 1.jpg beside 1.png
    for path in images:
        series[re.sub(r"\d+", "N", path.stem) + path.suffix.lower() * by_format].append(path)
    name, files = max(series.items(), key=lambda item: len(item[1]))
    if len(files) == 1:
        files = images
    elif 2 * len(files) <= len(images) and (
        rivals := [other for other in series if other != name and len(series[other]) > 1]
    ):
        raise CannotJudgeError(
            f"{folder} holds more than one series of frames ({name} and {rivals[0]});"
            " give each a folder of its own"
        )
    frames = _in_rgb((str(path), read_picture(path)) for path in files)
    return Clip(frames, len(files), files, strays=sorted({*images} - {*files}))


def _in_rgb(pictures: Iterator[tuple[str, Picture]]) -> Frames:
    """The first frame sets the depth, so that a level means the same in all of them."""
    white = 0
    for name, picture in pictures:
        white = white or picture.white
        yield name, picture.as_rgb(white)


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    pieces = re.split(r"(\d+)", path.stem.lower())
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)], path.name


def _animation(path: Path, stack: ExitStack) -> Clip | None:
    with suppress(UnidentifiedImageError):
        image = stack.enter_context(Image.open(path, formats=ANIMATED))
        check_size(path, *image.size)
        count = getattr(image, "n_frames", 1)
        image.load()  # only then does WebP give its duration

        def pictures() -> Iterator[tuple[str, Picture]]:
            for number in range(count):
                with decoding(path):
                    image.seek(number)
                    picture = picture_of(image, path)
                yield f"frame {number + 1} of {path}", picture

        milliseconds = image.info.get("duration") or 1000 / USUAL_RATE
        return Clip(_in_rgb(pictures()), count, [path], 1000 / milliseconds)
    return None


@contextmanager
def _playing(path: Path) -> Iterator[None]:
    try:
        yield
    except av.FFmpegError as error:
        raise CannotJudgeError(
            f"cannot read {path}: it is damaged, or not a video ({error.strerror})"
        ) from None


def _open(path: Path) -> InputContainer:
    with _playing(path):
        # A playlist may name other files, but nothing on a network.
        return av.open(f"file:{path}", options={"protocol_whitelist": "file"})


def _video(path: Path, stack: ExitStack) -> Clip:
    container = stack.enter_context(_open(path))
    if not container.streams.video or container.format.name == "tty":  # which films a text file
        raise CannotJudgeError(f"{path} holds no video")
    stream = container.streams.video[0]
    if stream.codec_context is None:
        raise CannotJudgeError(f"cannot read {path}: PyAV has no decoder for it")
    check_size(path, stream.codec_context.width, stream.codec_context.height)
    rate = float(stream.average_rate or stream.guessed_rate or USUAL_RATE)

    def pictures() -> Iterator[tuple[str, Picture]]:
        with _playing(path):
            for number, frame in enumerate(container.decode(stream), 1):
                check_size(path, frame.width, frame.height)
                is_deep = frame.format.components[0].bits == 16  # of which fewer may be in use
                pixels = frame.to_ndarray(format="rgb48le" if is_deep else "rgb24")
                yield f"frame {number} of {path}", Picture(_as_shown(frame, pixels))

    return Clip(_in_rgb(pictures()), _count_frames(path, rate), [path], rate, is_video=True)


def _as_shown(frame: av.VideoFrame, pixels: NDArray[Any]) -> NDArray[Any]:
    """The display matrix takes (x, y) to (ax + cy, bx + dy), so it can mirror as well as turn."""
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return pixels
    a, b, _, c, d, *_ = np.frombuffer(bytes(matrix), np.int32).tolist()
    if abs(b) > abs(a):
        pixels, a, d = pixels.swapaxes(0, 1), c, b
    return pixels[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1]


def _count_frames(path: Path, rate: float) -> int:
    """Without decoding any. A file that holds less time than it declares was cut short."""
    with _playing(path), _open(path) as container:
        video, count, is_torn = container.streams.video[0], 0, False
        start, end = math.inf, -math.inf
        for packet in container.demux():
            if packet.size and packet.stream is video:
                count, is_torn = count + 1, packet.is_corrupt
            if (stamp := packet.dts if packet.pts is None else packet.pts) is not None:
                tick = float(packet.time_base or 0)
                lasts = (packet.duration or 0) * tick or 1 / rate
                start, end = min(start, stamp * tick), max(end, stamp * tick + lasts)
        declared = max((container.duration or 0) / av.time_base, video.frames / rate)
        is_whole = 0 < video.frames <= count or start > end
        if is_torn or not (is_whole or end - min(start, 0) > declared - 0.9 / rate):
            raise CannotJudgeError(
                f"cannot read {path}: it is damaged or cut short, and ends after {count} of about"
                f" {max(declared * rate, count):.0f} frames"
            )
    return count
