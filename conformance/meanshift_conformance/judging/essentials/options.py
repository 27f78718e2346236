"""ES-OPTIONS: a library is compared with itself, on calls that differ in one option."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...formats.cases import Design, Json, Precision, Varied
from ..sameness import Difference, difference
from .fits import BrokenLawError, Clustering, Points, nearest, squares, text, texts
from .plan import OTHER_FITS
from .work import GAIN, gain, inertia

ROUNDING = 1e-5  # of an inertia
NOT_THE_BEST = 6  # of 20 best-of-ten fits above the median of 60 single ones: a chance under 1e-6


class Call(NamedTuple):
    input: Json
    output: Json

    def clustering(self) -> Clustering:
        return Clustering.of(self.input, self.output, 0)


# One call for each value of the option, on the same rows.
Round = Sequence[Call]


def hold(varied: Varied, design: Design, precision: Precision, calls: Sequence[Call]) -> None:
    count = len(varied.values)
    rounds = [calls[start : start + count] for start in range(0, len(calls), count)]
    is_exact = "n_clusters" in calls[0].input and not design.samples(len(calls[0].input["X"]))
    match varied.must:
        case "matter":
            _matters(varied, rounds, precision)
            if is_exact and varied.option in ("max_iter", "tol"):
                _ends_a_run_early(varied, rounds)
        case "not matter":
            _does_not_matter(varied, rounds, precision)
        case "continue" if is_exact:
            _continues(varied, rounds, precision)
        # Its first two calls are alike, and show whether the start is really fixed.
        case "descend" if is_exact and _all_alike([own[:2] for own in rounds], precision):
            for own in rounds:
                _descends(own)
                _obeys_the_limit(own)
                if "init" in own[0].input and precision == "float64":
                    _keeps_to_plain_passes(own[0].clustering(), own[-1].clustering())
        case "improve" if is_exact:
            _improves(rounds)


def _all_alike(rounds: Sequence[Round], precision: Precision) -> bool:
    return not any(
        difference(first.input, first.output, other.output, precision, numbered=True)
        for first, *others in rounds
        for other in others
    )


def _no_effect(varied: Varied, rounds: Sequence[Round], got: str) -> BrokenLawError:
    first, *_, last = ("left out" if value is None else value for value in varied.values)
    expected = f"another answer with {varied.option} {first} than with {last}"
    times = f", for each of {len(rounds)} orders of the rows" if len(rounds) > 1 else ""
    summary = f"the option {varied.option} has no effect"
    return BrokenLawError("ES-OPTIONS", summary, expected, got + times, rounds[0][0].input)


def _matters(varied: Varied, rounds: Sequence[Round], precision: Precision) -> None:
    if _all_alike(rounds, precision):
        raise _no_effect(varied, rounds, "the same answer")


def _ends_a_run_early(varied: Varied, rounds: Sequence[Round]) -> None:
    """With no seed, two answers differ anyway. But no run of one pass is always at rest."""
    if all(gain(own[0].clustering()) < ROUNDING for own in rounds):
        raise _no_effect(varied, rounds, "centres that are fully at rest with both")


def _does_not_matter(varied: Varied, rounds: Sequence[Round], precision: Precision) -> None:
    """Chance alone gives one answer ten times without it, and never with it, once in a million."""
    usual = rounds[0][0]

    def differences(calls: Iterable[Call]) -> list[Difference | None]:
        return [difference(usual.input, usual.output, call.output, precision) for call in calls]

    changes = differences(own[-1] for own in rounds)
    if any(differences(own[0] for own in rounds)) or not all(changes):
        return
    given, got = rounds[0][-1].input, str(changes[0])
    if varied.option in OTHER_FITS:
        expected = "the same answer as from a new estimator that is alone"
        raise BrokenLawError("ES-REFIT", "one fit depends on another", expected, got, given)
    summary = f"the answer changes with {varied.option}"
    raise BrokenLawError("ES-OPTIONS", summary, "the same answer as without it", got, given)


def _continues(varied: Varied, rounds: Sequence[Round], precision: Precision) -> None:
    moving = [own[-1] for own in rounds if gain(own[-1].clustering()) > GAIN]
    if len(moving) > 1 and _all_alike(rounds, precision):
        few, many = varied.values
        expected = f"more than {few} passes with max_iter {many}, while they still pay"
        got = (
            f"the same answer as with max_iter {few}, for each of {len(rounds)} orders of the rows"
        )
        summary = "the run ends while its centres still move"
        raise BrokenLawError("ES-REST", summary, expected, got, moving[0].input)


def _descends(calls: Round) -> None:
    fits = [call.clustering() for call in calls]
    steps = [(f"max_iter {fit.input['max_iter']}", inertia(fit), fit) for fit in fits]
    if "init" in fits[0].input:
        steps.insert(0, ("init", inertia(fits[0], np.array(fits[0].input["init"])), fits[0]))
    for (fewer, before, _), (_, after, fit) in pairwise(steps):
        if after > before * (1 + ROUNDING):
            expected = f"an inertia of at most {before:.6g}, which is that of {fewer}"
            got = f"{after:.6g}, with the centres {texts(fit.centers)}"
            raise fit.broken(
                "ES-OPTIONS", "a run that ends at max_iter loses ground", expected, got
            )


def _obeys_the_limit(calls: Round) -> None:
    """A library may count the start, or the pass that stops a run, so one pass is left free."""
    for call in calls:
        limit, passes = call.input["max_iter"], call.output.get("n_iter")
        if "init" in call.input and passes is not None and float(passes) > limit + 1:
            expected, got = f"at most {limit} passes", f"it reports {passes}"
            summary = "it reports more passes than max_iter allows"
            raise call.clustering().broken("ES-OPTIONS", summary, expected, got)


def _keeps_to_plain_passes(first: Clustering, last: Clustering) -> None:
    """A run whose first pass is a plain one ends where plain passes lead, or else at rest."""
    path = [np.array(first.input["init"], np.float64)]
    while len(path) < 2 or not np.array_equal(path[-1], path[-2]):
        labels = nearest(first.rows, path[-1])[0]
        if len(np.unique(labels)) < len(path[0]):
            return  # what follows an empty cluster is the library's own choice
        path.append(np.array([first.rows[labels == n].mean(axis=0) for n in range(len(path[0]))]))

    def is_among(fit: Clustering, places: list[Points]) -> bool:
        most = (ROUNDING * fit.extent) ** 2
        return any(nearest(centers, fit.centers)[1].max() <= most for centers in places)

    best, least = nearest(last.rows, last.centers)
    excess = squares(last.rows - last.centers[last.labels]) - least
    is_behind = excess.max() > ROUNDING * last.extent**2
    if is_among(first, path[1:3]) and not is_among(last, path) and is_behind:
        row = int(excess.argmax())
        expected = f"the label {best[row]} for the row {text(last.rows[row])}, as plain passes give"
        summary = "a row's label is not its nearest centre"
        raise last.broken("ES-NEAREST", summary, expected, f"the label {last.labels[row]}")


def _improves(rounds: Sequence[Round]) -> None:
    singles = [inertia(call.clustering()) for own in rounds for call in own[:-1]]
    usual = float(np.median(singles))
    restarted = [own[-1].clustering() for own in rounds]
    worse = [fit for fit in restarted if inertia(fit) > usual * (1 + ROUNDING)]
    if len(worse) >= NOT_THE_BEST:
        summary = "the best of the n_init runs is not the one that is kept"
        expected = f"an inertia under {usual:.4g}, which half of its single runs reach"
        got = f"more in {len(worse)} of {len(restarted)} fits, here {inertia(worse[0]):.4g}"
        raise worse[0].broken("ES-OPTIONS", summary, expected, got)
