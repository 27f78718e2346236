"""Sentences that a report must not say, since the answers do not show them."""

import numpy as np
import pytest
from conformance.tests.harness.test_causes import kmeans, runner_of, stopping_early, trials_of
from msgspec import structs

import meanshift_reference as oracle
from meanshift_conformance.algorithms.kmeans.probing import stopping
from meanshift_conformance.algorithms.kmeans.probing.subject import KMeansSubject
from meanshift_conformance.checks.checking import unstarted
from meanshift_conformance.checks.statement import passes_essentials
from meanshift_conformance.diagnosis import choices
from meanshift_conformance.diagnosis.causes import Cause, Evidence, Group, groups_of
from meanshift_conformance.diagnosis.findings import plain_findings
from meanshift_conformance.diagnosis.mistakes import name_mistakes
from meanshift_conformance.diagnosis.naming import IF_EMPTY, finding_of
from meanshift_conformance.diagnosis.rejudging import with_input
from meanshift_conformance.formats.verdicts import Finding
from meanshift_conformance.judging.claiming import check_tested
from meanshift_conformance.reports import terminal, wording
from meanshift_conformance.running.suite import Selection, bundled_cases
from meanshift_reference.choices.profile import STANDARD


def raising(error):
    def spoil(self, X):
        raise error

    return runner_of(KMeans=kmeans(spoil))


def shifting(self, X):
    self.plainly(X)
    self.cluster_centers_ = self.cluster_centers_ + 100 * np.ptp(X)


def trial_of(runner, **given):
    (like,) = trials_of(runner, "kmeans/example/km-update")
    return runner.run(with_input(like.case, given))


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("kmeans/input/one-row-short", "It fails on input that it must refuse"),
        ("kmeans/example/km-update", "It fails on valid input"),
    ],
)
def test_only_valid_input_is_called_valid(case, words):
    (finding,) = plain_findings(trials_of(raising(KeyError("lost")), case))
    assert finding.summary.startswith(words)


def test_a_refusal_after_a_drawn_start_may_be_that_of_an_empty_cluster():
    trials = trials_of(raising(ValueError("no")), "essentials/kmeans/shape/two-piles-k2")
    (finding,) = plain_findings(trials)
    assert IF_EMPTY in finding.summary


def test_a_finding_says_how_many_of_its_cases_show_its_headline():
    def spoil(self, X):
        shifting(self, X)
        self.cluster_centers_[X[0] == 0] = np.nan

    runner = runner_of(KMeans=kmeans(spoil))
    trials = [trial_of(runner, X=[[first], [5], [9]], n_clusters=1) for first in (0, 1, 2)]
    mixed, pure = (
        finding_of(Group(Cause("law", "ES-SHAPE"), own), Evidence(), None).summary
        for own in (trials, trials[1:])
    )
    assert mixed.startswith("A centre is not a finite number. That was seen in 1 of")
    assert "was seen" not in pure


def test_a_finding_from_a_search_has_no_count_of_cases():
    assert wording.finding_line(Finding("bug", "kmeans", None, "No.", [])) == "BUG  No. [k-means]"


def test_the_first_screen_tells_bugs_with_one_headline_apart(capsys):
    texts = "Wrong. It has k = 1.", "Wrong. It has weights.", "Late. It has one row."
    bugs = [Finding("bug", "kmeans", None, text, ["id"]) for text in texts]
    report = unstarted(type("Target", (), {"label": "mylib", "profile": None}), "")
    terminal._show_first_screen(structs.replace(report, findings=bugs))
    lines = [line for line in capsys.readouterr().out.splitlines() if "Bug " in line]
    assert [line.partition(": ")[2] for line in lines] == [*texts[:2], "Late."]


def test_no_mistake_is_named_for_an_answer_that_the_oracle_gives_without_it():
    runner = runner_of(MeanShift=oracle.MeanShift)
    (right,) = trials_of(runner, "predict/nearer-by-1e-12")
    wrong = right.case.expect.output | {"predicted": [0, 0]}
    expect = structs.replace(right.case.expect, output=wrong)
    trial = runner.run(structs.replace(right.case, expect=expect))
    assert trial.result.verdict == "fail"
    assert name_mistakes([trial], runner) == []


@pytest.mark.parametrize(("kind", "passes"), [("bug", False), ("limit", None)])
def test_only_a_bug_denies_the_essentials(kind, passes):
    trials = trials_of(runner_of(KMeans=kmeans(shifting)), "essentials/kmeans/mean/whole-numbers")
    finding = Finding(kind, "kmeans", None, "", [trial.case.id for trial in trials])
    assert passes_essentials(trials, [finding]) is passes


@pytest.mark.parametrize(("share", "tolerance"), [(0, "squared-distance"), (1e-5, None)])
def test_a_stop_test_that_grows_with_the_centre_is_no_absolute_tolerance(share, tolerance):
    def spoil(self, X):
        centers = np.array(self.model.init)
        for _ in range(30):
            self.labels_ = np.square(X[:, None] - centers).sum(axis=2).argmin(axis=1)
            means = np.array([X[self.labels_ == k].mean(axis=0) for k in range(len(centers))])
            if np.allclose(centers, means, rtol=share, atol=1e-8):
                break
            centers = means
        self.cluster_centers_ = centers

    subject = KMeansSubject(choices.Interview(runner_of(KMeans=kmeans(spoil))))
    assert stopping.tolerance(subject).get("tolerance") == tolerance


def test_a_limit_on_passes_is_shown_only_beside_a_run_that_needs_more():
    measured = choices.measure("kmeans", runner_of(KMeans=kmeans(stopping_early)))
    runner = runner_of(KMeans=kmeans(shifting))

    def summary(**given):
        group = Group(Cause("law", "ES-MEAN"), [trial_of(runner, **given)])
        return finding_of(group, Evidence(measurements=measured), None).summary

    rows = [[row] for row in range(200)]
    assert "after 4 passes" in summary(X=rows, n_clusters=2, init=[[0], [1]])
    assert "passes" not in summary(X=rows, n_clusters=1)


def test_only_the_calls_that_change_an_answer_are_named():
    class KMeans(oracle.KMeans):
        def fit(self, X, y=None, sample_weight=None):
            is_refit = hasattr(self, "labels_")
            super().fit(X, sample_weight=sample_weight)
            if is_refit:
                self.cluster_centers_ = self.cluster_centers_ + 1e-3
            return self

    runner = runner_of(KMeans=KMeans)
    (group,) = groups_of(trials_of(runner, "kmeans/state/in-turns"), Evidence())
    finding = finding_of(group, Evidence(), runner)
    assert finding.summary == "The answer changes when other calls come before the fit."
    assert "calls_after" not in finding.example.input


def test_a_tolerance_that_the_profile_allows_is_no_bad_input():
    (case,) = Selection(ids=["kmeans/tol/zero-nearly-settled"]).apply(bundled_cases())
    assert check_tested(case, STANDARD) == "checks_parameters"
    assert check_tested(case, STANDARD.with_values("kmeans", {"allows_zero_tol": True})) is None


def test_a_centre_with_no_rows_is_not_said_to_be_far_from_their_mean():
    def spoil(self, X):
        self.cluster_centers_, self.labels_ = np.array([[0.5, 0.5], [0, 0]]), [0, 0]

    given = {"X": [[0, 1], [1, 0]], "n_clusters": 2, "init": [[0, 0], [0, 0]]}
    (found,) = trial_of(runner_of(KMeans=kmeans(spoil)), **given).result.broken
    assert found.clause == "KM-EMPTY"
    assert "rows' mean" not in found.summary


def test_a_parameter_with_no_default_is_named():
    runner = runner_of(KMeans=kmeans(shifting))
    answer = runner.backend.ask("kmeans", {"X": [[0], [1]]}, 1)
    assert (answer.error, answer.message) == ("unsupported", "it has no default for n_clusters")
