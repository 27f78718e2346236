"""What the suite needs to know about an operation in order to judge it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

import msgspec

from meanshift_reference.choices.profile import STANDARD, Profile

from ..formats.cases import Json, Precision, Tier
from ..formats.verdicts import Comparison
from ..registry.algorithms import ALGORITHMS

Input = TypeVar("Input", bound=msgspec.Struct)
Output = TypeVar("Output", bound=msgspec.Struct)


class MalformedAnswerError(Exception):
    """An output of the wrong shape, which cannot be compared at all."""


@dataclass(frozen=True)
class Question(Generic[Input]):
    """A case, as it stands for one profile at one precision."""

    input: Input
    clauses: Sequence[str]
    profile: Profile = STANDARD
    precision: Precision = "float64"
    tier: Tier = "robust"
    expected: Json = field(default_factory=dict)
    tolerance: Json = field(default_factory=dict)

    def blame(self, usual: str, *possible: str) -> str:
        """The case's own clause if it is one that could cause this failure, else the usual one."""
        return self.clauses[0] if self.clauses[0] in possible else usual

    def first_clause(self, usual: str, *innocent: str) -> str:
        """The case's first clause that is not known to be innocent of this failure."""
        return next((clause for clause in self.clauses if clause not in innocent), usual)


class Operation(ABC, Generic[Input, Output]):
    name: str
    algorithm: str
    input_type: type[Input]
    output_type: type[Output]
    area: str  # where an answer counts when nothing finer is known
    determinism_clause: str
    main_clause: str  # `smoke` tries its example, and a generated case cites it

    @abstractmethod
    def compare(self, question: Question[Input], output: Output) -> Iterable[Comparison]:
        """Hold an answer to `question.expected`, within `question.tolerance`."""

    def compare_sample(
        self, question: Question[Input], outputs: Sequence[Output]
    ) -> Iterable[Comparison]:
        """Judge the answers to one input under many random states."""
        yield Comparison(self.area, "inconclusive", summary="this operation has no sample judge")

    @abstractmethod
    def judge_within_rounding(
        self, question: Question[Input], output: Output | None
    ) -> Iterable[Comparison]:
        """Judge an answer, or a refusal (`None`), for which there is no expected value."""

    def repeats_closely(self, question: Question[Input]) -> bool:
        """Whether two correct answers must agree, where a case asks only that they be close."""
        return True

    def is_quick_in_sklearn(self, given: Input, expected: Json) -> bool:
        """Whether the case is worth putting to live scikit-learn."""
        return False

    def read_input(self, given: Json) -> Input:
        return msgspec.convert(given, self.input_type, strict=False)

    def read_output(self, output: Json) -> Output:
        try:
            return msgspec.convert(output, self.output_type, strict=False)
        except msgspec.ValidationError as error:
            raise MalformedAnswerError(str(error)) from None

    @cached_property
    def options(self) -> list[str]:
        """The input keys that a backend may lack."""
        return [f.name for f in msgspec.structs.fields(self.input_type) if not f.required]


@cache
def operations() -> dict[str, Operation[Any, Any]]:
    return {op.name: op for algorithm in ALGORITHMS.values() for op in algorithm.operations()}
