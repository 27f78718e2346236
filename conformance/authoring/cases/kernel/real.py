"""Real data, the inputs recorded from other libraries, and larger inputs."""

import json
from collections.abc import Iterator
from importlib.resources import files

from meanshift_conformance.formats.cases import Case, Json

from ...samples import Stream, faithful, merchants
from .data import blobs
from .shorthand import ACCORD, STANDARD, density, fit, hierarchy, select


def cases() -> Iterator[Case]:
    yield from _real()
    yield from _recorded()
    yield from _larger()


def _real() -> Iterator[Case]:
    exposes = "Real data shows a fault that small tables hide."
    shops, eruptions = merchants(), faithful()
    yield fit("real/merchants", "KS-SUMMIT KS-BASIN", exposes, shops, [0.7, 0.7])
    yield fit(
        "real/merchants-uniform",
        "KS-SNAP KS-STANDARDIZE",
        exposes,
        shops,
        0.35,
        kernel="uniform",
        standardize=True,
        profiles=ACCORD,
    )
    yield fit(
        "real/faithful-flat", "KS-MERGE KS-BANDWIDTH", exposes, eruptions, kernel="epanechnikov"
    )
    yield fit(
        "real/faithful-waiting",
        "KS-SUMMIT KS-BASIN",
        exposes,
        [row[1:] for row in eruptions],
        4.73,
        predict=[[64], [68], [200]],
    )
    yield density(
        "real/faithful-density",
        "KS-DENSITY KS-GRADIENT",
        exposes,
        eruptions,
        [0.3, 5],
        [[2, 55], [3.2, 68], [4.4, 80]],
    )
    yield select("real/faithful-plug-in", "BR-PLUG-IN", exposes, eruptions, rule="plug-in")
    yield select(
        "real/faithful-cross-validation",
        "BR-CROSS-VALIDATION",
        exposes,
        [row[1:] for row in eruptions],
        rule="cross-validation",
    )
    yield hierarchy(
        "real/faithful-hierarchy",
        "KS-HIERARCHY",
        exposes,
        eruptions[:30],
        [0.25, 0.5, 1.5],
        standardize=True,
    )


def _inputs(name: str) -> Iterator[tuple[int, Json]]:
    text = (files("meanshift_fixtures") / "data" / name).read_text(encoding="utf-8")
    return enumerate(json.loads(text)["cases"], 1)


def _recorded() -> Iterator[Case]:
    """Only the inputs are taken. Tests hold the answers to the recorded ones."""
    for number, run in _inputs("accord-recorded.json"):
        cap = {"max_neighbors": run["max_neighbors"]} if run["max_neighbors"] else {}
        yield fit(
            f"recorded/accord-{number:02}",
            "KS-SNAP KS-GRID KS-BASIN",
            "The modes or the partition are not those of Accord.NET.",
            run["X"],
            run["bandwidth"],
            kernel=run["kernel"],
            profiles=ACCORD,
            **cap,
        )
    for number, run in _inputs("meanshiftr-recorded.json"):
        yield fit(
            f"recorded/meanshiftr-{number}",
            "KS-SUMMIT KS-BANDWIDTH KS-BASIN",
            "The modes or the partition are not those of meanShiftR.",
            run["X"],
            run["bandwidth"],
            profiles=STANDARD,
        )


def _larger() -> Iterator[Case]:
    stream = Stream(41)
    rows = stream.blobs([[0], [17], [41]], (300, 150, 70), 2)
    yield fit(
        "size/520-rows",
        "KS-MOVE KS-BASIN",
        "Rows past a block are lost, or many are sampled.",
        rows,
        3.71,
        tol=0.1,
    )
    rows = stream.blobs([[0], [25]], (700, 400), 1)
    yield density(
        "size/1100-rows",
        "KS-DENSITY KS-MOVE",
        "Rows past a block are lost, or many are sampled.",
        rows,
        4.7,
        [[3], [14.5], [27]],
    )
    yield density(
        "size/adaptive-600-rows",
        "KS-ADAPTIVE",
        "The pilot comes from some of the rows.",
        rows[:600],
        4.7,
        [[3], [14.5], [27]],
        adaptive=True,
    )
    yield density(
        "size/cap-of-300",
        "KS-CAP",
        "A large cap is clamped.",
        rows[:330],
        9.7,
        [[3.3], [14.2]],
        max_neighbors=300,
    )
    yield fit(
        "size/260-modes",
        "KS-RANK KS-BASIN",
        "Labels are held in 8 bits.",
        [[3 * i] for i in range(260)],
        1,
        kernel="uniform",
    )
    for d in (12, 40):
        centers = stream.scatter(2, d, 3)
        yield fit(
            f"size/{d}-columns",
            "KS-MOVE",
            "Columns past the first few are ignored.",
            blobs(d, centers, (4, 3), 0.3),
            2.3,
            profiles=STANDARD,
        )
