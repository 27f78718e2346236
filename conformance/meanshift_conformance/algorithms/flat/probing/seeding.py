"""Probes of where the climbs start."""

from .subject import FlatReading, FlatSubject, column


def seeds(subject: FlatSubject) -> None:
    """In eight columns a cell is wider than a window, so each kind of seed misses other piles."""
    piles = [(0, 0), (8, 0.875), (16, 0.4375), (24, 0), (24, 0.875)]
    rows = [[start + inside] + [inside] * 7 for start, inside in piles] * 2
    given = {"X": rows, "bandwidth": 1}
    subject.rule_out(["seeds", "bin_seed"], [given, given | {"bin_seeding": True}])


def lone_row(subject: FlatSubject) -> None:
    """The last row lies far from a pile, then just past any float32 near h, then just past h."""
    gaps = 8, 1 + 2**-21, 1 + 2**-30
    far, *near = ({"X": column(0, 0, gap), "bandwidth": 1} | subject.from_rows for gap in gaps)
    subject.rule_out(["lone_row"], [far], _same_noise)
    if subject.choices.lone_row == "noise" and not subject.is_float32:
        subject.rule_out(["lone_reach"], near, _same_noise)


def _same_noise(got: FlatReading, expected: FlatReading, numbers: list[int]) -> bool:
    return bool(((got.labels < 0) == (expected.labels < 0)).all())
