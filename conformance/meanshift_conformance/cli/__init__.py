"""The `meanshift-spec` command. A command imports what it needs when it runs, so help is quick."""

import gc
import signal
import sys
from importlib import import_module
from typing import Any

import click

from ..errors import CannotJudgeError

# Each is the name of a module here, and of the command in it.
COMMANDS = (
    "check",
    "fuzz",
    "smoke",
    "verify",
    "explain",
    "cluster",
    "sweep",
    "segment",
    "track",
    "export",
)
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        # Being told to stop is handled as Ctrl-C is, so that no backend is left running.
        for number in STOP_SIGNALS:
            signal.signal(number, _interrupt_once)
        # Fixtures and tables are a million small lists, which the collector need not keep visiting.
        gc.set_threshold(100_000)
        try:
            return super().invoke(ctx)
        except CannotJudgeError as error:
            _stop(f"Error: {error}")
        except KeyboardInterrupt:
            _stop("Interrupted.")


def _interrupt_once(*_: object) -> None:
    """`timeout` sends its signal twice, and the second must not cut the cleaning up short."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _stop(message: str) -> None:
    from ..reports.console import say

    say(message, stderr=True)
    sys.exit(2)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="meanshift-spec")
def main() -> None:
    """Check an implementation of mean shift or k-means against the specification.

    Start with: meanshift-spec check sklearn
    """
