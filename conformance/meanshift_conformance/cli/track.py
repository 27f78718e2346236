"""meanshift-spec track"""

import math
import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import CannotJudgeError, refusals_as_errors
from .options import FILE

if TYPE_CHECKING:
    from ..tools.media.following import Seen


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
@click.option("--camshift", is_flag=True, help="Use CamShift, whose box turns and changes shape.")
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
    camshift: bool,
    bins: int,
    fixed_size: bool,
    min_similarity: float,
) -> None:
    """Follow a target through a video, by its colours.

    FRAMES is a video, an animated image, or a folder of numbered images.
    """
    from ..files import write_text
    from ..reports import console
    from ..tools.file_kinds import FILM, TRACK
    from ..tools.media import animation, clips, following
    from ..tools.outputs import check_outputs

    if camshift and fixed_size:
        raise click.UsageError("--camshift fits the box's size, so it cannot go with --fixed-size")
    with clips.open_clip(frames) as clip, refusals_as_errors():
        name = frames.resolve().name if frames.is_dir() else frames.stem
        out = out or _unnamed(Path(f"{name}-tracked.{'mp4' if clip.is_video else 'gif'}"), "--out")
        beside = out.with_name(f"{out.stem.removesuffix('-tracked')}-tracked.csv")
        csv = csv or _unnamed(beside, "--csv")
        check_outputs(clip.files, {"--out": (out, FILM), "--csv": (csv, TRACK)})
        if strays := [path.name for path in clip.strays if path.resolve() != out.resolve()]:
            more = f" and {len(strays) - 3} more" if len(strays) > 3 else ""
            console.warn(f"left out, as not named like the frames: {', '.join(strays[:3])}{more}")
        if clip.count < 2 or (opening := next(clip.frames, None)) is None:
            raise CannotJudgeError(f"tracking needs two frames or more, and {frames} has fewer")
        first = opening[1]
        follower = (
            following.CamShiftFollower(first, box, bins, min_similarity)
            if camshift
            else following.KernelFollower(first, box, bins, min_similarity, fixed_size)
        )
        with (
            console.progress("Tracking", clip.count) as show,
            animation.writing(out, clip.rate) as film,
        ):
            sightings = [follower.start]
            film.add(first, follower.start)
            for name, pixels in clip.frames:
                if pixels.shape != first.shape:
                    here, there = (
                        f"{each.shape[1]} by {each.shape[0]}" for each in (pixels, first)
                    )
                    raise CannotJudgeError(f"{name} is {here} pixels, but the first is {there}")
                sightings.append(follower.follow(pixels))
                film.add(pixels, sightings[-1])
                show(len(sightings))
            write_text(csv, _table(sightings))
    count, lost = len(sightings), sum(seen.lost for seen in sightings)
    console.say(f"Tracked {count} frames; the target was lost in {lost}. Wrote {csv} and {out}.")


def _unnamed(path: Path, option: str) -> Path:
    if os.path.lexists(path):
        raise CannotJudgeError(f"{path} exists; give {option}, with that name to replace it")
    return path


def _table(sightings: list["Seen"]) -> str:
    turned = getattr(sightings[0].turned, "_fields", ())
    rows = [["frame", "x", "y", "width", "height", "similarity", "lost", *turned]]
    for number, seen in enumerate(sightings, 1):
        box, more = ([f"{each:.2f}" for each in part] for part in (seen.box, seen.turned or ()))
        rows.append([str(number), *box, f"{seen.similarity:.4f}", f"{seen.lost:d}", *more])
    return "".join(",".join(row) + "\n" for row in rows)
