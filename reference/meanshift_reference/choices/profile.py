"""A profile: one record of choices for each algorithm, built in or read from a file."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

from ..errors import InvalidParameterError
from . import flat, kernel, kmeans, vision
from .claims import Claims
from .flat import FlatChoices
from .kernel import KernelChoices
from .kmeans import KMeansChoices
from .record import Choices, spelt, steps
from .vision import VisionChoices

FORMAT = 1
LARGEST_FILE = 2**16  # bytes


@dataclass(frozen=True)
class Profile:
    """`name` is what `--profile` takes: a built-in name, or the path of a file."""

    name: str = "standard"
    flat: FlatChoices = field(default_factory=FlatChoices)
    kmeans: KMeansChoices = field(default_factory=KMeansChoices)
    kernel: KernelChoices = field(default_factory=KernelChoices)
    vision: VisionChoices = field(default_factory=VisionChoices)
    claims: Claims = field(default_factory=Claims)

    def record(self, table: str) -> Choices:
        found: Choices = getattr(self, table)
        return found

    def with_values(self, table: str, values: Mapping[str, Any]) -> "Profile":
        changed: dict[str, Any] = {table: replace(self.record(table), **values)}
        return replace(self, **changed)

    def as_text(self) -> str:
        """The shortest file that gives these choices."""
        lines = [f"format = {FORMAT}"]
        for table in TABLES:
            own = self.record(table)
            differing = own.differences(STANDARD.record(table))
            lines += [f"{table}.{s.name} = {spelt(getattr(own, s.name))}" for s in differing]
        return "\n".join(lines)


ProfileLike: TypeAlias = str | os.PathLike[str] | Profile
STANDARD = Profile()
NAMED: dict[str, Mapping[str, Any]] = {
    "flat": flat.PROFILES,
    "kmeans": kmeans.PROFILES,
    "kernel": kernel.PROFILES,
    "vision": vision.PROFILES,
}
TABLES = (*NAMED, "claims")
# An algorithm that a profile does not mention follows `standard`.
PROFILES = {
    name: Profile(name, **{table: own[name] for table, own in NAMED.items() if name in own})
    for named in NAMED.values()
    for name in named
}


def load_profile(source: ProfileLike) -> Profile:
    """A built-in profile by its name, or a profile file by its path."""
    if isinstance(source, Profile):
        return source
    if isinstance(source, str) and source in PROFILES:
        return PROFILES[source]
    if not (isinstance(source, str | os.PathLike) and os.path.isfile(source)):
        raise InvalidParameterError(
            f"profile must be one of {', '.join(PROFILES)} or a profile file, not {source!r}"
        )
    name = os.fspath(source)
    try:
        if os.path.getsize(name) > LARGEST_FILE:
            raise ValueError(f"it is larger than {LARGEST_FILE} bytes")
        text = Path(name).read_text(encoding="utf-8-sig")
    except (OSError, ValueError) as error:
        raise InvalidParameterError(f"{name} cannot be read as a profile: {error}") from None
    return parse_profile(name, text)


def parse_profile(name: str, text: str) -> Profile:
    def refuse(message: str, *keys: str) -> InvalidParameterError:
        return InvalidParameterError(f"{name}{_line(text, keys)}: {message}")

    try:
        content = tomllib.loads(text)
    except (ValueError, RecursionError) as error:  # also for a number with too many digits
        raise refuse(f"it is not TOML: {error}") from None
    if spelt(content.get("format")) != str(FORMAT):
        raise refuse(f"a profile file needs the line format = {FORMAT}", "format")
    profile = Profile(name)
    for table, values in content.items():
        if table == "format":
            continue
        if table not in TABLES or not isinstance(values, dict):
            tables = ", ".join(f"[{known}]" for known in TABLES)
            raise refuse(f"{table!r} is not one of the tables {tables}", table)
        known = steps(type(profile.record(table)))
        for key, value in values.items():
            if key not in known:
                raise refuse(f"[{table}] has no {key!r}; it has {', '.join(known)}", table, key)
            if not known[key].allows(value):
                raise refuse(f"{key} must be {known[key].allowed}, not {spelt(value)}", table, key)
        try:
            profile = profile.with_values(table, values)
        except InvalidParameterError as error:
            raise refuse(str(error), table) from None
    return profile


def _line(text: str, keys: tuple[str, ...]) -> str:
    """tomllib keeps no positions, so each key is looked for after the one before it."""
    at = 0
    for key in keys:
        found = re.compile(rf"""^[ \t\["']*{re.escape(key)}\b""", re.MULTILINE).search(text, at)
        if not found:
            return ""
        at = found.start()
    return ", line " + str(text.count("\n", 0, at) + 1) if keys else ""
