"""meanshift-spec track"""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import CannotJudgeError, refusals_as_errors
from .options import FILE

if TYPE_CHECKING:
    from meanshift_reference.vision.target import Sighting

    from ..tools.media.clips import Frames


def _four_numbers(ctx: click.Context, param: click.Parameter, text: str) -> list[float]:
    try:
        numbers = [float(part) for part in text.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) != 4 or not all(map(math.isfinite, numbers)) or min(numbers[2:]) <= 0:
        raise click.BadParameter("give left, top, width and height, such as 40,25,64,80")
    return numbers


@click.command()
@click.argument("frames", type=click.Path(path_type=Path))
@click.option(
    "--box",
    required=True,
    metavar="X,Y,W,H",
    callback=_four_numbers,
    help="The target in the first frame: left, top, width and height, in pixels.",
)
@click.option("--out", type=FILE, help="The GIF or MP4 to write (NAME-tracked.gif, or .mp4).")
@click.option("--csv", type=FILE, help="The boxes to write (NAME-tracked.csv, beside it).")
@click.option("--bins", type=int, default=16, help="Colour bins in each channel (16).")
@click.option("--fixed-size", is_flag=True, help="Do not let the box grow or shrink.")
@click.option(
    "--min-similarity", type=float, default=0.6, help="Below this the target is lost (0.6)."
)
def track(
    frames: Path,
    box: list[float],
    out: Path | None,
    csv: Path | None,
    fixed_size: bool,
    **rules: Any,
) -> None:
    """Follow a target through a video, by its colours.

    FRAMES is a video, an animated image, or a folder of numbered images.
    """
    from ..files import write_text
    from ..reports import console
    from ..tools.media import animation, clips, pictures

    with clips.open_clip(frames) as clip:
        name = frames.resolve().name if frames.is_dir() else frames.stem
        out = out or Path(f"{name}-tracked.{'mp4' if clip.is_video else 'gif'}")
        csv = csv or out.with_name(f"{out.stem.removesuffix('-tracked')}-tracked.csv")
        if csv.resolve() == out.resolve():
            raise click.UsageError("--out and --csv name the same file")
        for path in out, csv:
            pictures.check_not_an_input(path, clip.files)
        if strays := [path.name for path in clip.strays if path.resolve() != out.resolve()]:
            more = f" and {len(strays) - 3} more" * (len(strays) > 3)
            console.warn(f"left out, as not named like the frames: {', '.join(strays[:3])}{more}")
        lines, lost = ["frame,x,y,width,height,similarity,lost\n"], 0
        with (
            console.progress("Tracking", clip.count) as show,
            animation.writing(out, clip.rate) as film,
        ):
            for pixels, seen in _follow(clip.frames, box, adapt_scale=not fixed_size, **rules):
                film.add(pixels, seen.box, seen.lost)
                place = ",".join(f"{number:.2f}" for number in seen.box)
                show(len(lines))
                lines.append(f"{len(lines)},{place},{seen.similarity:.4f},{seen.lost:d}\n")
                lost += seen.lost
            count = len(lines) - 1
            if count < 2:
                raise CannotJudgeError(
                    f"tracking needs two frames or more, and {frames} has {count}"
                )
            write_text(csv, "".join(lines))
    if clip.count and count < clip.count:
        console.warn(f"{frames} declares {clip.count} frames but has {count}; it may be cut short")
    console.say(f"Tracked {count} frames; the target was lost in {lost}. Wrote {csv} and {out}.")


def _follow(frames: "Frames", box: list[float], **rules: Any) -> Iterator[tuple[Any, "Sighting"]]:
    """Each frame with its sighting. The first is the box as given."""
    from meanshift_reference.vision import TargetTracker
    from meanshift_reference.vision.target import Sighting

    tracker = None
    for name, pixels in frames:
        if tracker is None:
            with refusals_as_errors():
                tracker = TargetTracker(pixels, box, **rules)
            yield pixels, Sighting(tracker.ellipse.box, 1, False, 0)
        elif pixels.shape != tracker.shape:
            here, first = (f"{shape[1]} by {shape[0]}" for shape in (pixels.shape, tracker.shape))
            raise CannotJudgeError(f"{name} is {here} pixels, but the first frame is {first}")
        else:
            yield pixels, tracker.update(pixels)
