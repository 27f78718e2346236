"""Measure filtering and tracking on photographs, and draw the pictures of the guide to images."""

import csv
import io
import tempfile
from contextlib import redirect_stdout
from pathlib import Path
from statistics import mean

import click
import numpy as np
from harness import table
from PIL import Image
from run import with_tables
from scenes import ALL_AT_ONCE, SCENES, Pixels, overlap, photograph, psnr
from skimage.filters import gaussian

from meanshift_conformance.cli import main as command
from meanshift_conformance.tools.media.animation import annotated
from meanshift_reference.vision import filter_image, track_target

DOCS = Path(__file__).resolve().parents[2] / "docs"
NOISE = 20
TO_THE_MODE = 2, 3.5 * NOISE
ONE_MOVE = 3, 3.75 * NOISE, 1
BLURS = np.arange(0.3, 2.01, 0.05)


@click.command(help=__doc__)
@click.option("--write", is_flag=True, help="Replace the tables and pictures in the docs.")
def main(write: bool) -> None:
    (noise_table, noise_picture), overlap_table = denoising(), tracking()
    click.echo(f"{noise_table}\n\n{overlap_table}")
    if write:
        guide = DOCS / "guides/images.md"
        page = with_tables(guide.read_text("utf-8"), "denoising", noise_table)
        guide.write_text(with_tables(page, "tracking", overlap_table), "utf-8")
        with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
            drawn = noise_picture, segmented(Path(folder)), tracked(Path(folder))
        for name, picture in zip(("denoised", "segmented", "tracked"), drawn, strict=True):
            picture.save(DOCS / f"assets/{name}.jpg", quality=85, subsampling=0)


def denoising() -> tuple[str, Image.Image]:
    rows, details = [], []
    for name in "astronaut", "coffee", "chelsea", "camera":
        clean = photograph(name)
        noisy = (
            (clean + np.random.default_rng(0).normal(0, NOISE, clean.shape)).clip(0, 255).round()
        )
        axis = 2 if clean.ndim == 3 else None
        blurs = (gaussian(noisy, sigma, channel_axis=axis, preserve_range=True) for sigma in BLURS)
        blurred = max(blurs, key=lambda image: psnr(image, clean))
        climbed, filtered = filter_image(noisy, *TO_THE_MODE), filter_image(noisy, *ONE_MOVE)
        images = noisy, blurred, climbed, filtered
        rows.append([name, *(f"{psnr(image, clean):.1f}" for image in images)])
        if name == "astronaut":
            details = [image[30:330, 110:410].round() for image in (noisy, blurred, filtered)]
    header = ["Photograph", "Noisy", "Best Gaussian blur", "To the mode", "One move"]
    return table(header, rows), sheet([[detail.astype(np.uint8) for detail in details]])


def tracking() -> str:
    rows = []
    for scene in SCENES:
        frames, truths = zip(*scene.frames(), strict=True)
        seen, fixed = (track_target(frames, truths[0], adapt_scale=on) for on in (True, False))
        ours, plain = (
            [overlap(each.box, truth) for each, truth in zip(run, truths[1:], strict=True)]
            for run in (seen, fixed)
        )
        figures = (f"{figure:.2f}" for figure in (mean(ours), min(ours), mean(plain)))
        rows.append([scene.name, *figures, str(sum(each.lost for each in seen))])
    return table(["Target", "Mean overlap", "Least", "Mean at a fixed size", "Frames lost"], rows)


def segmented(folder: Path) -> Image.Image:
    """What the command writes with default options."""
    rows, given, out = [], str(folder / "given.png"), str(folder / "out.png")
    for name in "astronaut", "coffee", "camera":
        Image.fromarray(photograph(name)).save(given)
        row = [Image.open(given).convert("RGB")]
        for options in ["--smooth"], []:
            command(["segment", given, "--out", out, *options], standalone_mode=False)
            row.append(Image.open(out).convert("RGB"))
        size = 400, round(400 * row[0].height / row[0].width)
        rows.append([np.asarray(image.resize(size)) for image in row])
    return sheet(rows)


def tracked(folder: Path) -> Image.Image:
    """The command's boxes with default options, drawn as it draws them."""
    frames, truths = zip(*ALL_AT_ONCE.frames(), strict=True)
    (folder / "frames").mkdir()
    for number, frame in enumerate(frames):
        Image.fromarray(frame).save(folder / f"frames/{number}.bmp")
    options = ["--box", ",".join(map(str, truths[0])), "--out", str(folder / "a-tracked.gif")]
    command(["track", str(folder / "frames"), *options], standalone_mode=False)
    _, *boxes = csv.reader((folder / "a-tracked.csv").read_text().splitlines())
    shown = [
        np.asarray(
            annotated(frames[at], list(map(float, boxes[at][1:5])), boxes[at][6] == "1", 400)
        )
        for at in (0, 20, 36, 44, 60, 79)
    ]
    return sheet([shown[:3], shown[3:]])


def sheet(rows: list[list[Pixels]]) -> Image.Image:
    margin = (2, 2), (2, 2), (0, 0)
    framed = [
        np.hstack([np.pad(cell, margin, constant_values=255) for cell in row]) for row in rows
    ]
    return Image.fromarray(np.vstack(framed))


if __name__ == "__main__":
    main()
