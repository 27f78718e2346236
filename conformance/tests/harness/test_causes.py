"""A report says only what was shown, and names the cause."""

import numpy as np
import pytest
from conformance.tests.harness.unlisted import Drawn

import meanshift_reference as oracle
from meanshift_conformance.backends.bindings import Library
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.diagnosis import choices
from meanshift_conformance.diagnosis.findings import DiagnosisInterrupted, diagnose
from meanshift_conformance.diagnosis.naming import IF_MEANT
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import Selection, bundled_cases, is_small
from meanshift_reference.choices.profile import STANDARD, Profile

pytestmark = pytest.mark.slow


def runner_of(profile=None, **members):
    runner = Runner.of(PythonBackend(Library({"__name__": "mylib"} | members, None)), profile)
    runner.sizes.fixed = 32
    return runner


def trials_of(runner, *ids):
    cases = Selection(ids=ids).apply(bundled_cases())
    return [runner.run(case) for case in cases if is_small(case) and not runner.lacks(case)]


def kmeans(spoil):
    class KMeans:
        def __init__(self, n_clusters, init=None, random_state=None):
            given = {} if init is None else {"init": init}
            self.model = oracle.KMeans(n_clusters, random_state=random_state, n_init=1, **given)

        def fit(self, X):
            spoil(self, np.array(X, float))
            return self

        def plainly(self, X):
            self.model.fit(X)
            self.cluster_centers_, self.labels_ = self.model.cluster_centers_, self.model.labels_

    return KMeans


def mean_shift(weight, reach=0.5, moves=200):
    """`reach` is the merge radius, as a share of h or as a function of it."""

    class MeanShift:
        def __init__(self, bandwidth):
            self.h = bandwidth

        def fit(self, X):
            ends = X = np.array(X, float)
            for _ in range(moves):
                weights = weight(np.linalg.norm(ends[:, None] - X, axis=2) / self.h) + 0.0
                totals = weights.sum(axis=1, keepdims=True)
                ends = np.where(totals > 0, (ends + weights @ X / totals) / 2, ends)
            radius, centers = reach(self.h) if callable(reach) else reach * self.h, []
            for end in ends:
                if all(np.linalg.norm(end - center) > radius for center in centers):
                    centers.append(end)
            self.cluster_centers_ = np.array(centers)
            self.labels_ = np.linalg.norm(ends[:, None] - centers, axis=2).argmin(axis=1)
            return self

    return MeanShift


@pytest.mark.parametrize("seed", [2, 3, 4])
def test_an_odd_step_is_called_its_own_and_no_statement_is_false(seed):
    library = Drawn(seed)
    found = library.diagnosis(every=2)
    assert library.false_statements(found) == []
    assert any(library.words in finding.summary for finding in found.findings)
    assert found.own != STANDARD  # and the odd step did not block the reading of the rest


@pytest.mark.parametrize(
    ("algorithm", "library", "text"),
    [
        ("flat", mean_shift(lambda r: r <= 1.15, moves=40), "its window reaches 1.15 h"),
        ("flat", mean_shift(lambda r: r <= 1, lambda h: 0.4, 40), "within 0.4, whatever h is"),
        ("flat", mean_shift(lambda r: r <= 1, 0.01, moves=0), "no row moved"),
        ("kernel", mean_shift(lambda r: r * np.exp(-r * r / 2)), "fits r * exp(-r^2 / 2)"),
        ("kernel", mean_shift(lambda r: np.exp(-r * r / 2)), None),
        ("flat", oracle.MeanShift, None),
    ],
)
def test_what_is_unusual_in_a_mean_shift_is_measured(algorithm, library, text):
    name = "MeanShift" if algorithm == "flat" else "KernelMeanShift"
    measured = [one.text for one in choices.measure(algorithm, runner_of(**{name: library}))]
    assert [text in one for one in measured] == ([True] if text else [])


@pytest.mark.parametrize(("power", "texts"), [(0, []), (1, ["r * exp(-r^2 / 2)"])])
def test_the_weight_is_measured_from_labels_alone(power, texts):
    library = mean_shift(lambda r: r**power * np.exp(-r * r / 2))
    runner = runner_of(KernelMeanShift=library)
    runner.designs.labels_only["kernel_mean_shift"] = True
    measured = [one.text for one in choices.measure("kernel", runner)]
    assert measured == [f"its weight at distance r fits {t}, with r in units of h" for t in texts]


@pytest.mark.usefixtures("no_suspects")
@pytest.mark.parametrize(("columns", "kind"), [(1, "bug"), (0, "unexplained")])
def test_chance_is_a_bug_only_where_it_is_left_by_an_unfinished_tie_break(columns, kind):
    chance = np.random.RandomState(0)

    class MeanShift:
        def __init__(self, bandwidth):
            self.h = bandwidth

        def fit(self, X):
            fit = oracle.MeanShift(self.h).fit(X)
            keys = [(*-center[:columns], chance.rand()) for center in fit.cluster_centers_]
            order = sorted(range(len(keys)), key=keys.__getitem__)
            self.cluster_centers_ = fit.cluster_centers_[order]
            self.labels_ = np.argsort(order)[fit.labels_]
            return self

    runner = runner_of(MeanShift=MeanShift)
    findings = diagnose(trials_of(runner, "determinism/repeat-ties"), runner).findings
    (found,) = (one for one in findings if one.clause == "MS-DETERMINISM")
    assert (found.kind, "differ only in column 1" in found.summary) == (kind, kind == "bug")


def rescaling(self, X):
    scales = np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), 1)
    self.plainly(X / scales)
    self.cluster_centers_ = self.cluster_centers_ * scales


def stopping_early(self, X):
    self.model.max_iter = 4
    self.plainly(X)


def stopping_when_few_rows_move(self, X):
    labels = np.full(len(X), -1)
    for passes in range(1, 50):
        self.model.max_iter = passes
        self.plainly(X)
        labels, before = self.labels_, labels
        if np.mean(labels != before) < 0.01:
            break


@pytest.mark.parametrize(
    ("spoil", "text"),
    [
        (rescaling, "it rescales the columns, each by its range"),
        (stopping_early, "it stops after 4 passes"),
        (stopping_when_few_rows_move, None),
        (lambda self, X: self.plainly(X), None),
    ],
)
def test_what_is_unusual_in_a_kmeans_is_measured(spoil, text):
    measured = [one.text for one in choices.measure("kmeans", runner_of(KMeans=kmeans(spoil)))]
    assert [text in one for one in measured] == ([True] if text else [])


@pytest.mark.usefixtures("no_suspects")
def test_a_finding_says_what_its_cases_share_and_shows_a_small_input(monkeypatch):
    def spoil(self, X):
        self.plainly(X)
        if self.model.n_clusters == 1:
            self.cluster_centers_ = self.cluster_centers_ + 100 * np.ptp(X)

    monkeypatch.setattr(choices, "read", lambda *_: {})
    runner = runner_of(KMeans=kmeans(spoil))
    (finding,) = diagnose(trials_of(runner, "kmeans/mean/*"), runner).findings
    assert (finding.kind, finding.clause) == ("bug", "ES-MEAN")
    assert finding.summary.endswith("Every case of this has k = 1.")
    rows = finding.example.input["X"]
    assert np.size(rows) <= 4
    assert finding.example.oracle_centers == [pytest.approx(np.mean(rows, axis=0))]


@pytest.mark.usefixtures("no_suspects")
def test_a_bug_that_may_be_a_documented_default_says_so():
    runner = runner_of(KMeans=kmeans(rescaling))
    findings = diagnose(trials_of(runner, "*kmeans/nearest/*", "kmeans/example/*"), runner).findings
    (found,) = (one for one in findings if "it rescales the columns" in one.summary)
    assert IF_MEANT in found.summary


def own_findings(runner, *ids):
    findings = diagnose(trials_of(runner, *ids), runner).findings
    return [(finding.kind, finding.summary.partition(". ")[0]) for finding in findings]


def test_an_option_may_be_a_step_of_its_own():
    class MeanShift:
        def __init__(self, bandwidth, cluster_all=True):
            self.model = oracle.MeanShift(bandwidth=bandwidth, cluster_all=cluster_all)

        def fit(self, X):
            centers, labels = self.model.fit(X).cluster_centers_, self.model.labels_
            if not self.model.cluster_all:  # a weak mode, which comes last, is noise too
                near = np.linalg.norm(X - centers[:, None], axis=2) <= self.model.bandwidth
                centers = centers[: max(1, (near.sum(axis=1) > 2).sum())]
                labels = np.where(labels < len(centers), labels, -1)
            self.cluster_centers_, self.labels_ = centers, labels
            return self

    found = own_findings(runner_of(MeanShift=MeanShift), "noise/*", "mixed/*", "move/*", "label/*")
    assert found == [("choice", "With `cluster_all` off, it finds noise by a rule of its own")]


def test_a_stop_that_every_case_depends_on_is_still_its_own():
    class KernelMeanShift:
        def __init__(self, bandwidth):
            self.h = np.array(bandwidth, float)

        def fit(self, X):
            X = ends = np.array(X, float) / self.h
            for _ in range(2000):  # all stop together, by the spread of the data
                weights = np.exp(-((ends[:, None] - X) ** 2).sum(axis=2) / 2)
                before, ends = ends, weights @ X / weights.sum(axis=1, keepdims=True)
                if np.abs(ends - before).max() <= 1e-3 * np.ptp(X, axis=0).min() * (len(X.T) > 1):
                    break
            first = (np.linalg.norm(ends[:, None] - ends, axis=2) < 0.1).argmax(axis=1)
            kept, self.labels_ = np.unique(first, return_inverse=True)
            self.cluster_centers_ = ends[kept] * self.h
            return self

    found = own_findings(runner_of(KernelMeanShift=KernelMeanShift), "kernel/move/*d-?")
    assert ("choice", "It stops by a rule of its own") in found
    assert {kind for kind, _ in found} == {"choice"}


def test_an_estimate_that_ignores_its_seed_has_a_bug():
    seeds = iter(range(10**6))

    def estimate_bandwidth(X, n_samples=None, random_state=None):
        return oracle.estimate_bandwidth(X, n_samples=n_samples, random_state=next(seeds))

    found = own_findings(runner_of(estimate_bandwidth=estimate_bandwidth), "determinism/estimate*")
    assert found == [("bug", "One random_state gives different answers from one fit to the next.")]


@pytest.mark.usefixtures("no_suspects")
def test_an_ignored_seed_is_not_blamed_on_state():
    seeds = iter(range(10**6))

    class KMeans(oracle.KMeans):
        def fit(self, X, y=None, sample_weight=None):
            self.random_state = next(seeds)
            return super().fit(X, sample_weight=sample_weight)

    runner = runner_of(KMeans=KMeans)
    cases = (c for c in bundled_cases() if c.operation == "kmeans" and c.again and is_small(c))
    trials = [runner.run(case) for case in cases if "random_state" in case.input]
    assert "KM-STATE" in {trial.case.clauses[0] for trial in trials if trial.result.is_failure}
    (finding,) = diagnose(trials, runner).findings
    assert finding.summary.startswith("One random_state gives different answers")


@pytest.mark.usefixtures("no_suspects")
def test_a_reading_that_the_cases_contradict_is_not_reported(monkeypatch):
    monkeypatch.setattr(choices, "read", lambda *_: {"default_max_iter": 1, "tie": "highest"})
    runner = runner_of(KMeans=oracle.KMeans)
    trials = trials_of(runner, "kmeans/example/*", "kmeans/assign/*", "kmeans/stop/*")
    found = diagnose(trials, runner, always_probe=True)
    assert (found.own, found.findings) == (STANDARD, [])


def test_a_value_set_by_hand_wins_over_a_probe_that_gives_only_a_bound():
    by_hand = Profile("own.toml").with_values("flat", {"max_iter": 10**6})

    class MeanShift(oracle.MeanShift):
        def fit(self, X, y=None):
            self.profile = by_hand
            return super().fit(X)

    runner = runner_of(by_hand, MeanShift=MeanShift)
    assert choices.read("flat", runner)["max_iter"] == 10**4
    assert diagnose(trials_of(runner, "example/ms-l*"), runner, always_probe=True).findings == []


@pytest.mark.usefixtures("no_suspects")
def test_one_missing_check_leaves_the_others_claimed(monkeypatch):
    monkeypatch.setattr(choices, "read", lambda *_: {})

    class KMeans(oracle.KMeans):
        def __init__(self, n_clusters=8, max_iter=300, tol=1e-4, random_state=None):
            super().__init__(
                n_clusters, max_iter=max(max_iter, 1), tol=tol, random_state=random_state
            )

    runner = runner_of(KMeans=KMeans)
    trials = trials_of(runner, "kmeans/params/*")
    found = diagnose(trials, runner)
    assert [one.summary for one in found.findings] == [
        "It does not always refuse bad input: a bad max_iter."
    ]
    held = trials_of(runner_of(found.own, KMeans=KMeans), "kmeans/params/*")
    left_out = {trial.case.id for trial in held if trial.result.verdict != "pass"}
    assert left_out == {trial.case.id for trial in trials if trial.result.verdict != "pass"}


@pytest.mark.usefixtures("no_suspects")
def test_a_small_error_in_float64_is_not_called_float32():
    def spoil(self, X):
        self.plainly(X)
        means = self.cluster_centers_
        self.cluster_centers_ = means + 1e-9 * X.std(axis=0) * (len(np.unique(X, axis=0)) > 2)

    runner = runner_of(KMeans=kmeans(spoil))
    found = diagnose(trials_of(runner, "kmeans/example/km-update", "kmeans/init/*"), runner)
    assert found.findings
    assert not any("float32" in finding.summary for finding in found.findings)


def test_an_interrupt_keeps_the_choices_that_were_confirmed(monkeypatch):
    def read(algorithm, *_):
        if algorithm == "kmeans":
            raise KeyboardInterrupt
        return {"window_edge": "open"}

    class MeanShift(oracle.MeanShift):
        def fit(self, X, y=None):
            self.profile = STANDARD.with_values("flat", {"window_edge": "open"})
            return super().fit(X)

    monkeypatch.setattr(choices, "read", read)
    runner = runner_of(MeanShift=MeanShift, KMeans=oracle.KMeans)
    trials = trials_of(runner, "example/ms-window") + trials_of(runner, "kmeans/example/km-update")
    with pytest.raises(DiagnosisInterrupted) as interrupt:
        diagnose(trials, runner, always_probe=True)
    assert interrupt.value.found.own.flat.window_edge == "open"
