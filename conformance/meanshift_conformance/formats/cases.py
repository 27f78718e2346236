"""A case: one input, and what the specification expects of the answer."""

import hashlib
from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct, structs

Json: TypeAlias = dict[str, Any]
Precision: TypeAlias = Literal["float64", "float32"]
Tier: TypeAlias = Literal["core", "robust"]
Restriction: TypeAlias = Literal["one row", "k = 1", "k = n"]
RefusalKind: TypeAlias = Literal[
    "invalid_parameter",
    "not_fitted",
    "empty_input",
    "dimension_mismatch",
    "non_finite",
    "invalid_input",
    "model_file",
]


class Expectation(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The right answer.

    `tolerance` holds, for each precision at which the case is decided, the absolute bound on each
    inexact output. A required refusal without it holds at both. `error` is the kind of refusal,
    which binds only the oracle.
    """

    output: Json | None = None
    tolerance: dict[Precision, Json] | None = None
    refusal: Literal["required", "allowed"] | None = None
    error: RefusalKind | None = None

    def holds_at(self, precision: Precision) -> bool:
        if self.output is None:
            return self.refusal == "required" and precision in (self.tolerance or [precision])
        return precision in (self.tolerance or {"float64": {}})


class Again(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Ask once more, with the options in `adding`, and expect the same bytes.

    `process` says who is asked: the same process, a new one, or one at each of two thread counts.
    The outputs in `may_omit` may be missing from the later answer. With `within`, the answers
    need only agree that closely, under any numbering.
    """

    process: Literal["same", "new", "threads"] = "same"
    adding: Json = {}
    may_omit: list[str] = []
    within: Annotated[float, Meta(gt=0)] | None = None


class Recipe(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A large input that is made when it is needed, with `count` of whatever `grows`.

    Its rows form equal `groups`, `two` unequal ones, an even `cloud`, two groups that have `one`
    centre, two such `piles`, or a group with a `tail`. They are in order, unless `shuffled`.
    """

    count: Annotated[int, Meta(ge=3, le=1_000_000)]
    grows: Literal["rows", "new rows", "clusters", "columns"] = "rows"
    shape: Literal["groups", "two", "cloud", "one", "piles", "tail"] = "groups"
    shuffled: bool = False


class Varied(Struct, frozen=True, forbid_unknown_fields=True):
    """Calls that differ in one option, and what that option `must` do. Null leaves it out."""

    option: str
    values: Annotated[list[Any], Meta(min_length=2)]
    must: Literal["matter", "not matter", "continue", "descend", "improve"]


class Design(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a library does on purpose, and the laws allow for. The runner finds it out.

    On more than `samples_past` rows, k-means fits a random sample or random batches. Mean shift
    makes no cluster of fewer than `least_rows`, or of less than `least_share` of the rows. With
    `labels_only`, no fit gives centres.
    """

    refuses: tuple[Restriction, ...] = ()
    fewest_columns: int = 1
    most_columns: int | None = None
    samples_past: int | None = None
    least_rows: int = 1
    least_share: float = 0.0
    labels_only: bool = False

    def samples(self, rows: int) -> bool:
        return self.samples_past is not None and rows > self.samples_past


class Laws(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the judge of the essentials cannot tell from the input alone.

    The input is a plain one with every length times `unit`, and then `origin` added to every
    value. It is fitted `runs` times. With `hills`, each group that is wider than a window has one
    top, in its middle. With `settles`, ten passes of k-means from any start leave it at rest.
    `best` holds the centres of the best clusters of the plain input. With `far_row`, the last row
    ends alone only if it is a seed, and that is counted with the row moved about, or doubled.
    A sound k-means stays under the inertia `floor`, and with `rests` it ends nearly at rest. With
    `varied`, each run is a round of calls. With `recipe`, a large input follows the small one.
    """

    unit: Annotated[float, Meta(gt=0)] = 1.0
    origin: float = 0.0
    runs: Annotated[int, Meta(ge=1, le=1000)] = 1
    hills: bool = False
    settles: bool = False
    best: list[list[float]] | None = None
    far_row: Literal["moved", "doubled"] | None = None
    floor: Annotated[float, Meta(gt=0)] | None = None
    rests: bool = False
    varied: Varied | None = None
    recipe: Recipe | None = None


class Case(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """One fixture.

    A wrong answer is blamed on the first of `clauses` unless the judge can tell better.
    `overrides` holds what differs from `expect` in a profile. With `random_states`, the input is
    sent that many times, each with another `random_state`, and the answers are judged as a
    sample. A case with `laws` is an essential, and holds in every profile. One with none of
    `laws`, `expect` and `again` goes to the rounding-aware judge. The runner sets `design`.
    """

    format: Literal[1, 2, 3]
    id: Annotated[str, Meta(pattern=r"^[\w.-]+(/[\w-][\w.-]*)*$")]
    operation: str
    clauses: Annotated[list[str], Meta(min_length=1)]
    profiles: Annotated[list[str], Meta(min_length=1)]
    tier: Tier
    exposes: str
    input: Json
    random_states: Annotated[int, Meta(ge=1, le=100_000)] | None = None
    again: Again | None = None
    expect: Expectation | None = None
    overrides: dict[str, Expectation] = {}
    laws: Laws | None = None
    design: Design | None = None

    @property
    def is_essential(self) -> bool:
        return self.laws is not None

    def expectation(self, profile: str) -> Expectation | None:
        override = self.overrides.get(profile)
        if override is None or self.expect is None:
            return override or self.expect
        if override.refusal == "required":
            return override
        return structs.replace(
            override,
            output=(self.expect.output or {}) | (override.output or {}),
            tolerance=self.expect.tolerance if override.tolerance is None else override.tolerance,
        )

    def expecting(self, by_profile: Mapping[str, Expectation]) -> "Case":
        """This case for just these profiles, with each shared value written once."""
        first, *_ = by_profile.values()
        overrides = {
            profile: _difference(first, other)
            for profile, other in by_profile.items()
            if other != first
        }
        case = structs.replace(self, profiles=list(by_profile), expect=first, overrides=overrides)
        if any(case.expectation(profile) != own for profile, own in by_profile.items()):
            raise ValueError(f"{self.id}: an override cannot take away what the first profile has")
        return case


def random_state(draw: int) -> int:
    """A sample's seeds are scattered: neighbouring ones start alike in some sound generators."""
    return int.from_bytes(hashlib.sha256(b"%d" % draw).digest()[:4]) >> 1


def _difference(base: Expectation, other: Expectation) -> Expectation:
    known = base.output or {}
    changed = {
        name: value for name, value in (other.output or {}).items() if known.get(name) != value
    }
    tolerance = None if other.tolerance == base.tolerance and other.output else other.tolerance
    return structs.replace(other, output=changed or None, tolerance=tolerance)
