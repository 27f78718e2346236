"""The search finds groups that are known, since the tables are made from them."""

import numpy as np
import pytest
from conformance.authoring import grouping, grouping_sets
from sklearn.metrics import adjusted_rand_score

from meanshift_conformance.algorithms.flat.exploring import Flat
from meanshift_conformance.tools.exploring.preparing import Preparation
from meanshift_conformance.tools.exploring.search import _agreement
from meanshift_conformance.tools.exploring.structure import Inspector


@pytest.mark.parametrize("kind", [kind for kind in grouping_sets.KINDS if kind != "Rings"])
def test_each_kind_of_table(kind):
    tables = (grouping_sets.KINDS[kind](np.random.default_rng([9, seed])) for seed in range(3))
    for rows, truth in tables:
        assert grouping.index(truth, grouping.by_search(grouping.prepared(rows))) > 0.85


def test_two_arcs_of_a_ring_are_one_group():
    """Along the line between their means the rows do thin out, but the arcs touch."""
    turns = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    ring, halves = np.column_stack([np.cos(turns), np.sin(turns)]), np.arange(400) // 200
    assert Inspector(ring, Preparation()).shape(halves).groups == 1
    assert Inspector(ring - halves[:, None] * [0, 1], Preparation()).shape(halves).groups == 2


@pytest.mark.parametrize("far_rows", [0, 5])
def test_a_sample_misses_no_far_group_and_makes_up_none(monkeypatch, far_rows):
    monkeypatch.setattr(Flat, "searched_rows", 500)
    rows = np.random.default_rng(0).normal(size=(5000 + far_rows, 2))
    rows[5000:] = rows[5000:] / 2 + [15, 0]
    assert grouping.by_search(rows).tolist() == [0] * 5000 + [1] * far_rows


@pytest.mark.parametrize("rows", [[[3]], [[3, 4]] * 9, [[0], [1]], [[0], [1e100], [3e100]]])
def test_too_few_rows_for_two_groups_are_one_cluster(rows):
    assert not grouping.by_search(np.array(rows, float)).any()


def test_the_agreement_is_the_adjusted_rand_index():
    one, two = np.random.default_rng(0).integers(-1, 4, (2, 200))
    two[:100] = one[:100]
    expected = adjusted_rand_score(one[two >= 0], two[two >= 0])
    assert _agreement(one, two) == pytest.approx(expected)
