"""Probes of where the climbs start."""

from .inquiry import Inquiry, column


def seeds(inquiry: Inquiry) -> None:
    """In eight columns a cell is wider than a window, so each kind of seed misses other piles."""
    piles = [(0, 0), (8, 0.875), (16, 0.4375), (24, 0), (24, 0.875)]
    rows = [[start + inside] + [inside] * 7 for start, inside in piles] * 2
    given = {"X": rows, "bandwidth": 1}
    inquiry.rule_out(["seeds", "bin_seed"], [given, given | {"bin_seeding": True}])


def lone_row(inquiry: Inquiry) -> None:
    inquiry.rule_out(
        ["lone_row"],
        [{"X": column(0, 0, 8), "bandwidth": 1}],
        lambda got, expected, _: (got.labels[2] < 0) == (expected.labels[2] < 0),
    )
