"""meanshift-spec export"""

from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..formats.cases import Case, Precision
from .options import FOLDER, profile_option, selection_options

if TYPE_CHECKING:
    from ..running.suite import Selection


@click.command()
@click.argument("folder", type=FOLDER, required=False)
@click.option("--out", type=FOLDER, help="Another way to give FOLDER.")
@profile_option("The rules whose answers are written (standard).", "standard")
@click.option(
    "--precision",
    type=click.Choice(["float64", "float32"]),
    default="float64",
    help="Only the cases that are decided at this precision (float64).",
)
@selection_options
def export(
    folder: Path | None,
    out: Path | None,
    profile: str,
    precision: Precision,
    selection: "Selection",
) -> None:
    """Write the fixtures for your own test framework.

    Each file in FOLDER holds one case, with one profile's answer and its tolerances.
    """
    from meanshift_reference.choices.profile import load_profile

    from ..errors import CannotJudgeError
    from ..files import write_text
    from ..formats.json_text import readable
    from ..judging.exporting import plain_expectation
    from ..judging.schemas import schemas
    from ..registry.profiles import stored_name
    from ..reports.console import say, warn
    from ..running.suite import algorithm_of, bundled_cases, in_profile, read_case
    from ..tools.file_kinds import FIXTURE, SCHEMA
    from ..tools.outputs import check_folder

    folder = folder or out
    if folder is None:
        raise click.UsageError("give the FOLDER to write to")
    rules = load_profile(profile)

    def name_in(case: Case) -> str:
        return stored_name(algorithm_of(case), rules) or Path(profile).name

    written = {}
    chosen = in_profile(selection.apply(bundled_cases()), rules)
    files = {folder / f"{case.id}.json": FIXTURE for case in chosen}
    files |= {folder / name: SCHEMA for name in schemas()}
    bundled = Path(str(resources.files("meanshift_fixtures"))).rglob("*.json")
    check_folder([profile, *bundled], "export", folder, files)
    for case in chosen:
        if expectation := plain_expectation(case, rules, precision):
            written[case.id] = case.expecting({name_in(case): expectation})
    if selection.essentials:
        raise CannotJudgeError(
            "the essentials are laws, with no one answer to write; run check --essentials"
        )
    if not written:
        raise CannotJudgeError("no selected case has one right answer to write")
    kept = (folder / f"{case.id}.json" for case in bundled_cases() if case.id not in written)
    for old in map(read_case, filter(Path.exists, kept)):
        if old.profiles != [name_in(old)]:
            raise CannotJudgeError(
                f"{folder} holds fixtures of the {old.profiles[0]} profile, such as {old.id},"
                " which would be mixed with these; use another folder"
            )
    for id, case in written.items():
        write_text(folder / f"{id}.json", readable(case))
    for name, schema in schemas().items():
        write_text(folder / name, readable(schema))
    say(f"Wrote {len(written)} fixtures and the schemas to {folder}.")
    if left_out := [case.id for case in chosen if case.id not in written]:
        say(f"Left out {len(left_out)} that only check can judge, or that the profile leaves open.")
    if stale := [id for id in left_out if (folder / f"{id}.json").exists()]:
        warn(f"delete these, which an earlier export wrote and this one did not: {' '.join(stale)}")
