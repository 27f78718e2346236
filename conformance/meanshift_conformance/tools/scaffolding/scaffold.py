"""One adapter's files, and the steps that lead from them to a check in CI."""

import json
import os
import re
import textwrap
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

from .languages import FITS, LANGUAGES, Language

TEMPLATES = Path(__file__).parents[2] / "templates"
FILLED = ".tmpl"  # the ending of a template in which each @name@ is replaced
WORKFLOW = "conformance.yml"


@dataclass(frozen=True)
class NextStep:
    text: str
    commands: tuple[str, ...] = ()


@dataclass(frozen=True)
class Scaffold:
    language_name: str
    algorithm: str
    folder: Path

    @property
    def language(self) -> Language:
        return LANGUAGES[self.language_name]

    def files(self) -> dict[Path, str]:
        own = TEMPLATES / self.language_name
        sources = {path.relative_to(own): path for path in own.rglob("*") if path.is_file()}
        sources |= {Path(path.name): path for path in TEMPLATES.glob(f"*{FILLED}")}
        values, files = self._values(), {}
        for name, source in sorted(sources.items()):
            text = source.read_text(encoding="utf-8")
            if name.suffix == FILLED:
                name, text = name.with_suffix(""), re.sub(r"@(\w+)@", lambda m: values[m[1]], text)
            files[self.folder / name] = text
        if self.language.ignored:
            files[self.folder / ".gitignore"] = f"{self.language.ignored}\n"
        return files

    def steps(self) -> list[NextStep]:
        language = self.language
        target = language.target.replace(":", os.pathsep)  # in Java's class path
        workflow = f"Commit this folder, and move `{WORKFLOW}` to `.github/workflows/`."
        if not suite_address():
            workflow += " Set SUITE in it to where meanshift-spec is installed from."
        return [
            NextStep(
                "Build the adapter, and see that it works.",
                (language.build, f"meanshift-spec smoke {target}"),
            ),
            NextStep(
                f"Add your library to `{language.build_file}`. In `{language.adapter}`, call it"
                f" from `fit`, and give its name and version. Delete `{language.stand_in}`."
            ),
            NextStep(
                "Build again, and find its bugs.",
                (language.build, f"meanshift-spec check --essentials {target}"),
            ),
            NextStep(
                "Record its answers, and hold it to them from then on.",
                (
                    f"meanshift-spec record --out baseline {target}",
                    f"meanshift-spec check --baseline baseline {target}",
                ),
            ),
            NextStep(workflow),
        ]

    def _values(self) -> dict[str, str]:
        language, fit = self.language, FITS[self.algorithm]
        place = _place_in_repository(self.folder)
        return {
            "title": fit.title,
            "operation": fit.operation,
            "class": fit.estimator,
            "function": fit.function if language.camel_case else fit.operation,
            "parameter": fit.parameter,
            "getter": fit.getter,
            "Getter": fit.getter.title(),
            "options": fit.options,
            "stand_in": language.stand_in,
            "needs": language.needs,
            "steps": "\n\n".join(_as_markdown(n, step) for n, step in enumerate(self.steps(), 1)),
            "suite": _in_workflow(suite_address()),
            "working_directory": _in_workflow(place.as_posix()),
            "baseline_path": _in_workflow((place / "baseline").as_posix()),
            "setup": textwrap.indent(language.setup, " " * 6),
            "linux_build": language.build,
            "linux_target": language.target,
        }


def suite_address() -> str:
    """What pip installed the suite from, if another machine can install it from there too."""
    origin = json.loads(distribution("meanshift-spec").read_text("direct_url.json") or "{}")
    url: str = origin.get("url", "")
    if not url.startswith("https://"):
        return ""
    if checkout := origin.get("vcs_info"):
        return f"{checkout['vcs']}+{url}@{checkout['commit_id']}"
    return url


def _place_in_repository(folder: Path) -> Path:
    """With no repository yet, the working directory is taken for its root, or else the folder."""
    folder = folder.resolve()
    upwards = [folder, *folder.parents]
    roots = [each for each in upwards if (each / ".git").exists()]
    roots += [each for each in upwards if each == Path.cwd()]
    return folder.relative_to(roots[0] if roots else folder)


def _in_workflow(text: str) -> str:
    """A YAML string in which GitHub finds no expression."""
    return json.dumps(text.replace("${{", "${{ '${{' }}"), ensure_ascii=False)


def _as_markdown(number: int, step: NextStep) -> str:
    text = textwrap.fill(f"{number}. {step.text}", 100, subsequent_indent="   ")
    if not step.commands:
        return text
    block = "\n".join(["```sh", *step.commands, "```"])
    return f"{text}\n\n{textwrap.indent(block, '   ')}"
