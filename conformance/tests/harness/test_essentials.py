"""The judge of the essentials, and the premises of its cases.

`python -m conformance.authoring.trial` holds them to whole libraries.
"""

import itertools
from pathlib import Path

import numpy as np
import pytest
from msgspec import structs

from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.errors import CannotJudgeError
from meanshift_conformance.formats.cases import Design, Laws
from meanshift_conformance.formats.json_text import readable
from meanshift_conformance.formats.protocol import Answer
from meanshift_conformance.judging import essentials
from meanshift_conformance.judging.essentials import kmeans
from meanshift_conformance.judging.essentials.fits import Clustering, extent
from meanshift_conformance.properties import generated_case
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import (
    Selection,
    algorithm_of,
    bundled_cases,
    example_of,
    read_case,
)

CASES = {case.id: case for case in Selection(essentials=True).apply(bundled_cases())}
WRONG = Path(__file__).parents[1] / "libraries/wrong"


def judged(case, answer):
    """`answer` gives the centres and labels for a request."""
    outputs = map(answer, essentials.requests(case))
    answers = [Answer({"centers": centers, "labels": labels}) for centers, labels in outputs]
    [found] = essentials.judge(case, answers, "float64")
    return found


def clauses_broken(library, cases):
    runner = Runner.of(PythonBackend(library))
    runner.sizes.fixed = 300
    return {found.clause for case in cases for found in runner.run(case).result.broken}


@pytest.mark.parametrize(
    ("centers", "labels", "clause"),
    [
        ([[12.13], [0.12]], [1, 1, 0, 0], None),
        ([[0.125], [12.125]], [1, 1, 2, 2], "ES-SHAPE"),
        ([[0.125], ["NaN"]], [0, 0, 1, 1], "ES-SHAPE"),
        ([[0.125], [12.125]], [0, 0, 1], "ES-SHAPE"),
        ([[0.125, 0], [12.125]], [0, 0, 1, 1], "ES-SHAPE"),
        ("x", [0, 0, 1, 1], "ES-SHAPE"),
        ([], [-1] * 4, "ES-GROUPS"),
        ([[6.125]], [0] * 4, "ES-GROUPS"),
        ([[0.125], [12.125], [12.125]], [0, 0, 1, 1], "ES-GROUPS"),
        ([[0.125], [12.125]], [1, 1, 0, 0], "ES-MODE"),
        ([[0.125], [12.16]], [0, 0, 1, 1], "ES-MODE"),
    ],
)
def test_the_most_basic_broken_law_is_blamed(centers, labels, clause):
    assert judged(example_of("ES-GROUPS"), lambda _: (centers, labels)).clause == clause


def test_a_twist_is_blamed_only_if_the_plain_input_is_right():
    def merging_within(radius):
        def answer(given):
            [low], *_, [high] = given["X"]
            return ([[low]], [0] * 4) if high - low < radius else ([[low], [high]], [0, 0, 1, 1])

        return judged(example_of("ES-UNIT"), answer).clause

    assert [merging_within(radius) for radius in (0, 0.1, 100)] == [None, "ES-UNIT", "ES-GROUPS"]


def test_the_origin_is_not_blamed_for_an_empty_cluster_that_is_put_there():
    given = {"X": [[16], [16]], "n_clusters": 2}
    case = generated_case("kmeans", given, "standard", "core", Laws(origin=16))
    assert judged(case, lambda asked: ([asked["X"][0], [0]], [0, 0])).clause == "ES-MEAN"
    assert judged(case, lambda _: ([[0], [0]], [0, 1])).clause == "ES-ORIGIN"


@pytest.mark.parametrize(
    ("name", "clause"),
    [
        ("flat_duplicates_dropped", "ES-REPEATS"),
        ("flat_last_row_left_out", "ES-MODE"),
        ("flat_centres_kept_across_fits", "ES-REFIT"),
        ("gaussian_unsquared_bandwidth", "ES-UNIT"),
    ],
)
def test_one_bug_breaks_one_law(name, clause):
    assert clauses_broken(load(str(WRONG / f"{name}.py"), None), CASES.values()) == {clause}


@pytest.mark.parametrize(
    ("name", "clause"),
    [("moved", "ES-SEEDING"), ("doubled", "ES-SEEDING"), ("moved", None), ("doubled", None)],
)
def test_a_row_that_is_never_drawn_is_found_and_uniform_seeding_is_not_accused(name, clause):
    draw = np.random.default_rng(0)

    def answer(given):
        rows = np.array(given["X"])[:, 0]
        chances = np.square(rows - draw.choice(rows)) if clause else np.ones(len(rows))
        if clause:
            chances[-1 if name == "moved" else chances.argmax()] = 0
        is_drawn = draw.choice(rows, p=chances / chances.sum()) == rows.max()
        labels = (rows > (100 if is_drawn else 5)) ^ (draw.random() < 0.5)
        return [[float(rows[labels == n].mean())] for n in (0, 1)], labels.astype(int).tolist()

    assert judged(CASES[f"essentials/kmeans/seeding/{name}"], answer).clause == clause


def test_an_input_that_is_taken_to_settle_does_so_in_eight_passes_from_any_rows():
    draw, tried = np.random.default_rng(0), 0
    for case in CASES.values():
        rows, k = np.array(case.input["X"], float), case.input.get("n_clusters", 1)
        if k == 1 or rows.size > 130 or case.input.keys() & {"init", "tol"}:
            continue
        if not kmeans.settles(Clustering(case.input, {}, rows, *[None] * 3), case.laws, Design()):
            continue
        starts = list(itertools.islice(itertools.combinations(range(len(rows)), k), 501))
        starts = starts if len(starts) <= 500 else draw.integers(len(rows), size=(500, k))
        centers, tried = rows[np.array(starts)], tried + 1
        for _ in range(9):
            labels = np.square(rows[:, None] - centers[:, None]).sum(axis=3).argmin(axis=2)
            owns = labels[:, None] == np.arange(k)[:, None]
            counts, before = owns.sum(axis=2, keepdims=True), centers
            centers = np.where(counts, owns @ rows / counts.clip(1), centers)
        moved = np.linalg.norm(centers - before, axis=2).max()
        assert moved <= kmeans.CLOSE * extent(rows) / 2, case.id
    assert tried > 50


@pytest.mark.parametrize("algorithm", ["flat", "kernel", "kmeans"])
def test_a_hundred_need_no_option_and_hold_in_float32(algorithm):
    bare = [
        case
        for case in CASES.values()
        if algorithm_of(case) == algorithm
        and set(case.input) in ({"X", "bandwidth"}, {"X", "n_clusters"})
        and all(map(essentials.fits_float32, essentials.requests(case)))
    ]
    assert len(bare) >= 100


@pytest.mark.parametrize(
    ("clause", "given", "why"),
    [
        ("ES-GROUPS", {"X": [[0], [1, 2]], "bandwidth": 1}, "finite tables"),
        ("ES-GROUPS", {"X": [["NaN"]], "bandwidth": 1}, "finite tables"),
        ("ES-HILL", {"X": [[0]]}, "positive bandwidth"),
        ("ES-MEAN", {"X": [[0]]}, "n_clusters"),
    ],
)
def test_a_fixture_that_the_laws_cannot_judge_is_refused(clause, given, why, tmp_path):
    (tmp_path / "own.json").write_text(readable(structs.replace(example_of(clause), input=given)))
    with pytest.raises(CannotJudgeError, match=why):
        read_case(tmp_path / "own.json")
