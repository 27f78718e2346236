"""What the kernel family's operations share: an input with no fixture is worked out afresh."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from msgspec import structs

from ....exact_shared.admitting import Refusal, Undecided
from ....formats.verdicts import Comparison
from ....judging.operations import Input, Operation, Output, Question
from ....judging.refusals import is_table, must_answer, must_refuse
from ....judging.rounding import RANGES
from ..exact.numbers import Numbers
from ..exact.solve import SOLVERS, Solution
from ..exact.together import MOST_SINGLY
from .comparing import unless_in_doubt

TABLES = ("X", "predict", "at")
REFUSED_BY = {"invalid_parameter": "KS-PARAMS", "not_fitted": "KS-PREDICT"}


class KernelOperation(Operation[Input, Output]):
    algorithm = "kernel"
    determinism_clause = "KS-INPUT"

    @abstractmethod
    def against(
        self, question: Question[Input], right: Solution, output: Output, doubts: list[str]
    ) -> Iterable[Comparison]:
        """Pass what matches; fail a difference only if no decision that bears on it is in doubt."""

    def properties(self, question: Question[Input], output: Output) -> Iterable[Comparison]:
        """What holds of every answer, whichever way its decisions went."""
        return []

    def clause_of_refusal(self, question: Question[Input]) -> str:
        """For well-formed input: the clause that says whether there is an answer."""
        return "KS-INPUT"

    def compare(self, question: Question[Input], output: Output) -> Iterator[Comparison]:
        yield from self.properties(question, output)
        yield from self.against(
            question, Solution(question.expected, question.tolerance), output, []
        )

    def judge_within_rounding(
        self, question: Question[Input], output: Output | None
    ) -> Iterator[Comparison]:
        return self.judge_afresh(question, output, Numbers(question.precision, judging=True))

    def judge_afresh(
        self, question: Question[Input], output: Output | None, numbers: Numbers
    ) -> Iterator[Comparison]:
        given = question.input
        for name in TABLES:
            rows = getattr(given, name, None)
            if rows is not None and not is_table(rows, getattr(given, "X", [])):
                yield must_refuse("KS-PREDICT" if name == "predict" else "KS-INPUT", output)
                return
        clause = self.clause_of_refusal(question)
        try:
            right = self.solve(question, numbers)
        except Refusal as refusal:
            found = must_refuse(REFUSED_BY.get(refusal.kind, clause), output)
            if refusal.kind == "invalid_input" and held(question) != given:
                numbers.doubt("rounding the rows to float32 may be what leaves no answer")
            yield from unless_in_doubt(numbers.doubts, [found])
        except Undecided as doubt:
            yield from (
                self.properties(question, output) if output and within_range(question) else []
            )
            yield Comparison(self.area, "inconclusive", summary=str(doubt))
        else:
            if output is None:
                yield from unless_in_doubt(
                    self.excuses(question, numbers.doubts), [must_answer(clause)]
                )
                return
            yield from self.properties(question, output)
            yield from self.against(question, right, output, numbers.doubts)

    def excuses(self, question: Question[Input], doubts: list[str]) -> list[str]:
        """Why a refusal of valid input may be sound: a search or a grid could find nothing."""
        searches = getattr(question.input, "rule", None) in ("cross-validation", "self-coverage")
        return doubts if searches or question.profile.kernel.seeds == "grid" else []

    def solve(self, question: Question[Input], numbers: Numbers) -> Solution:
        if numbers.needs_end_points and len(getattr(question.input, "X", [])) > MOST_SINGLY:
            raise Undecided(f"the judge follows no more than {MOST_SINGLY:,} rows")
        if not within_range(question):
            raise Undecided(f"a square may overflow or underflow in {question.precision}")
        return SOLVERS[self.name][1](held(question), question.profile.kernel, numbers)


def held(question: Question[Any]) -> Any:
    """The input, with its rows as the backend holds them."""
    given = question.input
    if "float32" not in (question.precision, given.dtype):
        return given
    tables = {name: rows for name in ("X", "predict") if (rows := getattr(given, name, None))}
    return structs.replace(
        given, **{k: np.array(v, np.float32).tolist() for k, v in tables.items()}
    )


def within_range(question: Question[Any]) -> bool:
    def given(*names: str) -> list[Any]:
        return [np.asarray(getattr(question.input, name, None) or [], float) for name in names]

    tables, bandwidths = given(*TABLES), given("bandwidth", "bandwidths")
    gaps = np.diff(np.sort(tables[0], axis=0), axis=0)
    values = np.abs(np.concatenate([table.ravel() for table in tables]))
    lengths = np.concatenate([one.ravel() for one in (gaps, *bandwidths)])
    smallest, largest = RANGES[question.precision]
    sizes = np.append(values, lengths)
    return not (
        (sizes[np.isfinite(sizes)] > largest).any() or (lengths[lengths > 0] < smallest).any()
    )
