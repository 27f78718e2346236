"""Read and write still images."""

import io
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from ...errors import CannotJudgeError
from ...files import write_bytes

MOST_PIXELS = 25_000_000
MIN_IS_WHITE = 0
DEEP_PNG = b"\x10\x02", b"\x10\x04", b"\x10\x06"  # in its header: 16 bits, in several channels
LABEL_TYPES: dict[str, Any] = {
    ".npy": np.int32,
    ".tif": np.int32,
    ".tiff": np.int32,
    ".png": np.uint16,
}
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
    """Upright. `pixels` are grey or RGB: uint8, or uint16 if the file is deeper."""

    pixels: NDArray[Any]
    alpha: Image.Image | None = None
    color_profile: bytes | None = None
    is_negative: bool = False  # 0 is white

    @cached_property
    def white(self) -> int:
        """Cameras store 10, 12 or 14 bits in 16, and would seem nearly black at face value.

        A level counts only if a square of four pixels reaches it, which a hot pixel does not.
        """
        levels = self.pixels.max(axis=2) if self.pixels.ndim == 3 else self.pixels
        for _ in range(2):
            levels = (np.minimum(levels[1:], levels[:-1]) if len(levels) > 1 else levels).T
        return max(2 ** int(levels.max()).bit_length() - 1, 255)

    def levels(self, white: int) -> NDArray[Any]:
        clipped = np.minimum(self.pixels, white)
        return np.asarray(white - clipped if self.is_negative else clipped)

    def shades(self) -> NDArray[Any]:
        """As the oracle takes them: 8 bits, or from 0 to 1."""
        return (
            self.pixels if self.pixels.dtype == np.uint8 else self.levels(self.white) / self.white
        )

    def as_rgb(self, white: int) -> NDArray[np.uint8]:
        levels = self.pixels
        if levels.dtype != np.uint8:
            levels = (self.levels(white) // ((white + 1) // 256)).astype(np.uint8)
        return levels if levels.ndim == 3 else np.dstack([levels] * 3)


def check_size(path: Path, width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise CannotJudgeError(_too_large(f"{path}, at {width} by {height},"))


def _too_large(what: str) -> str:
    return f"{what} is over the limit of {MOST_PIXELS // 10**6} million pixels; scale it down first"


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
    tags = dict(getattr(image, "tag_v2", {}))  # a TIFF's
    upright = ImageOps.exif_transpose(image)
    is_grey = Image.getmodebase(upright.mode) == "L" and upright.mode not in ("P", "PA")
    profile = None if upright.mode in ("CMYK", "LAB") else upright.info.get("icc_profile")
    if upright.mode[0] in "IF":
        white, values = 1 if upright.mode == "F" else 65535, np.asarray(upright)
        if not 0 <= values.min() <= values.max() <= white:
            raise CannotJudgeError(f"{path} holds values outside 0 to {white}; rescale it first")
        is_negative = tags.get(ExifTags.Base.PhotometricInterpretation) == MIN_IS_WHITE
        levels = np.rint(values * (65535 / white)).astype(np.uint16)
        return Picture(levels, None, profile, is_negative)
    alpha = None
    if upright.has_transparency_data:
        upright = upright.convert("RGBA")
        alpha = upright.getchannel("A")
    pixels = np.asarray(upright.convert("L" if is_grey else "RGB"))
    if _has_deep_color(image, path, tags):
        pixels = pixels.astype(np.uint16) << 8 | _low_bytes(path, image.tell())
    elif image.format in ("PPM", "JPEG2000") and not is_grey:  # Pillow keeps 8 bits of any colour
        with path.open("rb") as file, av.open(file, "r") as container:
            frame = next(container.decode(video=0))
        if frame.format.components[0].bits > 8:
            pixels = frame.to_ndarray(format="rgb48le")
    return Picture(pixels, alpha, profile)


def _has_deep_color(image: Image.Image, path: Path, tags: dict[int, Any]) -> bool:
    if image.mode not in ("RGB", "RGBA") or image.format not in ("PNG", "TIFF"):
        return False
    if image.format == "PNG":
        with path.open("rb") as file:
            return file.read(26)[-2:] in DEEP_PNG
    is_deep = bool(np.max(tags.get(ExifTags.Base.BitsPerSample, 8)) > 8)
    if is_deep and tags.get(ExifTags.Base.PlanarConfiguration) == 2:
        raise CannotJudgeError(f"{path} has 16-bit colour in separate planes; save it interleaved")
    return is_deep


def _low_bytes(path: Path, page: int) -> NDArray[np.uint8]:
    """Of 16-bit colour Pillow keeps the high bytes, or the low if told the other byte order."""

    def swapped(argument: Any) -> Any:
        if isinstance(argument, tuple):
            return swapped(argument[0]), *argument[1:]
        is_little = argument[-1] == "L" or (argument[-1] == "N" and sys.byteorder == "little")
        return argument[:-1] + ("B" if is_little else "L")

    with Image.open(path) as image:
        image.seek(page)
        is_grey = image.tile[0].args == "LA;16B"  # whose low byte is second, as the R of ARGB is
        image.tile = [t._replace(args="ARGB" if is_grey else swapped(t.args)) for t in image.tile]
        return np.asarray(ImageOps.exif_transpose(image))[..., : 1 if is_grey else 3]


def format_for(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise CannotJudgeError(f"cannot write {path}: end its name with one of {' '.join(FORMATS)}")
    return FORMATS[path.suffix.lower()]


def write_picture(path: Path, shades: NDArray[np.float64], like: Picture) -> None:
    """`shades` run from 0 to 1. The depth and transparency of `like` stay where they can."""
    format = format_for(path)
    keeps_depth = format in ("PNG", "TIFF") and shades.ndim == 2
    white, dtype = (like.white, like.pixels.dtype) if keeps_depth else (255, np.uint8)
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


def write_labels(path: Path, labels: NDArray[np.intp]) -> None:
    """Each pixel's region, as a number from 0."""
    suffix, content = path.suffix.lower(), io.BytesIO()
    if labels.max() > np.iinfo(LABEL_TYPES[suffix]).max:
        raise CannotJudgeError(f"{path} cannot number so many regions; write a .tif or .npy")
    numbers = labels.astype(LABEL_TYPES[suffix])
    if suffix == ".npy":
        np.save(content, numbers)
    else:
        Image.fromarray(numbers).save(content, FORMATS[suffix])
    write_bytes(path, content.getvalue())
