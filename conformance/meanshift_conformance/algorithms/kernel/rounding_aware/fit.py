"""What to expect of a fit, and of a hierarchy of fits, where there is no fixture."""

from collections.abc import Iterator

import numpy as np

from meanshift_reference.arrays import Points, as_points
from meanshift_reference.kernel.hierarchy import increasing
from meanshift_reference.kernel.profiles import AccordRules

from ....judging.operations import Question
from ..messages import HierarchyInput, KernelFitInput
from .bandwidth import SEARCHES, relative_bound, search_doubts
from .expecting import Expected, Fit, held, oracle


def expected_fit(question: Question[KernelFitInput], doubts: list[str]) -> Expected:
    """Adds to `doubts` those that bear on whether the input must be refused."""
    given, model = question.input, oracle(question)
    points = as_points(held(question, given.X))
    new = None
    if given.predict is not None:
        new = as_points(held(question, given.predict), columns=points.shape[1])
    if given.rule in SEARCHES:
        doubts += search_doubts(given.rule, points, question.precision)
    bandwidth = model.choose_bandwidth(points)
    fit = Fit(model, points, bandwidth, question.precision, points, new)
    if given.bandwidth is None:
        relative = relative_bound(given.rule or "gradient", points, question.precision)
        fit.margins.rounding += relative
    if isinstance(fit.rules, AccordRules):
        fit.check_grid()
    doubts += fit.margins.doubts
    expected = fit.expected()
    expected.doubts += doubts
    if given.bandwidth is None:
        expected.output["bandwidth"] = np.asarray(bandwidth).tolist()
        expected.tolerance["bandwidth"] = relative * bandwidth
    return expected


def expected_levels(question: Question[HierarchyInput], points: Points) -> Iterator[Expected]:
    model, doubts = oracle(question, "standard"), []
    seeds, labels, error, reordered = points, np.arange(len(points)), 0.0, False
    for bandwidth in increasing(model, points, question.input.bandwidths):
        fit = Fit(model, points, bandwidth, question.precision, seeds, seed_error=error)
        expected = fit.expected()
        doubts += expected.doubts
        if reordered:  # ties go by the order of the level below, which was open
            doubts.append("two centres of the level below are equally high")
        seeds, error = np.array(expected.output["centers"]), fit.bound
        labels = np.array(expected.output["labels"])[labels]
        expected.output["labels"], expected.doubts = labels.tolist(), list(doubts)
        reordered = expected.heights is not None
        yield expected
