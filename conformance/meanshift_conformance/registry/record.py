"""What an algorithm gives the frame.

A part is imported when it is first asked for, so a backend's process loads no judge.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeAlias, TypeVar

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from meanshift_reference.choices.profile import Profile
    from meanshift_reference.choices.record import Choices

    from ..backends.bindings import Binding, Library
    from ..formats.cases import Case, Expectation, Json, Precision
    from ..formats.verdicts import Comparison
    from ..judging.operations import Operation
    from ..tools.exploring.methods import Method
    from ..tools.verifying.submission import Submission
    from .catalogue import Catalogue
    from .steps import Measurement, OwnStep

C = TypeVar("C", bound="Choices")
Strategy: TypeAlias = Callable[[Collection[str], "Profile", "Precision"], "SearchStrategy[Json]"]
Strategies: TypeAlias = Mapping[str, Strategy]


class Binder(Protocol):
    """How to call a Python library."""

    def bind(self, library: Library) -> dict[str, Binding]: ...

    def role_of(self, estimator: type) -> str | None: ...


class Verifier(Protocol):
    """The verdict on centres and labels that were read from files."""

    @property
    def OPTIONS(self) -> Sequence[str]: ...

    @property
    def NUMBERING_CLAUSE(self) -> str: ...

    @property
    def ANOTHER_ORDER(self) -> str: ...

    def judge(self, submission: Submission) -> list[Comparison]: ...


class Questioner(Protocol):
    """A backend, as the probes see it."""

    def offers(self, operation: str, *options: str) -> bool: ...

    def precision_of(self, operation: str) -> Precision: ...

    def ask(self, operation: str, **given: Any) -> Json | None:
        """The output, or `None` if the input was refused, unsupported, or crashed it."""

    def supports(self, operation: str, **given: Any) -> bool:
        """Whether the input was asked, and drew any reply but `unsupported`."""


class Algorithm(ABC, Generic[C]):
    name: str
    title: str
    clauses: Mapping[str, Mapping[str, str]]  # each rule in a line, by specification page
    since: Mapping[str, str] = {}  # the version of each clause that is newer than 1.0
    # For each clause whose rule 1.1 corrected, the profiles in which its answers changed.
    corrected: Mapping[str, Sequence[str]] = {}
    stored_profiles: Sequence[str]  # those whose expected values the fixtures hold

    @abstractmethod
    def binder(self) -> Binder: ...

    @abstractmethod
    def operations(self) -> Sequence[Operation[Any, Any]]:
        """How to judge an answer. The first is the algorithm itself."""

    @abstractmethod
    def strategies(self) -> Strategies:
        """Generated inputs, by operation, for the options offered, a profile and a precision."""

    @abstractmethod
    def overridden(self, mixins: Sequence[type]) -> dict[str, Any]:
        """The oracle with some clauses replaced, as the members of a library."""

    @abstractmethod
    def mistakes(self) -> Catalogue:
        """Wrong variants of the oracle."""

    @abstractmethod
    def variants(self) -> Catalogue:
        """Correct variants with other arithmetic."""

    @abstractmethod
    def expect(self, case: Case, choices: C) -> Expectation | None:
        """A fixture's right answer under any choices, or `None` if they leave it open."""

    def probe(self, backend: Questioner) -> dict[str, Any]:
        """The choices that a backend's answers to small questions show, by name."""
        return {}

    def own_steps(self) -> Sequence[OwnStep]:
        """The steps in which to look for differences that no choice explains."""
        return ()

    def measure(self, backend: Questioner) -> list[Measurement]:
        """What is unusual in a backend's answers to small questions, as numbers."""
        return []

    def verifier(self) -> Verifier:
        raise NotImplementedError(f"verify does not judge {self.title}")

    def method(self) -> type[Method]:
        """How `cluster` and `sweep` fit it to a user's data."""
        raise NotImplementedError(f"{self.title} do not cluster rows")
