"""Cases that ask twice and expect the same bytes. They need not be decided."""

from collections.abc import Iterator

from meanshift_conformance.formats.cases import Again, Case, Json

from ...samples import Stream
from .pictures import channel, hill, noise, patches
from .shorthand import unanswered

OCCASIONS = {
    "repeat": (Again(), "Something from an earlier call is kept, or a choice is random."),
    "new-process": (Again("new"), "The answer depends on the process, as through hashing."),
    "threads": (Again("threads"), "The answer depends on the number of threads."),
}


def _inputs() -> dict[str, Json]:
    stream = Stream(1)
    decimals = [[value / 1000 for value in row] for row in hill(12, 9, 7, 5, (5, 4, 9))]
    window = {"probability": decimals, "window": [1, 1, 7, 5], "dtype": "float32"}
    joint = {
        "image": patches(stream, 7, 8, 3, 3, 12),
        "spatial_bandwidth": 2,
        "range_bandwidth": 16,
    }
    return {
        "back_project": {
            "image": noise(stream, 6, 8, 2, 0, 255),
            "histogram": channel(noise(stream, 3, 4, 1, 0, 255)),
            "ranges": [[0, 256]] * 2,
        },
        "track_window": window,
        "camshift": window,
        "track_target": {
            "frames": [noise(stream, 8, 7, 1, 0, 63) for _ in range(3)],
            "box": [1, 1, 6, 5],
        },
        "filter_image": joint,
        "segment_image": joint | {"min_size": 3},
    }


def cases() -> Iterator[Case]:
    for operation, given in _inputs().items():
        clause = "IM-DETERMINISM" if operation.endswith("image") else "TR-DETERMINISM"
        for name, (again, exposes) in OCCASIONS.items():
            id = f"determinism/{operation.replace('_', '-')}-{name}"
            yield unanswered(operation, id, clause, exposes, given, again)
