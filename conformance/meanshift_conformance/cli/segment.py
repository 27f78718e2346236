"""meanshift-spec segment"""

import math
from pathlib import Path

import click

from .options import FILE, POSITIVE

PIXELS_A_REGION = 6000  # by default, the least region is this share of the picture
LEAST_SIZE = 20
RANGE = 7
MOST_WORK = 25_000_000 * 16**2  # pixels, times the square of the spatial bandwidth
CLIMBING = 0.8  # of the time for regions; joining them takes the rest


@click.command()
@click.argument("image", type=FILE)
@click.option("--out", type=FILE, help="A PNG, JPEG, TIFF, WebP or BMP to write.")
@click.option("--labels", type=FILE, help="Write each pixel's region number: .npy, .tif or .png.")
@click.option("--smooth", is_flag=True, help="Only smooth the picture, and make no regions.")
@click.option("--spatial-bandwidth", type=POSITIVE, default=8, help="In pixels (8).")
@click.option(
    "--range-bandwidth",
    type=POSITIVE,
    help="In L*u*v*, where black to white is 100 (7; down to 3.5 for regions of a large picture).",
)
@click.option(
    "--min-size",
    type=click.IntRange(1),
    help=f"The fewest pixels in a region (1/{PIXELS_A_REGION} of them, and at least {LEAST_SIZE}).",
)
def segment(
    image: Path,
    out: Path | None,
    labels: Path | None,
    smooth: bool,
    spatial_bandwidth: float,
    range_bandwidth: float | None,
    min_size: int | None,
) -> None:
    """Split a picture into regions, or smooth it and keep its edges.

    Each region is painted in its mean colour.
    """
    from meanshift_reference.vision import segment_image, smooth_image

    from ..errors import CannotJudgeError, refusals_as_errors
    from ..reports import console
    from ..reports.wording import counted
    from ..tools.file_kinds import LABEL_PICTURE, PICTURE
    from ..tools.media import pictures
    from ..tools.outputs import check_outputs

    if smooth and (min_size or labels):
        raise click.UsageError("--smooth makes no regions, so it takes no --min-size or --labels")
    if not (out or labels):
        raise click.UsageError("give --out, or --labels, or both")
    if out:
        pictures.format_for(out)
    if labels and labels.suffix.lower() not in pictures.LABEL_TYPES:
        raise CannotJudgeError(f"cannot write {labels}: end its name with .npy, .tif or .png")
    check_outputs([image], {"--out": (out, PICTURE), "--labels": (labels, LABEL_PICTURE)})
    picture = pictures.read_picture(image)
    rows, columns = picture.pixels.shape[:2]
    if min(spatial_bandwidth, max(rows, columns)) > (
        widest := math.sqrt(MOST_WORK / rows / columns)
    ):
        raise CannotJudgeError(
            f"for {columns} by {rows} pixels, the limit of --spatial-bandwidth is {int(widest)};"
            " halving the picture's sides and the bandwidth is 16 times as quick"
        )
    usual_range = RANGE if smooth else _range_for_regions(rows * columns)
    bandwidths = spatial_bandwidth, range_bandwidth or usual_range
    with refusals_as_errors(), console.progress("Smoothing" if smooth else "Segmenting", 1) as show:
        if smooth:
            shades, result = smooth_image(picture.shades(), *bandwidths, show), "smoothed"
        else:
            min_size = min_size or max(rows * columns // PIXELS_A_REGION, LEAST_SIZE)
            regions = segment_image(
                picture.shades(), *bandwidths, min_size, progress=lambda done: show(CLIMBING * done)
            )
            shades, result = regions.image, counted(len(regions.colors), "region")
    if out:
        pictures.write_picture(out, shades, picture)
    if labels:
        pictures.write_labels(labels, regions.labels)
    written = " and ".join(str(path) for path in (out, labels) if path)
    console.say(f"Wrote {written}: {columns} by {rows} pixels, {result}.")


def _range_for_regions(pixels: int) -> float:
    """A large picture spreads each edge over more pixels, and regions would leak across it."""
    return float(RANGE * min(max((512**2 / pixels) ** 0.25, 0.5), 1))
