"""meanshift-spec segment"""

from pathlib import Path

import click

from .options import FILE, POSITIVE

PIXELS_A_REGION = 6000  # by default, the least region is this share of the picture
LEAST_SIZE = 20
RANGE = 7


@click.command()
@click.argument("image", type=FILE)
@click.option("--out", type=FILE, required=True, help="A PNG, JPEG, TIFF, WebP or BMP to write.")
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
    out: Path,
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
    from ..tools.media import pictures

    if smooth and min_size:
        raise click.UsageError("--smooth makes no regions, so it cannot go with --min-size")
    pictures.format_for(out)
    pictures.check_not_an_input(out, [image])
    picture = pictures.read_picture(image)
    rows, columns = picture.pixels.shape[:2]
    usual_range = RANGE if smooth else _range_for_regions(rows * columns)
    bandwidths = spatial_bandwidth, range_bandwidth or usual_range
    try:
        with (
            refusals_as_errors(),
            console.progress("Smoothing" if smooth else "Segmenting", 1) as show,
        ):
            if smooth:
                shades, result = smooth_image(picture.shades(), *bandwidths, show), "smoothed"
            else:
                min_size = min_size or max(rows * columns // PIXELS_A_REGION, LEAST_SIZE)
                regions = segment_image(picture.shades(), *bandwidths, min_size, progress=show)
                shades, result = regions.image, counted(len(regions.colors), "region")
    except MemoryError:
        raise CannotJudgeError(f"there is too little memory for {image}; scale it down") from None
    pictures.write_picture(out, shades, picture)
    console.say(f"Wrote {out}: {columns} by {rows} pixels, {result}.")


def _range_for_regions(pixels: int) -> float:
    """A large picture spreads each edge over more pixels, and regions would leak across it."""
    return float(RANGE * min(max((512**2 / pixels) ** 0.25, 0.5), 1))
