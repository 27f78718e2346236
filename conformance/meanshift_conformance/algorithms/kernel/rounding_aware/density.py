"""What to expect of the density, its gradient and a move, where there is no fixture."""

import numpy as np

from meanshift_reference.arrays import Distances, Points, as_points

from ....judging.operations import Question
from ..messages import DensityInput
from .expecting import Expected, Fit, held, oracle
from .margins import LOOSEST


def expected_density(question: Question[DensityInput]) -> Expected:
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
