"""What a judge finds, and the report of a whole run."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from .cases import Json
from .protocol import Hello

Verdict: TypeAlias = Literal["pass", "fail", "known", "unsupported", "inconclusive", "error"]
# Gravest first, but for a change, which is from a baseline and may be for the better.
Kind: TypeAlias = Literal["bug", "unexplained", "limit", "choice", "unchecked", "change"]
Tally: TypeAlias = dict[Verdict, int]


# What a report says for a choice's value that only stands for "more than was measured".
UNMEASURED = {"2147483647": "none, or over 1,100"}


class Comparison(Struct, frozen=True, omit_defaults=True):
    """One area of one answer. `summary` holds no values, so that like failures can be grouped."""

    area: str
    verdict: Verdict
    clause: str | None = None
    summary: str = ""
    expected: Any = None
    got: Any = None
    where: str = ""

    @property
    def is_broken(self) -> bool:
        return self.verdict in ("fail", "error")


def verdict_of(comparisons: Iterable[Comparison]) -> Verdict:
    """The gravest verdict. An absent output does not stop a case from passing."""
    found = {comparison.verdict for comparison in comparisons}
    order: tuple[Verdict, ...] = ("error", "fail", "inconclusive", "pass")
    return next((verdict for verdict in order if verdict in found), "unsupported")


class Result(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One case. `likely` names the mistakes that reproduce the answer; `reason` excuses it.

    `sklearn` is how live scikit-learn did on the case: it `conforms`, `departs` from the fixture,
    or departs with the same answer as the backend (`departs-alike`).
    """

    case: str
    clauses: list[str]
    verdict: Verdict
    algorithm: str
    comparisons: list[Comparison]
    likely: list[str] = []
    reason: str = ""
    kind: Kind | None = None  # what the known-failures file calls it
    sklearn: Literal["conforms", "departs", "departs-alike"] | None = None
    input: Json | None = None
    shrunk: bool = False  # in a finding's example: `input` is what is left of the case's own
    centers: Any = None  # in a finding's example: the backend's
    oracle_centers: Any = None  # and the oracle's, where the input fixes them
    exposes: str = ""
    message: str = ""  # of a refusal or an error
    stderr: str = ""
    rerun: str = ""
    seconds: float = 0
    how: str = ""  # the failure, as a known-failures file pins it
    changed: str = ""  # how its answer differs from the one that such a file holds
    alone: Literal["fails", "passes"] | None = None  # when it was repeated in a new process
    by_chance: bool = False  # its fault comes and goes with an unseeded start

    @property
    def broken(self) -> list[Comparison]:
        return [comparison for comparison in self.comparisons if comparison.is_broken]

    @property
    def is_failure(self) -> bool:
        return self.verdict in ("fail", "error")


class Area(Struct, frozen=True):
    algorithm: str
    area: str
    tally: Tally


class Mistake(Struct, frozen=True):
    """A wrong variant that gives the backend's own answers on the cases that it explains."""

    id: str
    clause: str
    summary: str
    explains: list[str]


class Group(Struct, frozen=True):
    """Cases with one verdict and one cause, the clearest example first."""

    verdict: Verdict
    cause: str
    clause: str | None
    cases: list[str]


class Finding(Struct, frozen=True):
    """One cause. `example` is its clearest case, judged under the backend's own choices."""

    kind: Kind
    algorithm: str
    clause: str | None
    summary: str
    cases: list[str]
    known: bool = False
    example: Result | None = None


class Choice(Struct, frozen=True):
    """A choice or a claim, with each value as a profile file spells it."""

    table: str
    name: str
    title: str
    clause: str
    yours: str
    profile: str
    standard: str


class Report(Struct, frozen=True, kw_only=True):
    """`status` is the exit status. `stale` holds known failures that no longer apply."""

    format: Literal[1] = 1
    spec: str
    backend: Hello
    profile: str
    baseline: str = ""  # the folder, if the run was held to one
    status: int
    conclusion: str
    statement: str = ""
    scope: list[str] = []  # the library's own restrictions, and the sizes that were tried
    next_step: str = ""
    findings: list[Finding] = []
    choices: list[Choice] = []
    summary: Tally
    areas: list[Area]
    mistakes: list[Mistake]
    groups: list[Group]
    stale: list[str]
    notes: list[str]
    results: list[Result]
