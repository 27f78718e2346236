"""Inputs on which an option must show: pairs of calls, weights, and each option with `predict`."""

from collections.abc import Iterator
from typing import Any

from meanshift_conformance.formats.cases import Case, Json, Varied

from . import kmeans, mean_shift
from .work import BROAD, SLOW_LINE, even_cloud
from .writing import SHARED, Writer, column, other_estimators

IGNORED = "An option that is never passed on."
ONE_PASS = "A limit that is ignored, or a run that is thrown away at it."
SEEDS = list(range(8))


def cases() -> Iterator[Case]:
    for topic in _kmeans_runs, _kmeans_seeds, _weights, _with_predict, _flat, _kernel, _estimates:
        yield from topic()
    for operation in "mean_shift", "kernel_mean_shift":
        yield from _climbs(Writer(operation))


def _varied(
    case: Writer, name: str, exposes: str, given: Json, varied: Varied, **laws: Any
) -> Case:
    given = given | {varied.option: varied.values[-1]}
    return case("OPTIONS", name, exposes, given, varied=varied, **laws)


def _kmeans_runs() -> Iterator[Case]:
    case, fit, rows = kmeans.case, kmeans.fit, even_cloud(160, 2)
    starts: dict[str, Json] = {"": {}, "-init": {"init": rows[:12]}, "-seeded": {"random_state": 0}}
    for name, start in starts.items():
        given, limits = fit(rows, 12, **start), Varied("max_iter", [1, 300], "matter")
        yield _varied(case, f"max-iter-matters{name}", ONE_PASS, given, limits, runs=6)
        tols = Varied("tol", [1e6, 1e-12], "matter")
        yield _varied(case, f"tol-matters{name}", IGNORED, given, tols, runs=6)
    exposes = "A limit of its own, under the caller's."
    limits = Varied("max_iter", [6, 300], "continue")
    given = fit(even_cloud(100, 1), 6, random_state=0)
    yield _varied(case, "max-iter-continues", exposes, given, limits, runs=30)
    limits = Varied("max_iter", [1, 1, 2, 3, 5, 300], "descend")
    given = fit(column(1, 2, 10), 2, init=column(1, 2))
    yield _varied(case, "max-iter-descends", ONE_PASS, given, limits)
    given = fit(SLOW_LINE, 3, init=SLOW_LINE[:3])
    yield _varied(case, "max-iter-descends-slowly", ONE_PASS, given, limits, runs=3)
    given = fit(SLOW_LINE, 3, random_state=0)
    yield _varied(case, "max-iter-descends-seeded", ONE_PASS, given, limits, runs=5)
    given, limits = fit(rows, 16, init=rows[:16]), Varied("max_iter", [1, 1, 300], "descend")
    exposes = "Bounds that skip a distance which was needed."
    yield _varied(case, "plain-passes", exposes, given, limits, runs=10)


def _kmeans_seeds() -> Iterator[Case]:
    case, given = kmeans.case, kmeans.fit(even_cloud(60, 2), 12)
    for seed in "random_state", "global_seed":
        name, seeds = seed.replace("_", "-"), Varied(seed, SEEDS, "matter")
        yield _varied(case, f"{name}-matters", "A seed that is ignored.", given, seeds)
    yield case(
        "OPTIONS", "global-seed", "A seed that is ignored.", given | {"global_seed": 3}, runs=3
    )
    exposes = "A restart that is kept for being the last, or that repeats the first."
    restarts = Varied("n_init", [1, 1, 1, 10], "improve")
    yield _varied(
        case, "n-init-improves", exposes, kmeans.fit(even_cloud(40, 2), 8), restarts, runs=20
    )
    seeded, other = given | {"random_state": 5}, given["X"][:30] + even_cloud(30, 2, "other")
    yield case("OPTIONS", "seed-and-n-init", IGNORED, seeded | {"n_init": 3}, runs=3)
    calls = other_estimators(other, n_clusters=3)
    harmless: Json = {"fit_first": other, "fit_predict": True, "reload": True}
    for option, value in (harmless | calls["other-before"] | calls["other-after"]).items():
        name, same = option.replace("_", "-"), Varied(option, [None, value], "not matter")
        yield _varied(case, f"{name}-seeded", SHARED, seeded, same, runs=10)


def _weights() -> Iterator[Case]:
    case, fit = kmeans.case, kmeans.fit
    exposes = "Weights that are rescaled, squared or left out of the inertia."
    yield case("INERTIA", "weights", exposes, fit(column(0, 4), 1, sample_weight=[3, 3]))
    exposes = "Weights that are ignored, cut to whole numbers, or left out of a count."
    yield case("OPTIONS", "weights", exposes, fit(column(0, 10), 1, sample_weight=[1, 4]))
    weights = [1, 1, 1, 1, 1, 9, 7, 1, 2, 1, 1]
    for scale in 1, 1000, 0.001:
        given = fit(BROAD, 2, sample_weight=[round(weight * scale, 3) for weight in weights])
        yield case("OPTIONS", f"weights-times-{scale}", exposes, given, runs=3, settles=True)
    given = fit(column(0, 10, 30), 1, sample_weight=[1, 1, 0])
    yield case("OPTIONS", "weight-of-zero", exposes, given)
    given = fit(BROAD, 2, sample_weight=weights, fit_predict=True, predict=column(58, 66, 10))
    yield case("OPTIONS", "weights-and-fit-predict", exposes, given, settles=True)
    # Without weights, the far row is best left alone. With them, the two heavy groups are parted.
    given = fit(kmeans.FAR_ROW, 2, sample_weight=[9] * 6 + [1], n_init=150)
    exposes = "Restarts that are compared without the weights."
    yield case("OPTIONS", "weights-and-n-init", exposes, given, runs=2, best=column(0, 11))


def _with_predict() -> Iterator[Case]:
    exposes = "A predict that reads what only the default path has set."
    given = kmeans.fit(column(0, 2), 1, n_init=2, predict=column(1))
    yield kmeans.case("OPTIONS", "n-init-one-cluster-then-predict", exposes, given)
    rows, new_rows = even_cloud(30, 2), even_cloud(30, 2, "new")
    options: Json = {
        "n_init": 4,
        "max_iter": 1,
        "tol": 1e-6,
        "init": rows[:5],
        "sample_weight": [1 + n % 3 for n in range(30)],
        "fit_predict": True,
        "reload": True,
    }
    for name, value in options.items():
        given = kmeans.fit(rows, 5, predict=new_rows, **{name: value})
        name = f"{name.replace('_', '-')}-then-predict"
        yield kmeans.case("OPTIONS", name, exposes, given, runs=3)
    exposes = "An index of the centres that is kept from an earlier fit."
    given = kmeans.fit(rows, 5, predict=new_rows, fit_first=new_rows)
    yield kmeans.case("REFIT", "then-predict", exposes, given, runs=2)
    exposes = "A predict that reads what only the default path has set."
    options = {"max_iter": 100, "tol": 1e-5, "fit_predict": True, "reload": True}
    flat_only = {"bin_seeding": True, "cluster_all": False, "seeds": [[12, 0], [0, 12], [0, 0]]}
    for operation, own in ("mean_shift", options | flat_only), ("kernel_mean_shift", options):
        for name, value in own.items():
            given = mean_shift.fit(
                mean_shift.THREE, predict=mean_shift.THREE[::-1], **{name: value}
            )
            name = f"{name.replace('_', '-')}-then-predict"
            yield Writer(operation)("OPTIONS", name, exposes, given)


def _climbs(case: Writer) -> Iterator[Case]:
    given = mean_shift.fit(column(0, 0.5), max_iter=1)
    yield case("OPTIONS", "one-move", "A climb at the limit that throws.", given, unit=2)
    given = mean_shift.fit(even_cloud(60, 2, side=7))
    yield _varied(case, "max-iter-matters", IGNORED, given, Varied("max_iter", [1, 300], "matter"))
    yield _varied(case, "tol-matters", IGNORED, given, Varied("tol", [0.4, 1e-7], "matter"))
    given, other = mean_shift.fit(even_cloud(10, 2, side=3)), even_cloud(5, 2, "other", side=3)
    other += given["X"][:5]  # what was worked out for these rows is no longer so
    harmless: Json = {"fit_first": other, "fit_predict": True, "reload": True}
    for option, value in harmless.items():
        same = Varied(option, [None, value], "not matter")
        yield _varied(case, f"{option.replace('_', '-')}-on-a-cloud", SHARED, given, same, runs=10)


def _flat() -> Iterator[Case]:
    case, fit = Writer("mean_shift"), mean_shift.fit
    hill = column(*(12 + along for along in mean_shift.wide_hill()))
    exposes = "Noise that is never marked, or is marked at another distance than the bandwidth."
    for unit in 1, 0.5, 4:
        given = fit(hill, cluster_all=False)
        yield case("OPTIONS", f"noise-times-{unit}", exposes, given, unit=unit)
    given = fit(mean_shift.THREE, seeds=[[12.5, 0], [0, 0.5]])
    yield case("OPTIONS", "seeds-miss-a-group", IGNORED, given)
    given = fit(mean_shift.TWO, seeds=column(0, 6, 12))
    yield case("OPTIONS", "seed-in-a-gap", "The mean of an empty window.", given)
    rows = column(*[0] * 5, *[12] * 3, *[24] * 2)
    given = fit(rows, bin_seeding=True, min_bin_freq=3)
    yield case("OPTIONS", "min-bin-freq", "A least count that is ignored, or off by one.", given)


def _kernel() -> Iterator[Case]:
    case, given = Writer("kernel_mean_shift"), mean_shift.fit(even_cloud(60, 2, side=12))
    pairs: dict[str, list[Any]] = {
        "kernel": ["gaussian", "biweight"],
        "cutoff": [None, 1.1],
        "max_neighbors": [None, 3],
        "adaptive": [False, True],
        "standardize": [False, True],
    }
    for option, values in pairs.items():
        name, varied = f"{option.replace('_', '-')}-matters", Varied(option, values, "matter")
        yield _varied(case, name, IGNORED, given, varied)
    varied = Varied("labeling", ["basin", "nearest"], "matter")
    yield _varied(
        case, "labeling-matters", IGNORED, mean_shift.fit(even_cloud(90, 2, side=14)), varied
    )


def _estimates() -> Iterator[Case]:
    case, given = Writer("estimate_bandwidth"), {"X": even_cloud(40, 2)}
    yield _varied(
        case, "quantile-matters", IGNORED, given, Varied("quantile", [0.1, 0.6], "matter")
    )
    varied = Varied("n_samples", [None, 10], "matter")
    yield _varied(case, "n-samples-matters", IGNORED, given, varied)
    varied = Varied("random_state", SEEDS, "matter")
    yield _varied(case, "random-state-matters", IGNORED, given | {"n_samples": 10}, varied)
