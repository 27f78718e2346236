"""What every record of choices shares: each field is a step on which sound libraries differ."""

import math
import sys
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from ..errors import InvalidParameterError

T = TypeVar("T")


def choice(
    standard: T,
    clause: str,
    title: str,
    *,
    least: float = 0,
    most: float = math.inf,
    positive: bool = False,
) -> T:
    """A `Literal`, a list of them, a flag or a number. The limits apply to a number."""
    about = {"clause": clause, "title": title, "least": least, "most": most, "positive": positive}
    return field(default=standard, metadata=about)


@dataclass(frozen=True)
class Step:
    """One field of a record. `title` says what is chosen, in a few words for a report."""

    name: str
    kind: Any
    standard: Any
    clause: str
    title: str
    least: float
    most: float
    positive: bool

    @property
    def options(self) -> tuple[Any, ...]:
        """All that it may be, or nothing if it is a number or a list."""
        if get_origin(self.kind) is Literal:
            return get_args(self.kind)
        return (False, True) if self.kind is bool else ()

    @property
    def members(self) -> tuple[Any, ...]:
        """All that it may hold, if it is a list."""
        return get_args(get_args(self.kind)[0]) if get_origin(self.kind) is tuple else ()

    @property
    def allowed(self) -> str:
        if self.members:
            return "a list of some of " + ", ".join(map(spelt, self.members))
        if self.options:
            return "one of " + ", ".join(map(spelt, self.options))
        noun = "a whole number" if self.kind is int else "a number"
        low = f"above {self.least:g}" if self.positive else f"of at least {self.least:g}"
        high = f" and at most {self.most:g}" if self.most < math.inf else ""
        return f"{noun} {low}{high}"

    def allows(self, value: object) -> bool:
        if self.members:
            return isinstance(value, list | tuple) and all(one in self.members for one in value)
        if self.options:
            return any(type(value) is type(one) and value == one for one in self.options)
        if isinstance(value, bool) or not isinstance(value, int | self.kind):
            return False
        if sys.float_info.max < value < math.inf:  # a whole number that no float holds
            return False
        return bool(self.least <= value <= self.most and (value > self.least or not self.positive))


@dataclass(frozen=True)
class Choices:
    """The defaults of a subclass are the `standard` profile."""

    def __post_init__(self) -> None:
        for name, step in steps(type(self)).items():
            if not step.allows(value := getattr(self, name)):
                raise InvalidParameterError(f"{name} must be {step.allowed}, not {spelt(value)}")
            if step.kind is float:  # a file may write it as a whole number of any size
                object.__setattr__(self, name, float(value))
            if step.members:  # and a list in any order
                object.__setattr__(self, name, tuple(one for one in step.members if one in value))

    def differences(self, other: "Choices") -> list[Step]:
        own = steps(type(self)).values()
        return [step for step in own if getattr(self, step.name) != getattr(other, step.name)]


def steps(record: type[Choices]) -> dict[str, Step]:
    return _steps(record)  # type: ignore[arg-type]  # mypy takes a frozen class for unhashable


@cache
def _steps(record: type[Choices]) -> dict[str, Step]:
    kinds = get_type_hints(record)
    return {f.name: Step(f.name, kinds[f.name], f.default, **f.metadata) for f in fields(record)}


def spelt(value: object) -> str:
    """A value as a profile file holds it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(spelt, value))}]"
    return f'"{value}"' if isinstance(value, str) else repr(value)
