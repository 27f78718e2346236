"""Real data, and the inputs recorded from other libraries."""

import json
from collections.abc import Iterator
from importlib.resources import files

from meanshift_conformance.formats.cases import Case, Json

from ...samples import faithful, merchants
from .shorthand import ACCORD, STANDARD, density, fit, hierarchy, select


def cases() -> Iterator[Case]:
    yield from _real()
    yield from _recorded()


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
