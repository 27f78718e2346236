"""Filtering beside OpenCV, and the speed of tracking."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from harness import Options, Race, Timed, in_child, race_table, require, table, timed
from scenes import ALL_AT_ONCE, Pixels, overlap, photograph, psnr

from meanshift_reference.vision import (
    back_project,
    camshift,
    filter_image,
    segment_image,
    track_target,
)

PEERS = ["opencv-python-headless"]

BANDWIDTHS = 8, 20
NARROW_BANDWIDTHS = 3, 20


def run(options: Options) -> Iterator[str]:
    quick = options.quick
    import cv2

    image = photograph("astronaut")[:: 8 if quick else 1, :: 8 if quick else 1].copy()
    work = f"{image.shape[1]} \N{MULTIPLICATION SIGN} {image.shape[0]} in colour"
    races, rows = [], []
    for profile, bandwidths in (
        ("opencv", BANDWIDTHS),
        ("opencv", NARROW_BANDWIDTHS),
        ("standard", BANDWIDTHS),
    ):
        theirs = timed(partial(cv2.pyrMeanShiftFiltering, image, *bandwidths, maxLevel=0), quick)
        ours, megabytes = in_child(partial(filtered, image, bandwidths, profile, quick))
        if profile == "opencv":
            answers = require((ours.result == theirs.result).all(), "equal, pixel for pixel")
        else:
            answers = require(psnr(ours.result, theirs.result) > 30, "other rules; PSNR over 30 dB")
        name = f"Filter {work}, `{profile}` profile"
        label = f"{name}, bandwidths {bandwidths[0]} and {bandwidths[1]}"
        races.append(Race(label, "OpenCV", ours.seconds, theirs.seconds, answers))
        if bandwidths == BANDWIDTHS:
            rows.append([name, f"{megabytes:.0f} MB at the peak"])
    seconds, megabytes = in_child(partial(segmenting_time, image))
    rows.append([f"Segment {work}", f"{seconds:.2g} s, {megabytes:.0f} MB at the peak"])
    for name, rate in tracking_rates(quick):
        rows.append([f"{name}, 640 \N{MULTIPLICATION SIGN} 480", f"{rate:.0f} frames a second"])
    yield race_table(races)
    yield table(["Work", "Measured"], rows)


def filtered(
    image: Pixels, bandwidths: tuple[int, int], profile: str, quick: bool
) -> Timed[Pixels]:
    return timed(partial(filter_image, image, *bandwidths, profile=profile), quick)


def segmenting_time(image: Pixels) -> float:
    return timed(partial(segment_image, image)).seconds


def tracking_rates(quick: bool) -> Iterator[tuple[str, float]]:
    frames, truths = zip(*ALL_AT_ONCE.frames(4 if quick else 80), strict=True)
    kernel = timed(partial(track_target, frames, truths[0]), quick)
    require(overlap(kernel.result[-1].box, truths[-1]) > 0.5, "the box ends on the target")
    x, y, width, height = start = truths[0]
    yield f"Kernel tracker on a box of {width} by {height}", (len(frames) - 1) / kernel.seconds

    ranges = [(0, 256)] * 3
    target = frames[0][y : y + height, x : x + width].reshape(-1, 3)
    inside, _ = np.histogramdd(target, 16, ranges)
    everywhere, _ = np.histogramdd(frames[0].reshape(-1, 3), 16, ranges)

    def follow() -> tuple[int, ...]:
        window = start
        for frame in frames:
            probability = back_project(frame, (inside / (everywhere + 1)) ** 4, ranges, 255)
            window = camshift(probability, window).window
        return tuple(window)

    windows = timed(follow, quick)
    require(overlap(windows.result, truths[-1]) > 0.3, "the window ends on the target")
    yield "Back-projection of the whole frame, and CamShift", len(frames) / windows.seconds
