"""Judge the files of a k-means fit, for `meanshift-spec verify`."""

from dataclasses import replace
from functools import partial

import numpy as np

from meanshift_reference.choices.profile import load_profile

from ...errors import CannotJudgeError
from ...formats.verdicts import Comparison, verdict_of
from ...judging.comparing import CENTERS, match_centers
from ...judging.operations import Question
from ...tools.verifying.submission import Submission
from .messages import KMeansInput, KMeansOutput
from .rounding_aware.bounds import FitIntervals, in_safe_range
from .rounding_aware.fit import OPEN, Reachability
from .rounding_aware.following import Follower, OverBudgetError
from .rounding_aware.invariants import Invariants, check_centers
from .rounding_aware.resting import at_rest
from .rounding_aware.running import in_narrow_bounds

OPTIONS = ("clusters", "init", "max_iter", "tol", "n_iter")
NUMBERING_CLAUSE = "KM-INIT"
ANOTHER_ORDER = "the right centres, in another order than the given ones"


def judge(submission: Submission) -> list[Comparison]:
    question = _question(submission)
    if failure := check_centers(question, _output(submission)):
        return [failure]
    if not in_safe_range(question):
        return [_doubt("squares may overflow or underflow at this precision")]
    found = _in_this_order(question, submission)
    reordered = _reordered(question, submission) if verdict_of(found) == "fail" else None
    if reordered is None:
        return found
    found = _in_this_order(question, reordered)
    if verdict_of(found) == "pass" and not submission.any_order:
        return [Comparison(CENTERS, "fail", NUMBERING_CLAUSE, ANOTHER_ORDER), *found]
    return found


def _question(submission: Submission) -> Question[KMeansInput]:
    options = {name: np.asarray(value).tolist() for name, value in submission.options.items()}
    options.pop("n_iter", None)
    rows = submission.points.tolist()
    given = KMeansInput(X=rows, n_clusters=options.pop("clusters"), **options)
    if given.n_clusters > len(rows):
        raise CannotJudgeError(f"--clusters is more than the number of rows, {len(rows)}")
    if given.max_iter is not None and given.max_iter < 1:
        raise CannotJudgeError("--max-iter must be at least 1 for k-means")
    if given.init is not None and len(given.init) != given.n_clusters:
        raise CannotJudgeError(f"--init has {len(given.init)} rows, not {given.n_clusters}")
    profile, precision = load_profile(submission.profile), submission.precision
    return Question(given, ["KM-UPDATE"], profile, precision, expected={"settles": True})


def _output(submission: Submission) -> KMeansOutput:
    centers, labels = submission.centers.tolist(), submission.labels.tolist()
    return KMeansOutput(centers=centers, labels=labels, n_iter=submission.options.get("n_iter"))


def _in_this_order(question: Question[KMeansInput], submission: Submission) -> list[Comparison]:
    bounds = FitIntervals(question, submission.blur, submission.printed)
    return in_narrow_bounds(partial(_within, question, submission), bounds, _output(submission))


def _within(
    question: Question[KMeansInput], submission: Submission, bounds: FitIntervals
) -> list[Comparison]:
    output = _output(submission)
    own = Invariants(question, bounds, output)
    found = [own.inside_data(), own.own_labels(), own.n_iter()]
    if verdict_of(found) == "fail":
        return found
    if (repeated := own.distinct_centers()).is_broken:
        return [repeated]
    # Ties go by the centres' numbers, so without `init` another numbering cannot be followed.
    follows = bounds.init is not None or not submission.any_order
    followed = list(Reachability(question, bounds, output).check()) if follows else []
    # Without a start that can be followed, the stop rule still vouches for the centres.
    found += followed if followed not in ([], [OPEN]) else [_settled(own), at_rest(own)]
    if verdict_of(found) == "pass" and _is_too_coarse(own):
        found.append(_doubt("the centres are printed with too few digits"))
    return found


def _settled(own: Invariants) -> Comparison:
    """Only a run that stopped before its limit need be near a fixed point."""
    found = own.settled()
    if not found.is_broken or own.has_stopped:
        return found
    advice = "give --init" if own.output.n_iter else "give --n-iter or --init"
    most = own.given.max_iter or own.choices.default_max_iter
    summary = f"{found.summary}, unless the run was cut short at --max-iter {most}; {advice}"
    return Comparison(CENTERS, "inconclusive", summary=summary, where=found.where)


def _is_too_coarse(own: Invariants) -> bool:
    """Whether printing could hide much, and the labels' own means do not vouch for the answer."""
    bounds, printed = own.bounds, np.broadcast_to(own.bounds.printed, own.centers.shape)
    means = own.centers.copy()
    for label in np.unique(own.labels):
        means[label] = bounds.mean(np.flatnonzero(own.labels == label))
    spread = np.square(bounds.rows - means[own.labels]).sum(axis=1).mean()
    if np.square(printed).sum(axis=1).max() <= spread / 100:
        return False
    error = bounds.mean_error(len(bounds.rows))
    nearness = bounds.nearness(bounds.rows, means, error, own.labels)
    nearest = own.nearest("labels", own.output.labels, nearness, "KM-FINISH")
    return nearest.is_broken or bool((np.abs(means - own.centers) > printed + error).any())


def _reordered(question: Question[KMeansInput], submission: Submission) -> Submission | None:
    """The answer under the numbers of the given centres, if those are others."""
    bounds, labels = FitIntervals(question, submission.blur), submission.labels
    if bounds.init is None or not 0 <= labels.min() <= labels.max() < len(bounds.init):
        return None
    try:
        end = next(Follower(bounds).ends(bounds.init)).centers
    except (OverBudgetError, StopIteration):
        return None
    reach = end.errors + submission.printed.max(axis=0)
    numbers = match_centers(submission.centers, end.points, reach)
    if numbers is None or numbers == sorted(numbers):
        return None
    order = np.argsort(numbers)
    centers, printed = submission.centers[order], submission.printed[order]
    return replace(submission, centers=centers, printed=printed, labels=np.take(numbers, labels))


def _doubt(summary: str) -> Comparison:
    return Comparison(CENTERS, "inconclusive", summary=summary)
