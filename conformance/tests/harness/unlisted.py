"""Sound libraries that are drawn from a seed, each with a step that no choice describes.

`python -m conformance.tests.harness.unlisted FIRST END` diagnoses those seeds on every small case.
"""

import random
import sys
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse.csgraph import connected_components

from meanshift_conformance.backends.bindings import Library
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.diagnosis.findings import diagnose
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import Selection, bundled_cases, in_profile, is_small
from meanshift_reference.choices.profile import STANDARD

# For each odd step, the words of the finding that may name it.
ODD_STEPS = {
    "stops on the fall in inertia": ("kmeans", "stops by a rule"),
    "merges connected modes": ("flat", "merges modes"),
    "refuses an empty cluster": ("kmeans", "cluster with no rows"),
    "merges by a weighted average": ("flat", "merges modes"),
    "stops on the mean move": ("kmeans", "stops by a rule"),
    "drops an empty cluster": ("kmeans", "drops a cluster"),
    "takes a row of the largest cluster": ("kmeans", "cluster with no rows"),
}


def distances(rows, others):
    return np.linalg.norm(rows[:, None] - others, axis=2)


def kmeans_library(odd, draw):
    """Its class, and each choice that is true of it."""
    limit, is_highest = draw.choice([25, 100, 300]), draw.random() < 0.5

    def nearest(X, centers):
        squares = np.square(X[:, None] - centers).sum(axis=2)
        return len(centers) - 1 - squares[:, ::-1].argmin(1) if is_highest else squares.argmin(1)

    def updated(X, centers, labels):
        sizes = np.bincount(labels, minlength=len(centers))
        if odd == "refuses an empty cluster" and not sizes.all():
            raise ValueError("empty cluster: try another start")
        if odd == "takes a row of the largest cluster":
            centers = np.where(sizes[:, None], centers, X[labels == sizes.argmax()][-1])
        means = [X[labels == n].mean(0) if sizes[n] else old for n, old in enumerate(centers)]
        return np.array(means)[sizes > 0 if odd == "drops an empty cluster" else ...]

    def stops(X, before, after):
        if odd == "stops on the fall in inertia":
            old, new = (np.square(distances(X, one).min(axis=1)).sum() for one in (before, after))
            return old - new <= 0.01 * old
        if odd == "stops on the mean move":
            return np.linalg.norm(after - before, axis=1).mean() <= 0.01 * np.ptp(X, axis=0).max()
        return np.array_equal(before, after)

    class KMeans:
        def __init__(self, n_clusters=8, init=None, max_iter=limit, random_state=0):
            self.k, self.init, self.max_iter, self.seed = n_clusters, init, max_iter, random_state

        def fit(self, X):
            X, centers = np.array(X, float), self.init
            if centers is None:
                centers = X[np.random.default_rng(self.seed).choice(len(X), self.k, replace=False)]
            centers = np.array(centers, float)
            for _ in range(self.max_iter):
                before, centers = centers, updated(X, centers, nearest(X, centers))
                if before.shape == centers.shape and stops(X, before, centers):
                    break
            self.cluster_centers_, self.labels_ = centers, nearest(X, centers)
            return self

    true = {"seeding": "uniform", "default_max_iter": limit}
    true["tie"] = "highest" if is_highest else "lowest"
    true["empty"] = "stays" if "stops" in odd else "own"
    if "stops" not in odd:  # a run that ends when nothing moves can be told in several ways
        true |= {"tolerance": "none", "stops_on_labels": True}
    return {"KMeans": KMeans}, true


def flat_library(odd, draw):
    edge, radius = draw.choice(["open", "closed"]), draw.choice([0.5, 1.0])
    within = np.less if edge == "open" else np.less_equal

    def climb(X, position, h):
        for _ in range(300):
            window = X[within(np.square(X - position).sum(axis=1), h * h)]
            position, last = window.mean(axis=0), position
            if not np.linalg.norm(position - last) >= 1e-3 * h:
                break
        return position, len(window)

    def merged(modes, sizes, reach):
        near = distances(modes, modes) <= reach
        order = np.lexsort([*modes.T[::-1], sizes])[::-1]
        if odd == "merges connected modes":
            groups = connected_components(near)[1][order]
            return modes[order[np.sort(np.unique(groups, return_index=True)[1])]]
        centers, free = [], np.ones(len(modes), bool)
        for mode in order:
            if free[mode]:
                own = free & near[mode]
                centers.append(np.average(modes[own], axis=0, weights=sizes[own]))
                free &= ~own
        return np.array(centers)

    class MeanShift:
        def __init__(self, bandwidth):
            self.h = bandwidth

        def fit(self, X):
            X = np.array(X, float)
            modes, sizes = map(np.array, zip(*(climb(X, row, self.h) for row in X), strict=True))
            self.cluster_centers_ = merged(modes, sizes, radius * self.h)
            self.labels_ = np.square(X[:, None] - self.cluster_centers_).sum(axis=2).argmin(axis=1)
            return self

    return {"MeanShift": MeanShift}, {"window_edge": edge, "merge_radius": radius}


@dataclass
class Drawn:
    seed: int

    def __post_init__(self):
        self.odd = list(ODD_STEPS)[self.seed % len(ODD_STEPS)]
        self.algorithm, self.words = ODD_STEPS[self.odd]
        make = kmeans_library if self.algorithm == "kmeans" else flat_library
        self.members, self.true = make(self.odd, random.Random(self.seed))

    def diagnosis(self, every=1):
        runner = Runner.of(PythonBackend(Library({"__name__": "drawn"} | self.members, None)))
        cases = in_profile(Selection(algorithms=[self.algorithm]).apply(bundled_cases()), STANDARD)
        usable = [
            case
            for case in cases
            if is_small(case) and not (case.is_essential or case.again or runner.lacks(case))
            if case.tier == "core" and case.expect and not case.expect.refusal
        ]
        return diagnose([runner.run(case) for case in usable[::every]], runner, always_probe=True)

    def false_statements(self, found):
        """Choices that it does not make, bugs, and steps of its own that it does not have."""
        standard, own = STANDARD.record(self.algorithm), found.own.record(self.algorithm)
        true = replace(standard, **self.true)
        written = [step.name for step in own.differences(standard)]
        false = [f"{n} = {vars(own)[n]}" for n in written if vars(own)[n] != vars(true)[n]]
        for finding in found.findings:
            is_own_step = finding.kind == "choice" and finding.example
            if finding.kind == "bug" or (is_own_step and self.words not in finding.summary):
                false.append(finding.summary)
        return false + found.faults


if __name__ == "__main__":
    for seed in range(int(sys.argv[1]), int(sys.argv[2])):
        found = (library := Drawn(seed)).diagnosis()
        kinds = [(one.kind, len(one.cases), one.summary[:60]) for one in found.findings]
        print(seed, library.odd, "false:", library.false_statements(found), kinds, flush=True)
