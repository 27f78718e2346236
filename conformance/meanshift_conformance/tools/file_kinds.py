"""The kinds of file that the commands write, and how an earlier one is told from any other file."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..errors import CannotJudgeError


@dataclass(frozen=True)
class FileKind:
    """`holds` may also raise an error that says what is wrong with the file."""

    name: str
    holds: Callable[[Path], object]

    def why_not(self, path: Path) -> str:
        try:
            return "" if self.holds(path) else f"is not {self.name}"
        except (CannotJudgeError, ValueError) as error:
            return f"is not {self.name} ({error})"


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def _head(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(2**20)


def _starting(pattern: str) -> Callable[[Path], object]:
    return lambda path: re.match(pattern, _head(path))


def _json_with(*keys: str) -> Callable[[Path], object]:
    def holds(path: Path) -> bool:
        try:
            return _head(path).lstrip().startswith("{") and {*keys} <= {*json.loads(_text(path))}
        except (ValueError, RecursionError):
            return False

    return holds


def _is_summary(path: Path) -> bool:
    """A page into which a summary was pasted has other headings."""
    title, _, rest = _head(path).partition("\n")
    return bool(re.match("## .* against specification ", title)) and "\n#" not in f"\n{rest}"


def _is_statement(path: Path) -> object:
    line = "(meanshift-spec, on |Nothing may be claimed from this run).*"
    return re.fullmatch(rf"{line}(\n\n\| Of \| Choice \|.*(\n\|.*)+)?\s*", _head(path))


def _is_profile(path: Path) -> object:
    from meanshift_reference.choices.profile import load_profile

    return load_profile(path)


def _is_known_failures(path: Path) -> object:
    from ..known_failures.entries import KnownFailures

    # A profile with no choices would read as a list with no failures.
    return KnownFailures.read(path) and not _head(path).startswith("# The choices of ")


def _is_known_bugs(path: Path) -> object:
    from ..baselines.folder import read_bugs

    return read_bugs(path)


def _is_answers(path: Path) -> object:
    from ..baselines.folder import Answers

    return Answers.read(path)


def _is_centers(path: Path) -> bool:
    """Names over rows of floats as Python spells them, with the line ends of `csv.writer`."""
    number = rb"-?(\d+\.\d+|\d(\.\d+)?e[-+]\d+)"
    with path.open("rb") as file:
        rows = [
            re.fullmatch(rb"%s([,\t]%s)*\r\n" % (number, number), row) for row in islice(file, 99)
        ]
    # A name may hold a line break, so the header may take several lines.
    return bool(rows) and not rows[0] and all(rows[len(rows) // 2 or 1 :])


def _is_plot(path: Path) -> bool:
    return b"Matplotlib" in path.read_bytes()  # in the metadata of each format


def _is_picture(path: Path) -> bool:
    from PIL import Image

    try:
        Image.open(path).close()
    except (OSError, Image.DecompressionBombError):
        return False
    return True


def _is_label_picture(path: Path) -> bool:
    from PIL import Image

    if path.suffix.lower() == ".npy":
        with path.open("rb") as file:
            header = rb"(?s)\x93NUMPY.*'[<>]i4'.*'shape': \(\d+, \d+\)"
            return bool(re.match(header, file.read(128)))
    if not _is_picture(path):
        return False
    with Image.open(path) as image:
        return image.mode.startswith("I")


def _is_film(path: Path) -> bool:
    from .media.clips import open_clip

    with open_clip(path):
        return True


REPORT = FileKind("a JSON report of check", _json_with("spec", "backend", "results"))
JUNIT = FileKind(
    "a JUnit report of check",
    _starting(r'<\?xml.*\s*<testsuites>\s*<testsuite name="[^"]* against specification '),
)
SUMMARY = FileKind("a Markdown summary of check alone", _is_summary)
STATEMENT = FileKind("a statement alone", _is_statement)
PROFILE = FileKind("a profile", _is_profile)
KNOWN_FAILURES = FileKind("a list of known failures", _is_known_failures)
KNOWN_BUGS = FileKind("a list of known bugs", _is_known_bugs)
ANSWERS = FileKind("a file of recorded answers", _is_answers)
FIXTURE = FileKind("a fixture", _json_with("id", "operation", "input"))
SCHEMA = FileKind("a JSON schema", _json_with("$schema"))
MODEL = FileKind("a saved model", _json_with("estimator", "parameters", "results"))
LABELLED_ROWS = FileKind(
    "a table whose last column is cluster",
    _starting(r'(?:"[^"]*"|[^"\n])*[,;\t]cluster(_\d+)?\n'),
)
CENTERS = FileKind("a table of centres", _is_centers)
PLOT = FileKind("a plot", _is_plot)
PICTURE = FileKind("a picture", _is_picture)
LABEL_PICTURE = FileKind("a picture of labels", _is_label_picture)
FILM = FileKind("a video or an animation", _is_film)
TRACK = FileKind("a table of a track", _starting("frame,x,y,width,height,similarity,lost"))
