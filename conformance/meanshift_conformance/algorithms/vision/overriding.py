"""The oracle with some clauses replaced, as a library that can be judged like any other."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from meanshift_reference import vision
from meanshift_reference.choices.profile import load_profile
from meanshift_reference.choices.vision import VisionChoices
from meanshift_reference.vision.profiles import Rulebook, rulebook

from ...interface.catalogue import overridden
from .binding import SIGNATURES


def members(mixins: Sequence[type]) -> dict[str, Any]:
    """A mixin subclasses one of a `Rulebook`'s rules, and applies wherever those rules do."""

    @functools.cache
    def rules_under(choices: VisionChoices) -> Rulebook:
        jobs = vars(rulebook(choices)).items()
        return Rulebook(**{job: _with(rules, mixins) for job, rules in jobs})

    def under_these(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def call(*arguments: Any, profile: str = "standard", **options: Any) -> Any:
            return function(
                *arguments, profile=rules_under(load_profile(profile).vision), **options
            )

        return call

    return {name: under_these(getattr(vision, name)) for name in SIGNATURES}


def _with(rules: type, mixins: Sequence[type]) -> Any:
    return overridden(rules, object, [m for m in mixins if issubclass(rules, m.__bases__)])
