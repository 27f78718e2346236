"""Photographs from scikit-image, and films made of them in which the truth is known."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from meanshift_reference.vision.inputs import Box

Pixels = NDArray[np.uint8]

SIZE = 640, 480
FACE = 165, 45, 285, 185  # in the astronaut's portrait: left, top, right, bottom
PILLAR = 300  # the left edge of what hides the target


def photograph(name: str) -> Pixels:
    # Imported late, to keep it out of the processes whose memory is measured.
    from skimage import data

    return np.asarray(getattr(data, name)())


@dataclass(frozen=True)
class Scene:
    """An oval cut from a portrait crosses a photograph. It ends at `growth` times its size."""

    name: str
    growth: float = 1
    degrees: float = 0
    pillar: int = 0  # its width
    background: str = "rocket"

    def frames(self, count: int = 80) -> Iterator[tuple[Pixels, Box]]:
        """Each frame, with camera noise, and the upright box around the oval."""
        background = Image.fromarray(photograph(self.background)).resize(SIZE)
        pillar = Image.fromarray(photograph("brick")).crop((0, 0, self.pillar, SIZE[1]))
        face = Image.fromarray(photograph("astronaut")).crop(FACE)
        oval = Image.new("L", face.size)
        ImageDraw.Draw(oval).ellipse((0, 0, face.width - 1, face.height - 1), 255)
        face.putalpha(oval)
        random = np.random.default_rng(0)
        for time in np.arange(count) / 79:
            scale, turn = 0.8 * self.growth**time, self.degrees * time
            width, height = round(face.width * scale), round(face.height * scale)
            patch = face.resize((width, height)).rotate(turn, Image.Resampling.BILINEAR, True)
            left = round(100 + 430 * time - patch.width / 2)
            top = round(240 + 110 * math.sin(2 * math.pi * time) - patch.height / 2)
            frame = background.copy()
            frame.paste(patch, (left, top), patch)
            frame.paste(pillar, (PILLAR, 0))
            noisy = np.asarray(frame) + random.integers(-8, 9, (*SIZE[::-1], 3), np.int16)
            x, y, right, bottom = patch.getbbox() or (0, 0, 0, 0)
            yield noisy.clip(0, 255).astype(np.uint8), Box(left + x, top + y, right - x, bottom - y)


ALL_AT_ONCE = Scene("All of these", 1.4, 60, 40)
SCENES = (
    Scene("Moved"),
    Scene("Moved, and grown to 1.4 times", growth=1.4),
    Scene("Moved, and shrunk to 0.7 times", growth=0.7),
    Scene("Moved, and turned by 60°", degrees=60),
    Scene("Moved behind a pillar 40 pixels wide", pillar=40),
    ALL_AT_ONCE,
    Scene("All of these, over the cat, whose colours are like its own", 1.4, 60, 40, "chelsea"),
)


def overlap(one: Sequence[float], other: Sequence[float]) -> float:
    """The area that two boxes share, over the area that they cover."""
    shared = math.prod(
        max(min(one[at] + one[at + 2], other[at] + other[at + 2]) - max(one[at], other[at]), 0)
        for at in (0, 1)
    )
    return shared / (one[2] * one[3] + other[2] * other[3] - shared)


def psnr(image: NDArray[np.floating] | Pixels, clean: Pixels) -> float:
    return 10 * math.log10(255**2 / np.mean((image - clean.astype(float)) ** 2))
