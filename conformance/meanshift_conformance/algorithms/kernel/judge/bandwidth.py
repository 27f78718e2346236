"""Judge a bandwidth rule."""

from collections.abc import Iterator

from meanshift_reference import RefusalError, select_bandwidth
from meanshift_reference.arrays import as_points

from ....formats.verdicts import Comparison
from ....judging.comparing import compare_array
from ....judging.operations import Question
from ....judging.refusals import must_answer, must_refuse
from ..messages import SelectInput, SelectOutput
from ..rounding_aware.bandwidth import SEARCHES, relative_bound, search_doubts
from ..rounding_aware.expecting import held
from ..rounding_aware.margins import LOOSEST
from .comparing import own_clause, unless_in_doubt
from .operation import KernelOperation

BANDWIDTHS = "bandwidth rules"


class SelectBandwidth(KernelOperation[SelectInput, SelectOutput]):
    name = "select_bandwidth"
    input_type = SelectInput
    output_type = SelectOutput
    area = BANDWIDTHS
    main_clause = "BR-SCOTT"

    def compare(
        self, question: Question[SelectInput], output: SelectOutput
    ) -> Iterator[Comparison]:
        clause = own_clause(question, "BR-COLUMNS")
        expected, bound = question.expected["bandwidth"], question.tolerance["bandwidth"]
        yield compare_array(BANDWIDTHS, clause, "bandwidth", output.bandwidth, expected, bound)

    def judge_by_oracle(
        self, question: Question[SelectInput], output: SelectOutput | None
    ) -> Iterator[Comparison]:
        given, precision = question.input, question.precision
        points = as_points(held(question, given.X))
        clause, doubts = f"BR-{given.rule.upper()}", []
        try:
            expected = select_bandwidth(points, given.rule, given.kernel)
        except RefusalError as error:
            found = must_refuse(clause, output, error)
        else:
            found = must_answer(clause)
            if output:
                relative = relative_bound(given.rule, points, precision)
                doubts = ["rounding can change the scales much"] * (relative > LOOSEST)
                bound, got = min(relative, LOOSEST) * expected, output.bandwidth
                found = compare_array(
                    BANDWIDTHS, clause, "bandwidth", got, expected.tolist(), bound
                )
        if found.is_broken and given.rule in SEARCHES:
            doubts += search_doubts(given.rule, points, precision)
        yield from unless_in_doubt(doubts, [found])
