"""Judge the density, its gradient and a single move."""

from collections.abc import Iterator

import numpy as np

from meanshift_reference import RefusalError
from meanshift_reference.arrays import Distances, Points, as_points

from ...formats.verdicts import Comparison
from ...judging.operations import MalformedAnswerError, Question
from ..messages import DensityInput, DensityOutput
from ..undecided.expecting import Expected, Fit, held, oracle
from ..undecided.margins import LOOSEST
from .comparing import compare_array, compare_refusal, own_clause, unless_in_doubt
from .operation import KernelOperation

DENSITIES = "densities"
CLAUSES = {"density": "KS-DENSITY", "gradient": "KS-GRADIENT", "moved": "KS-MOVE"}


class KernelDensity(KernelOperation[DensityInput, DensityOutput]):
    name = "kernel_density"
    input_type = DensityInput
    output_type = DensityOutput
    area = DENSITIES
    smoke_case = "kernel/example/ks-density"

    def compare(
        self, question: Question[DensityInput], output: DensityOutput
    ) -> Iterator[Comparison]:
        return _compare(question, Expected(question.expected, question.tolerance), output)

    def judge_by_oracle(
        self, question: Question[DensityInput], output: DensityOutput | None
    ) -> Iterator[Comparison]:
        try:
            expected = _expected(question)
        except RefusalError as error:
            yield compare_refusal(not output, str(error), "KS-INPUT")
            return
        if output:
            yield from _compare(question, expected, output)
        else:  # a library may fit before it gives a density, and an `accord` fit can have no mode
            doubts = ["the fit may have no mode"] if question.profile == "accord" else []
            yield from unless_in_doubt(doubts, [compare_refusal(True, None, "KS-INPUT")])


def _compare(
    question: Question[DensityInput], expected: Expected, output: DensityOutput
) -> Iterator[Comparison]:
    if all(getattr(output, name) is None for name in CLAUSES):
        raise MalformedAnswerError("it needs one of `density`, `gradient` and `moved`")
    for name, wanted in expected.output.items():
        clause, bound = own_clause(question, CLAUSES[name]), expected.tolerance[name]
        found = compare_array(DENSITIES, clause, name, getattr(output, name), wanted, bound)
        # The density has no jump at the edge of a window or of the cap.
        yield from unless_in_doubt([] if name == "density" else expected.doubts, [found])


def _expected(question: Question[DensityInput]) -> Expected:
    model, points = oracle(question), as_points(held(question, question.input.X))
    new = as_points(question.input.at, columns=points.shape[1])
    fit = Fit(model, points, model.choose_bandwidth(points), question.precision, points, new)
    at, unit = fit.frame.inward(new), fit.frame.unit
    errors = np.full(len(at), fit.margins.rounding)
    step = fit.margins.move(at, errors)
    fit.margins.doubt(2 * step.errors > LOOSEST, "rounding can move a seed far")
    output = {
        "density": fit.rules.density(fit.scaled, at, unit).tolist(),
        "gradient": fit.rules.gradient(fit.scaled, at, unit).tolist(),
        "moved": fit.frame.outward(step.positions).tolist(),
    }
    density, slope = _bounds(fit, at, errors)
    scale = np.exp(fit.rules.log_scale(fit.scaled, unit))
    underflow = float(np.finfo(question.precision).tiny) * 2.0**20
    tolerance = {
        "density": scale * (density + underflow) + underflow,
        "gradient": scale * (slope[:, None] + underflow) / unit + underflow,
        "moved": np.minimum(2 * step.errors, LOOSEST)[:, None] * unit,
    }
    return Expected(output, tolerance, fit.margins.doubts)


def _bounds(fit: Fit, at: Points, errors: Distances) -> tuple[Distances, Distances]:
    """How much the sums can change when each distance takes any value that rounding allows."""
    rules, factors, d = fit.rules, fit.margins.factors, at.shape[1]
    low, high = fit.margins.radii(at, errors)
    relative, unlifted = 4 * (d + 2) * fit.margins.rounding, np.zeros(len(at))
    most, least = rules.profile(low**2, unlifted), rules.profile(high**2, unlifted)
    inside = low <= rules.radius()
    density = (most - least + relative * rules.kernel.profile(low**2) * inside) / factors**d
    steepest = rules.kernel.weight(low**2) * high * (1 + relative)
    slope = inside * (steepest - rules.kernel.weight(high**2) * low) / factors ** (d + 1)
    return density.sum(axis=1), slope.sum(axis=1)
