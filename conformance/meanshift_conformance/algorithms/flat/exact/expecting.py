"""From the exact answer to what a case expects: its values, and their bounds at each precision."""

from contextlib import suppress

import msgspec

from meanshift_reference.choices.flat import FlatChoices

from ....exact_shared.admitting import Arithmetic, Refusal, Undecided, out_of_range, written_bound
from ....formats.cases import Case, Expectation, Json, Precision, Tier
from ..messages import EstimateInput, MeanShiftInput
from .solve import FlatSolution, FlatSolver

MOST_WORK = 10_000  # distinct rows times the table's values; the time goes with it


def expect(case: Case, choices: FlatChoices) -> Expectation | None:
    """`None` if the choices leave the case open. The dearest go to the rounding-aware judge."""
    given: MeanShiftInput | EstimateInput
    if case.operation == "mean_shift":
        given = msgspec.convert(case.input, MeanShiftInput, strict=False)
    else:
        given = msgspec.convert(case.input, EstimateInput, strict=False)
    if _work(given) > MOST_WORK and not case.random_states:
        return Expectation()
    try:
        found = expectation(FlatSolver(given), choices, case.tier)
    except Undecided:
        return None
    # A case that needs another profile's range of a parameter shows nothing about its own rule.
    is_beside_the_point = case.expect and case.expect.output and "PARAMS" not in case.clauses[0]
    return None if found.error == "invalid_parameter" and is_beside_the_point else found


def _work(given: MeanShiftInput | EstimateInput) -> int:
    return sum(map(len, given.X)) * len({*map(tuple, given.X)})


def expectation(solver: FlatSolver, choices: FlatChoices, tier: Tier) -> Expectation:
    """The right answer, if it is decided in float64 under this tier's arithmetic."""
    stays_narrow = choices.keeps_float32 and solver.given.dtype == "float32"
    try:
        right = solver.solve(choices, Arithmetic("float64", tier))
    except Refusal as refusal:
        in_both = _is_refused_in_float32(solver, choices, tier)
        if stays_narrow and not in_both:
            raise Undecided("types: the refusal hangs on digits that float32 lacks") from None
        return Expectation(None, None if in_both else {"float64": {}}, "required", refusal.kind)
    tolerance: dict[Precision, Json] = {"float64": _tolerance(right, right)}
    with suppress(Undecided, Refusal):
        narrow = solver.solve(choices, Arithmetic("float32", tier))
        if narrow.discrete == right.discrete:
            tolerance["float32"] = _tolerance(right, narrow)
    if stays_narrow:
        if "float32" not in tolerance:
            raise Undecided("types: the answer hangs on digits that float32 lacks")
        tolerance["float64"] = tolerance["float32"]
    if may_refuse(solver.given):
        return Expectation(_output(right), tolerance, refusal="allowed", error="invalid_input")
    return Expectation(_output(right), tolerance)


def _is_refused_in_float32(solver: FlatSolver, choices: FlatChoices, tier: Tier) -> bool:
    """A refusal for want of a mode hangs on distances, which float32 may round another way."""
    try:
        with suppress(Undecided):
            solver.solve(choices, Arithmetic("float32", tier))
    except Refusal:
        return True
    return False


def _output(right: FlatSolution) -> Json:
    output: Json = {}
    if right.centers:
        output["centers"] = [[float(x) for x in center] for center in right.centers]
    output |= right.discrete
    values = [float(length.value) for length in right.bandwidths]
    if len(values) > 1:
        output["bandwidth_one_of"] = sorted(set(values))
    elif values:
        output["bandwidth"] = values[0]
    return output


def _tolerance(right: FlatSolution, computed: FlatSolution) -> Json:
    tolerance: Json = {}
    pairs = list(zip(right.centers, computed.centers, strict=True))
    if pairs:
        tolerance["centers"] = [
            max(written_bound(a[column], b[column], error) for a, b in pairs)
            for column, error in enumerate(computed.center_errors)
        ]
    if right.bandwidths:
        lengths = zip(right.bandwidths, computed.bandwidths, strict=True)
        tolerance["bandwidth"] = max(written_bound(a.value, b.value, b.error) for a, b in lengths)
    return tolerance


def may_refuse(given: MeanShiftInput | EstimateInput) -> bool:
    """MS-RANGE."""
    rows = [
        *given.X,
        *(getattr(given, "seeds", None) or ()),
        *(getattr(given, "predict", None) or ()),
    ]
    return out_of_range(rows, getattr(given, "bandwidth", None) or 0)
