"""Tracking, smoothing and segmentation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ...registry.record import Algorithm, Binder, Strategies
from .clauses import CLAUSES, PROFILES, TITLE

if TYPE_CHECKING:
    from meanshift_reference.choices.vision import VisionChoices

    from ...formats.cases import Case, Expectation
    from ...judging.operations import Operation
    from ...registry.catalogue import Catalogue


class Vision(Algorithm["VisionChoices"]):
    name = "vision"
    title = TITLE
    clauses = CLAUSES
    stored_profiles = PROFILES

    def binder(self) -> Binder:
        from . import binding

        return binding

    def operations(self) -> Sequence[Operation[Any, Any]]:
        from .judge import OPERATIONS

        return OPERATIONS

    def strategies(self) -> Strategies:
        from .strategies import STRATEGIES

        return STRATEGIES

    def overridden(self, mixins: Sequence[type]) -> dict[str, Any]:
        from .overriding import members

        return members(mixins)

    def expect(self, case: Case, choices: VisionChoices) -> Expectation | None:
        from ...exact.admitting import Undecided
        from .exact.expecting import expectation

        operation = next(one for one in self.operations() if one.name == case.operation)
        try:
            return expectation(case.operation, operation.read_input(case.input), choices)[0]
        except Undecided:
            return None

    def mistakes(self) -> Catalogue:
        from .mistakes import CATALOGUE

        return CATALOGUE

    def variants(self) -> Catalogue:
        from .variants import CATALOGUE

        return CATALOGUE


ALGORITHM = Vision()
