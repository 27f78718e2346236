"""Judge a bandwidth rule."""

from collections.abc import Iterator

from ....formats.verdicts import Comparison
from ....judging.comparing import compare_array
from ....judging.operations import Question
from ..exact.solve import Solution
from ..messages import SelectInput, SelectOutput
from .comparing import own_clause, unless_in_doubt
from .operation import KernelOperation

BANDWIDTHS = "bandwidth rules"


class SelectBandwidth(KernelOperation[SelectInput, SelectOutput]):
    name = "select_bandwidth"
    input_type = SelectInput
    output_type = SelectOutput
    area = BANDWIDTHS
    main_clause = "BR-SCOTT"

    def clause_of_refusal(self, question: Question[SelectInput]) -> str:
        return f"BR-{question.input.rule.upper()}"

    def against(
        self,
        question: Question[SelectInput],
        right: Solution,
        output: SelectOutput,
        doubts: list[str],
    ) -> Iterator[Comparison]:
        clause = own_clause(question, self.clause_of_refusal(question))
        expected, bound = right.output["bandwidth"], right.tolerance["bandwidth"]
        found = compare_array(BANDWIDTHS, clause, "bandwidth", output.bandwidth, expected, bound)
        return unless_in_doubt(doubts, [found])
