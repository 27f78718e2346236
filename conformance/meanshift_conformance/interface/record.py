"""What an algorithm gives the frame.

A part is imported when it is first asked for, so a backend's process loads no judge.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, cast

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

    def labels(self, operation: str, **given: Any) -> list[int] | None:
        """One for each row. No other question is put to a backend that gives no centres."""

    def supports(self, operation: str, **given: Any) -> bool:
        """Whether the input was asked, and drew any reply but `unsupported`."""


@dataclass(frozen=True, kw_only=True)
class Algorithm:
    """Each part is a module of `package`, under the same name in every algorithm.

    `clauses` has each rule in a line, by page, and `since` the version of each that is newer than
    1.0. `corrected` has, for each rule that 1.1 corrected, the profiles whose answers changed.
    The fixtures hold the expected values of the `stored_profiles`. An algorithm that
    `clusters_rows` has probes, and a part in `verify` and `cluster`.
    """

    package: str
    title: str
    clauses: Mapping[str, Mapping[str, str]]
    since: Mapping[str, str] = field(default_factory=dict)
    corrected: Mapping[str, Sequence[str]] = field(default_factory=dict)
    stored_profiles: Sequence[str]
    clusters_rows: bool = True

    @property
    def name(self) -> str:
        return self.package.rpartition(".")[2]

    def _part(self, name: str) -> Any:
        return import_module(f"{self.package}.{name}")

    def binder(self) -> Binder:
        return cast(Binder, self._part("binding"))

    def operations(self) -> Sequence[Operation[Any, Any]]:
        """How to judge an answer. The first is the algorithm itself."""
        return list(self._part("judge").OPERATIONS)

    def strategies(self) -> Strategies:
        """Generated inputs, by operation, for the options offered, a profile and a precision."""
        return dict(self._part("strategies").STRATEGIES)

    def overridden(self, mixins: Sequence[type]) -> dict[str, Any]:
        """The oracle with some clauses replaced, as the members of a library."""
        return dict(self._part("overriding").members(mixins))

    def mistakes(self) -> Catalogue:
        """Wrong variants of the oracle."""
        return cast("Catalogue", self._part("mistakes").CATALOGUE)

    def variants(self) -> Catalogue:
        """Correct variants with other arithmetic."""
        return cast("Catalogue", self._part("variants").CATALOGUE)

    def expect(self, case: Case, choices: Choices) -> Expectation | None:
        """A fixture's right answer under any choices, or `None` if they leave it open."""
        return cast("Expectation | None", self._part("exact.expecting").expect(case, choices))

    def probe(self, backend: Questioner) -> dict[str, Any]:
        """The choices that a backend's answers to small questions show, by name."""
        return self._part("probing").probe(backend) if self.clusters_rows else {}

    def own_steps(self) -> Sequence[OwnStep]:
        """The steps in which to look for differences that no choice explains."""
        return self._part("probing.own_steps").OWN_STEPS if self.clusters_rows else ()

    def measure(self, backend: Questioner) -> list[Measurement]:
        """What is unusual in a backend's answers to small questions, as numbers."""
        return self._part("probing.measuring").measure(backend) if self.clusters_rows else []

    def verifier(self) -> Verifier:
        return cast(Verifier, self._part("verifying"))

    def method(self) -> type[Method]:
        """How `cluster` and `sweep` fit it to a user's data."""
        return cast("type[Method]", self._part("exploring").METHOD)
