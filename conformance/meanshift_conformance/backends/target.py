"""What the user asked to have judged: a Python backend by name, or a command."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from meanshift_reference.choices.profile import PROFILES, load_profile

from ..errors import CannotJudgeError, refusals_as_errors
from ..formats.cases import Precision
from . import bundled, shell
from .building import build_first
from .process import START_TIMEOUT, Launch, ProcessBackend


@dataclass(frozen=True)
class Target:
    """`profile` and `precision`, if given, replace what the backend declares.

    `options` are a Python library's own, each as NAME=VALUE.
    """

    backend: str | Sequence[str]
    profile: str | None = None
    precision: Precision | None = None
    start_timeout: float = START_TIMEOUT
    options: Sequence[str] = ()

    def open(self) -> ProcessBackend:
        if self.profile:
            with refusals_as_errors():
                load_profile(self.profile)
        if isinstance(self.backend, str):
            serve = f"{__package__}.serve"
            command = [sys.executable, "-P", "-m", serve, self.backend, *self.options]
        elif self.options:
            raise CannotJudgeError("--option is for Python backends; a program's go after --")
        else:
            build_first(command := list(self.backend))
        return ProcessBackend(Launch(command, self.label, self.profile, self.start_timeout))

    @property
    def label(self) -> str:
        return self.backend if isinstance(self.backend, str) else shell.join(self.backend)

    @property
    def files(self) -> list[Path]:
        """Those that may hold the backend's source or program."""
        words = list(self.backend)
        if isinstance(self.backend, str):
            source = self.backend.rpartition(":")[0] or self.backend
            words = [self.backend, source, source.replace(".", "/") + ".py"]
        return [Path(word) for word in words if os.path.isfile(word)]

    @property
    def profile_file(self) -> Path | None:
        return Path(self.profile) if self.profile and self.profile not in PROFILES else None

    @property
    def is_bundled(self) -> bool:
        return isinstance(self.backend, str) and self.backend in bundled.NAMES

    @property
    def bundled_known_failures(self) -> Path | None:
        return self._bundled_file("toml")

    def bundled_known_failures_of(self, version: str) -> Path | None:
        """What an earlier major version of the library fails besides."""
        major = version.partition(".")[0]
        return self._bundled_file(f"{major}.toml") if major.isdecimal() else None

    def _bundled_file(self, ending: str) -> Path | None:
        if not self.is_bundled:
            return None
        path = Path(bundled.__file__).with_name(f"{self.backend}.{ending}")
        return path if path.exists() else None

    def command_line(self, subcommand: str, *options: str) -> str:
        """A shell command that runs this target again."""
        options = (*(word for own in self.options for word in ("--option", own)), *options)
        if self.profile:
            options = ("--profile", self.profile, *options)
        if self.precision:
            options = ("--precision", self.precision, *options)
        if isinstance(self.backend, str):
            return shell.join(["meanshift-spec", subcommand, self.backend, *options])
        return shell.join(["meanshift-spec", subcommand, *options, "--", *self.backend])
