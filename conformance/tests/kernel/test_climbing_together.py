"""Climbs that are made side by side agree with those that are made one at a time."""

import numpy as np
import pytest

from meanshift_conformance.algorithms.kernel import verifying
from meanshift_conformance.algorithms.kernel.exact import solve, sums, together
from meanshift_conformance.algorithms.kernel.exact.density import Density
from meanshift_conformance.algorithms.kernel.exact.numbers import Numbers, widened
from meanshift_conformance.algorithms.kernel.messages import KernelFitInput
from meanshift_conformance.formats.verdicts import verdict_of
from meanshift_conformance.tools.verifying.submission import Submission
from meanshift_reference import KernelMeanShift
from meanshift_reference.choices.kernel import KernelChoices

SETTINGS = [
    ({}, {}),
    ({}, {"sigmas": 2.5}),
    ({"cutoff": 2.0}, {}),
    ({"kernel": "uniform"}, {"flat_support": 1.5}),
    ({"kernel": "biweight"}, {}),
]


def blobs(count, columns):
    """With repeated rows, and one far row."""
    random = np.random.default_rng(columns)
    rows = random.normal(size=(count, columns)) + 3.5 * random.integers(2, size=(count, 1))
    return np.vstack([rows, rows[:5], np.full(columns, 50.0)])


@pytest.mark.parametrize("columns", [1, 2, 3])
@pytest.mark.parametrize(("options", "choices"), SETTINGS)
def test_both_sums_give_the_move_of_the_rule(columns, options, choices):
    rows, given = widened(blobs(150, columns)), KernelFitInput(X=[], **options)
    numbers = Numbers(judging=True)
    density = Density(rows, widened([1.3] * columns), given, KernelChoices(**choices), numbers)
    ys = density.z + 0.1
    right = np.array([density.move(density.seed(y)).to.y - y for y in ys])
    ways = [sums.RowSums(density)]
    if density.smooth:
        axes = [sums.grid_lines(column / density.sigma) for column in density.rows.T]
        ways.append(sums.GridSums(density, axes))
    for way in ways:
        assert np.abs(way.shifts(ys) - right).max() < 1e-12


@pytest.mark.parametrize(("options", "choices"), SETTINGS)
def test_the_clusters_are_the_same(monkeypatch, options, choices):
    given = KernelFitInput(X=blobs(40, 2).tolist(), bandwidth=1.3, **options)
    singly = solve.fit(given, KernelChoices(**choices), Numbers(judging=True))
    monkeypatch.setattr(together, "MOST_SINGLY", 45)
    both = solve.fit(given, KernelChoices(**choices), Numbers(judging=True, needs_end_points=False))
    assert "end_points" not in both.output
    assert both.output["labels"] == singly.output["labels"]
    assert np.allclose(both.output["centers"], singly.output["centers"], rtol=0, atol=1e-6)


def test_a_row_on_a_saddle_leaves_it_by_the_rule():
    rows = [[0.0]] + [[-2.0], [2.0]] * 300  # as in the example of KS-SADDLE
    numbers = Numbers(judging=True, needs_end_points=False)
    found = solve.fit(KernelFitInput(X=rows, bandwidth=1.0), KernelChoices(), numbers).output
    assert len(found["centers"]) == 2
    assert found["centers"][found["labels"][0]][0] > 0


def judged(rows, centers, labels, profile="standard", **options):
    return verifying.judge(Submission(rows, centers, labels, 0 * centers, options, profile))


def test_large_data_gets_a_verdict_either_way():
    distinct = blobs(200, 2)
    rows, model = np.tile(distinct, (25, 1)), KernelMeanShift(bandwidth=1.0).fit(distinct)
    # Repeating every row changes no summit.
    centers, labels = model.cluster_centers_, np.tile(model.labels_, 25)
    assert len(rows) > together.MOST_SINGLY
    assert verdict_of(judged(rows, centers, labels, bandwidth=1.0)) == "pass"
    assert verdict_of(judged(rows, centers + 1e-4, labels, bandwidth=1.0)) == "fail"
    labels[5100] = (labels[5100] + 1) % len(centers)
    assert verdict_of(judged(rows, centers, labels, bandwidth=1.0)) == "fail"
    assert judged(rows, centers, labels, "accord", bandwidth=1.0)[0].summary == together.TOO_MANY


@pytest.mark.parametrize("options", [{"kernel": "uniform"}, {"cutoff": 1.0}])
def test_a_row_on_an_edge_hides_no_plain_fault(options):
    options = options | {"bandwidth": 3.0}
    rows = np.vstack([blobs(20, 2), blobs(10, 2) + 20]).round()
    model = KernelMeanShift(**options).fit(rows)
    centers, labels = model.cluster_centers_, model.labels_

    def found(*answer):
        comparisons = judged(rows, *answer, **options)
        return next((c.clause for c in comparisons if c.is_broken), verdict_of(comparisons))

    assert found(centers + 0.3, labels) == "KS-SUMMIT"
    assert found(centers, 0 * labels) == "KS-BASIN"
    assert found(centers[:1], 0 * labels) == "KS-BASIN"
    # The rows at exactly the radius may be left out, or taken in.
    for scale in 1 - 2e-16, 1, 1 + 2e-16:
        model.set_params(bandwidth=3 * scale).fit(rows)
        assert found(model.cluster_centers_, model.labels_) in ("pass", "inconclusive")


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_row_on_the_edge_of_a_biweight_may_go_either_way():
    """Taken in, it makes the first row a saddle. Left out, no probe along an axis rises."""
    rows = np.array([[0.0, 0, 0], [2, 1, 2], [3, 1, 2], [3, 2, 2]])
    middle = KernelMeanShift("biweight", 3.0).fit(rows[1:]).cluster_centers_
    answer = np.vstack([middle, rows[:1]]), np.array([1, 0, 0, 0])
    assert verdict_of(judged(rows, *answer, kernel="biweight", bandwidth=3.0)) != "fail"
