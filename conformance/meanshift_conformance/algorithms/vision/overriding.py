"""The oracle with some clauses replaced, as a library that can be judged like any other."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from meanshift_reference import vision
from meanshift_reference.vision.profiles import PROFILES, Profile

from ...registry.catalogue import overridden
from .binding import SIGNATURES


def members(mixins: Sequence[type]) -> dict[str, Any]:
    """A mixin subclasses one of a `Profile`'s rules, and applies wherever those rules do."""
    profiles = {
        name: Profile(**{job: _with(rules, mixins) for job, rules in vars(profile).items()})
        for name, profile in PROFILES.items()
    }

    def under_these(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def call(*arguments: Any, profile: str = "standard", **options: Any) -> Any:
            return function(*arguments, profile=profiles[profile], **options)

        return call

    return {name: under_these(getattr(vision, name)) for name in SIGNATURES}


def _with(rules: type, mixins: Sequence[type]) -> Any:
    return overridden(rules, object, [m for m in mixins if issubclass(rules, m.__bases__)])
