"""Conformance for kernel mean shift and the bandwidth rules."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ...registry.record import Algorithm, Binder, Questioner, Strategies, Verifier
from .. import calling
from .clauses import CLAUSES, CORRECTED, PROFILES, TITLE

if TYPE_CHECKING:
    from meanshift_reference.choices.kernel import KernelChoices

    from ...formats.cases import Case, Expectation
    from ...judging.operations import Operation
    from ...registry.catalogue import Catalogue
    from ...registry.steps import Measurement, OwnStep
    from ...tools.exploring.methods import Method


class Kernel(Algorithm["KernelChoices"]):
    name = "kernel"
    title = TITLE
    clauses = CLAUSES | calling.clauses("KS")
    since = calling.since("KS")
    corrected = CORRECTED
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

    def mistakes(self) -> Catalogue:
        from .mistakes import CATALOGUE

        return CATALOGUE

    def variants(self) -> Catalogue:
        from .variants import CATALOGUE

        return CATALOGUE

    def expect(self, case: Case, choices: KernelChoices) -> Expectation | None:
        from .exact.expecting import expect

        return expect(case, choices)

    def probe(self, backend: Questioner) -> dict[str, Any]:
        from .probing import probe

        return probe(backend)

    def own_steps(self) -> Sequence[OwnStep]:
        from .probing.own_steps import OWN_STEPS

        return OWN_STEPS

    def measure(self, backend: Questioner) -> list[Measurement]:
        from ..measuring import measure_mean_shift

        return measure_mean_shift(backend, "kernel_mean_shift")

    def verifier(self) -> Verifier:
        from . import verifying

        return verifying

    def method(self) -> type[Method]:
        from .exploring import METHOD

        return METHOD


ALGORITHM = Kernel()
