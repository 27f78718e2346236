"""What the kernel family's operations share."""

from abc import abstractmethod
from collections.abc import Iterable

from ....formats.verdicts import Comparison
from ....judging.operations import Input, Operation, Output, Question
from ....judging.refusals import must_refuse
from ..rounding_aware.refusals import beyond_the_judge, refusal


class KernelOperation(Operation[Input, Output]):
    algorithm = "kernel"
    determinism_clause = "KS-INPUT"

    @abstractmethod
    def judge_by_oracle(
        self, question: Question[Input], output: Output | None
    ) -> Iterable[Comparison]:
        """Pass what matches the oracle; fail a difference only if no decision is in doubt."""

    def judge_within_rounding(
        self, question: Question[Input], output: Output | None
    ) -> Iterable[Comparison]:
        if clause := refusal(question):
            return [must_refuse(clause, output)]
        if reason := beyond_the_judge(question):
            return [Comparison(self.area, "inconclusive", summary=reason)]
        return self.judge_by_oracle(question, output)
