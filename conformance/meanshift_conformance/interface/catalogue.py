"""Variants of the oracle, wrong or right: each is a small class that overrides a clause."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias, TypeVar

from ..formats.cases import Precision

Kind: TypeAlias = Literal["mistakes", "variants"]
T = TypeVar("T", bound=type)


class Choosing:
    """A variant that makes the choices given as its class's keywords, whatever the profile's."""

    options: ClassVar[dict[str, object]]

    def __init_subclass__(cls, **options: object) -> None:
        cls.options = options


@dataclass(frozen=True)
class Variant:
    """`clause` is the one that a wrong variant breaks; `profile` is one in which it is wrong.

    A `defensible` mistake breaks the profile's rule in a way that a sound library may intend, so a
    report calls it a choice and not a bug.
    """

    id: str
    algorithm: str
    mixin: type
    clause: str = ""
    profile: str = "standard"
    precision: Precision = "float64"
    defensible: bool = False

    @property
    def summary(self) -> str:
        """The first paragraph of the class's docstring."""
        return " ".join(inspect.cleandoc(self.mixin.__doc__ or "").split("\n\n")[0].split())


class Catalogue(dict[str, Variant]):
    def __init__(self, algorithm: str) -> None:
        self.algorithm = algorithm

    def add(
        self,
        id: str,
        clause: str = "",
        profile: str = "standard",
        precision: Precision = "float64",
        defensible: bool = False,
    ) -> Callable[[T], T]:
        def register(mixin: T) -> T:
            if id in self:
                raise ValueError(f"two variants have the id {id}")
            self[id] = Variant(id, self.algorithm, mixin, clause, profile, precision, defensible)
            return mixin

        return register


def overridden(base: T, family: type, mixins: Sequence[type]) -> T:
    """`base` with those of the mixins that subclass `family` put in front of it."""
    # `issubclass` would search every subclass of an abstract class, and there are thousands.
    classes = [mixin for mixin in mixins if family in mixin.__mro__]
    classes.append(base)
    # Python refuses a class that is listed before its own subclass.
    bases = [c for c in classes if not any(c in o.__mro__[1:] for o in classes)]
    return type(base)(base.__name__, tuple(dict.fromkeys(bases)), {})
