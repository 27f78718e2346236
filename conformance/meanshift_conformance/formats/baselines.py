"""A baseline's files: its known bugs, and for each algorithm a heading and a line an input."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from .cases import Json, Precision

Outcome = Literal["answers", "refuses", "declines", "raises", "crashes", "hangs"]


class Offer(Struct, frozen=True, omit_defaults=True):
    """Of one operation. It is `by_chance` if a request that was repeated got another answer.

    `outputs` are in every answer. A baseline leaves them out, since each of its lines has its own.
    """

    options: list[str]
    precision: Precision = "float64"
    by_chance: bool = False
    outputs: list[str] = []


class Heading(Struct, frozen=True, kw_only=True):
    """The first line. `choices` is what the probes read, and serves only to explain a change.

    `met` has, for each cause of a known bug, the share of a short search's inputs that met it.
    """

    format: Literal[1]
    spec: str
    backend: str
    version: str
    lines: int = 0  # how many follow
    operations: dict[str, Offer]
    choices: dict[str, str] = {}
    met: dict[str, float] = {}


class Held(Struct, frozen=True, omit_defaults=True):
    """What a library answers to one input, as far as rounding and chance leave it alone.

    `input` is a checksum. `does` is "varies" if not even the outcome is held, and "unasked" for a
    case that was left out. `loose` names the outputs that it gives, but that are not held.
    `sample` has measures of many fits, where chance decides each one. `breaks` has the causes for
    which the case breaks a law, and `shows` that of a known bug which only its exact answer shows.
    `size` is how far a case that grows was taken.
    """

    id: str = ""
    input: str = ""
    does: Outcome | Literal["varies", "unasked"] = "answers"
    output: Json = {}
    loose: list[str] = []
    sample: dict[str, list[float]] = {}
    breaks: list[str] = []
    shows: str = ""
    size: int = 0

    @property
    def is_whole(self) -> bool:
        return self.does not in ("varies", "unasked") and not self.loose

    @property
    def says_much(self) -> bool:
        """Whether it holds some value of the result."""
        return any(part != "input_unchanged" and ".shape" not in part for part in self.output)


class KnownBug(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`causes` are the ways in which it shows, and `example` is a case that shows it."""

    reason: Annotated[str, Meta(pattern=r"\S")]
    causes: list[str]
    example: str = ""


class KnownBugs(Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal[1]
    bug: list[KnownBug] = []
