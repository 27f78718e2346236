"""Options that several commands share."""

import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ..formats.cases import Precision
from ..registry.algorithms import ALGORITHMS

Command = Callable[..., Any]
FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


class Positive(click.ParamType):  # type: ignore[type-arg]  # older clicks take no type
    name = "number"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        number = click.FLOAT.convert(value, param, ctx)
        if not 0 < number < math.inf:
            self.fail(f"{value} is not a positive finite number", param, ctx)
        return number


POSITIVE = Positive()


class ProfileName(click.ParamType):  # type: ignore[type-arg]
    name = "name|file"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        from meanshift_reference.choices.profile import load_profile

        try:
            return load_profile(value).name
        except ValueError as error:
            self.fail(str(error), param, ctx)


class TargetCommand(click.Command):
    """A command whose backend is either a name or, after `--`, a program to run."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        split = args.index("--") if "--" in args else len(args)
        ctx.meta["program"] = args[split + 1 :]
        return super().parse_args(ctx, args[:split])

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return ["[OPTIONS]", "BACKEND | -- COMMAND..."]


jobs_option = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 64),
    metavar="N",
    help="Run this many copies of the backend at once (1, or more for a bundled one).",
)
size_option = click.option(
    "--size",
    type=click.IntRange(1, 1_000_000),
    metavar="ROWS",
    help="Try inputs of up to this size. By default they grow for as long as the library is quick.",
)


def profile_option(help: str, default: str | None = None) -> Callable[[Command], Command]:
    return click.option("--profile", type=ProfileName(), default=default, help=help)


def target_options(command: Command) -> Command:
    """Gives the command `target` and `timeout`."""

    @click.argument("backend", required=False)
    @click.option(
        "--profile",
        metavar="NAME|FILE",
        help="The rules to hold it to. By default, those that the backend declares.",
    )
    @click.option(
        "--precision",
        type=click.Choice(["float64", "float32"]),
        help="What it computes in. By default, what the backend declares.",
    )
    @click.option(
        "--option",
        "options",
        multiple=True,
        metavar="NAME=VALUE",
        help="Pass a Python library one of its own parameters, such as algorithm=elkan.",
    )
    @click.option("--timeout", type=POSITIVE, default=60, help="Seconds for each case (60).")
    @click.option(
        "--start-timeout", type=POSITIVE, default=25, help="Seconds for the handshake (25)."
    )
    @functools.wraps(command)
    def with_target(
        backend: str | None,
        profile: str | None,
        precision: Precision | None,
        start_timeout: float,
        options: tuple[str, ...],
        **rest: Any,
    ) -> Any:
        from ..backends.target import Target

        program = click.get_current_context().meta["program"]
        if bool(backend) == bool(program):
            raise click.UsageError("give either a BACKEND, such as sklearn, or a command after --")
        target = Target(backend or program, profile, precision, start_timeout, options)
        return command(target=target, **rest)

    return with_target


algorithm_option = click.option(
    "--algorithm",
    "algorithms",
    multiple=True,
    type=click.Choice([*ALGORITHMS]),
    help="Only this one.",
)


def selection_options(command: Command) -> Command:
    """Gives the command `selection`."""

    @click.option(
        "--case", "ids", multiple=True, metavar="ID", help="Only this case; * matches any text."
    )
    @click.option(
        "--clause", "clauses", multiple=True, metavar="ID", help="Only cases that cite it."
    )
    @click.option("--tier", type=click.Choice(["core", "robust"]), help="Only this tier.")
    @algorithm_option
    @click.option("--essentials", is_flag=True, help="Only what is right whatever a library chose.")
    @functools.wraps(command)
    def with_selection(
        ids: tuple[str, ...],
        clauses: tuple[str, ...],
        tier: str | None,
        algorithms: tuple[str, ...],
        essentials: bool,
        **rest: Any,
    ) -> Any:
        from ..running.suite import Selection

        return command(selection=Selection(ids, clauses, tier, algorithms, essentials), **rest)

    return with_selection
