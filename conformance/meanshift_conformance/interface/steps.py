"""What an algorithm tells the diagnosis about steps that no choice describes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..formats.cases import Json


@dataclass(frozen=True)
class OwnStep:
    """A step that a sound library may do in a way of its own.

    A case depends on the step if one of `ways` changes the oracle's answer. Each is some choices,
    or the id of a mistake. So many cases depend on some steps that only a measurement can show
    them to be the cause. Other steps show by themselves: in one optional `output`, in one `area`
    of the comparisons, or in an answer where they are plainly `seen`. A case also shows the step if
    it passes under the choices of `left_open`, or once its `option` is taken away.
    """

    sentence: str
    clauses: Sequence[str]
    ways: Sequence[Mapping[str, Any] | str] = ()
    may_refuse: bool = False
    needs_measurement: bool = False
    output: str = ""
    area: str = ""
    seen: Callable[[Json, Json], bool] | None = None
    left_open: Mapping[str, Any] | None = None
    option: str = ""


@dataclass(frozen=True)
class Measurement:
    """A fact about a library that leads to a line of its code, such as "no row moved".

    It is about the step of `clause`, and is shown beside a bug that breaks one of `laws`.
    `accounts_for` tells from an input and an output that this fact made the answer what it is.
    `bears_on` tells from an input whether the fact could have any part in its answer.
    `witness` is an operation and an input on which it breaks a law. Some libraries document a fact
    that `may_be_meant` as their default.
    """

    text: str
    clause: str = ""
    laws: Sequence[str] = ()
    is_another_algorithm: bool = False
    may_be_meant: bool = False
    witness: tuple[str, Json] | None = None
    accounts_for: Callable[[Json, Json], bool] | None = None
    bears_on: Callable[[Json], bool] | None = None
