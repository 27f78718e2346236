"""Read and write still images."""

import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from ...errors import CannotJudgeError
from ...files import write_bytes

MOST_PIXELS = 25_000_000
FORMATS = {
    ".png": "PNG",
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".tif": "TIFF",
    ".tiff": "TIFF",
    ".webp": "WEBP",
    ".bmp": "BMP",
}


@dataclass(frozen=True)
class Picture:
    """Upright. `pixels` are grey or RGB: uint8, or uint16 for a deeper grey."""

    pixels: NDArray[Any]
    alpha: Image.Image | None = None
    color_profile: bytes | None = None

    @property
    def white(self) -> int:
        """Cameras store 10, 12 or 14 bits in 16, and would seem nearly black at face value."""
        return max(2 ** int(self.pixels.max()).bit_length() - 1, 255)

    def shades(self) -> NDArray[Any]:
        """As the oracle takes them: 8 bits, or from 0 to 1."""
        return self.pixels if self.pixels.dtype == np.uint8 else self.pixels / self.white

    def as_rgb(self, white: int) -> NDArray[np.uint8]:
        levels = self.pixels
        if levels.dtype != np.uint8:
            levels = np.minimum(levels // ((white + 1) // 256), 255).astype(np.uint8)
        return np.asarray(Image.fromarray(levels).convert("RGB"))


def check_size(path: Path, width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise CannotJudgeError(_too_large(f"{path}, at {width} by {height},"))


def _too_large(what: str) -> str:
    return f"{what} is over the limit of {MOST_PIXELS // 10**6} million pixels; scale it down first"


def check_not_an_input(output: Path, inputs: Iterable[Path]) -> None:
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise CannotJudgeError(f"{output} is an input, and would be lost; give another name")


@contextmanager
def decoding(path: Path) -> Iterator[None]:
    """Whatever stops Pillow from reading the file becomes one line."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except CannotJudgeError:
        raise
    except Image.DecompressionBombError:
        raise CannotJudgeError(_too_large(str(path))) from None
    except UnidentifiedImageError:
        raise CannotJudgeError(f"{path} is not an image in a known format") from None
    except Exception as error:  # a decoder raises nearly anything on a damaged file
        cause = getattr(error, "strerror", None) or f"it is damaged ({error})"
        raise CannotJudgeError(f"cannot read {path}: {cause}") from None


def read_picture(path: Path) -> Picture:
    with decoding(path), Image.open(path) as image:
        return picture_of(image, path)


def picture_of(image: Image.Image, path: Path) -> Picture:
    """The present frame of an open file."""
    check_size(path, *image.size)
    upright = ImageOps.exif_transpose(image)
    is_grey = Image.getmodebase(upright.mode) == "L" and upright.mode not in ("P", "PA")
    profile = None if upright.mode in ("CMYK", "LAB") else upright.info.get("icc_profile")
    if upright.mode[0] in "IF":
        white, values = 1 if upright.mode == "F" else 65535, np.asarray(upright)
        if not 0 <= values.min() <= values.max() <= white:
            raise CannotJudgeError(f"{path} holds values outside 0 to {white}; rescale it first")
        return Picture(np.rint(values * (65535 / white)).astype(np.uint16), None, profile)
    alpha = None
    if upright.has_transparency_data:
        upright = upright.convert("RGBA")
        alpha = upright.getchannel("A")
    return Picture(np.asarray(upright.convert("L" if is_grey else "RGB")), alpha, profile)


def format_for(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise CannotJudgeError(f"cannot write {path}: end its name with one of {' '.join(FORMATS)}")
    return FORMATS[path.suffix.lower()]


def write_picture(path: Path, shades: NDArray[np.float64], like: Picture) -> None:
    """`shades` run from 0 to 1. The depth and transparency of `like` stay where they can."""
    format = format_for(path)
    white, dtype = (like.white, like.pixels.dtype) if format in ("PNG", "TIFF") else (255, np.uint8)
    image = Image.fromarray(np.rint(shades * white).astype(dtype))
    if like.alpha and format in ("JPEG", "BMP"):
        image = Image.composite(image, Image.new(image.mode, image.size, "white"), like.alpha)
    elif like.alpha:
        image.putalpha(like.alpha)
    options: dict[str, Any] = {"JPEG": {"quality": 95}, "WEBP": {"lossless": True}}
    content = io.BytesIO()
    try:
        image.save(content, format, icc_profile=like.color_profile, **options.get(format, {}))
    except (OSError, ValueError) as error:
        raise CannotJudgeError(f"cannot write {path}: {error}") from None
    write_bytes(path, content.getvalue())
