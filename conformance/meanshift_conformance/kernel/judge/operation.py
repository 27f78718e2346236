"""What the kernel family's operations share."""

from abc import abstractmethod
from collections.abc import Iterable

import numpy as np

from ...formats.verdicts import Comparison
from ...judging.operations import Input, Operation, Output, Question
from ...judging.rounding import RANGES

MOST_PAIRS = 400_000  # the judge holds a bound for every pair of a position and a row


class KernelOperation(Operation[Input, Output]):
    algorithm = "kernel"
    determinism_clause = "KS-INPUT"

    @abstractmethod
    def judge_by_oracle(
        self, question: Question[Input], output: Output | None
    ) -> Iterable[Comparison]:
        """Pass what matches the oracle; fail a difference only if no decision is in doubt."""

    def judge_undecided(
        self, question: Question[Input], output: Output | None
    ) -> Iterable[Comparison]:
        def given(*names: str) -> list[object]:
            return [getattr(question.input, name, None) or [] for name in names]

        tables, bandwidths = given("X", "predict", "at"), given("bandwidth", "bandwidths")
        rows = [len(np.asarray(table)) for table in tables]
        if rows[0] * sum(rows) > MOST_PAIRS:
            return [Comparison(self.area, "inconclusive", summary="too many rows to bound")]
        gaps = np.diff(np.sort(np.atleast_2d(np.asarray(tables[0], float)), axis=0), axis=0)
        values = np.abs(np.concatenate([np.ravel(np.asarray(v, float)) for v in tables]))
        lengths = np.concatenate([np.ravel(np.asarray(v, float)) for v in [gaps, *bandwidths]])
        smallest, largest = RANGES[question.precision]
        sizes = np.append(values, lengths)
        if (sizes[np.isfinite(sizes)] > largest).any() or (lengths[lengths > 0] < smallest).any():
            summary = f"a square may overflow or underflow in {question.precision}"
            return [Comparison(self.area, "inconclusive", summary=summary)]
        return self.judge_by_oracle(question, output)
