"""Each folder of conformance/adapters that has a library.toml, and what that file holds."""

import shlex
import tomllib
from pathlib import Path

import msgspec
from msgspec import Struct

from meanshift_conformance.formats.cases import Json
from meanshift_conformance.formats.verdicts import Kind

ADAPTERS = Path(__file__).parents[2] / "adapters"


class Snippet(Struct, frozen=True, forbid_unknown_fields=True):
    """A few lines that show a bug with none of our code.

    `command` runs them, and the file's name goes last unless it holds `{}`, which stands for the
    name without its ending. They must print `prints`, and fail if and only if `fails` is set.
    `right` is a sentence that gives the right answer.
    """

    file: str
    command: str = "python"
    prints: str = ""
    fails: bool = False
    right: str = ""

    @property
    def words(self) -> list[str]:
        if "{}" in self.command:
            return shlex.split(self.command.format(Path(self.file).stem))
        return [*shlex.split(self.command), self.file]


class Example(Struct, frozen=True, forbid_unknown_fields=True):
    """A small request, with the outputs that show a fault: the oracle's, and the library's.

    Where the library fails, `gives` has an `error`, which is a part of its message. The oracle
    refuses extreme units, so it is given every length as a multiple of `unit`. It follows
    `standard`, or with `own_rules` the library's profile.
    """

    operation: str
    input: Json
    right: Json
    gives: Json
    unit: float = 1
    own_rules: bool = False


class Cause(Struct, frozen=True, forbid_unknown_fields=True):
    """What reading the library's source adds to a finding.

    `of` is a claim that the profile gives up, or the opening words of a known failure's reason.
    With `breaks` or `beyond_cases`, it is the whole summary of a fault of that `kind`. `breaks` has
    patterns for the causes under which the baseline knows the fault, such as `"kmeans: ES-MEAN"`,
    and `beyond_cases` says that the baseline does not know it.

    `clauses` are the rules in which the cause lies, which need not be those of the cases that show
    it. A refresh lists under this cause any new failure that matches `cases`, and leaves others to
    be traced.
    """

    of: str
    clauses: list[str] = []
    cases: list[str] = []
    why: str = ""
    snippet: Snippet | None = None
    example: Example | None = None
    breaks: list[str] = []
    beyond_cases: bool = False
    kind: Kind = "bug"


class Library(Struct, frozen=True, forbid_unknown_fields=True):
    """Commands run in the folder, and paths start there. Our own port has no `package`.

    A library with a `profile` is held to every exact case, but for its `known_failures`. One with
    none is held to the laws and to its own answers, and is described by its baseline's profile.

    `moot` clauses decide nothing under its choices, or test only our adapter, so their cases show
    nothing.
    `size` is the most rows that the large cases are given. It is fixed, so that every run is the
    same, and is raised only if a listed fault needs more.

    `advice` says who meets its faults, and what to do. `does` has a sentence, from the source, for
    each step that its profile cannot describe, under a key such as `"kmeans.empty"`.
    """

    id: str
    name: str
    version: str
    language: str
    judged: str
    advice: str = ""
    does: dict[str, str] = {}
    package: str = ""
    build: list[str] = []
    backend: str = ""
    command: str = ""
    profile: str = ""
    known_failures: str = ""
    moot: list[str] = []
    size: int = 300
    cause: list[Cause] = []

    def cause_of(self, reason: str) -> Cause:
        return next((cause for cause in self.cause if reason.startswith(cause.of)), Cause(""))

    @property
    def folder(self) -> Path:
        return ADAPTERS / self.id

    @property
    def results(self) -> Path:
        return self.folder / "results.json"

    @property
    def baseline(self) -> Path:
        return self.folder / "baseline"

    @property
    def choices(self) -> str:
        """The name of the profile that describes it, or that profile's path."""
        return self.profile or "baseline/profile.toml"

    @property
    def target(self) -> list[str]:
        """The last words of a command that judges it."""
        return [self.backend] if self.backend else ["--", *shlex.split(self.command)]


def libraries() -> dict[str, Library]:
    return {
        path.parent.name: msgspec.convert(
            {"id": path.parent.name} | tomllib.loads(path.read_text(encoding="utf-8")), Library
        )
        for path in sorted(ADAPTERS.glob("*/library.toml"))
    }
