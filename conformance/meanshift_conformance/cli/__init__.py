"""The `meanshift-spec` command. A command imports what it needs when it runs, so help is quick."""

import gc
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

import click

from ..errors import CannotJudgeError, raised_at

# Each is the name of a module here, and of the command in it.
COMMANDS = (
    "init",
    "check",
    "record",
    "compare",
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
TRACEBACK_VARIABLE = "MEANSHIFT_SPEC_TRACEBACK"
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def main(self, *args: Any, **options: Any) -> Any:
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):  # its encoding may lack a user's characters
                stream.reconfigure(errors="backslashreplace")
        # On Windows click would expand --case "example/*" and java -cp "lib/*" as file names.
        return super().main(*args, **{"windows_expand_args": False, **options})

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _stopping_on_errors():  # --help and --version print from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        # Being told to stop is handled as Ctrl-C is, so that no backend is left running.
        for number in STOP_SIGNALS:
            signal.signal(number, _interrupt_once)
        # Fixtures and tables are a million small lists, which the collector need not keep visiting.
        gc.set_threshold(100_000)
        with _stopping_on_errors():
            return super().invoke(ctx)


@contextmanager
def _stopping_on_errors() -> Iterator[None]:
    """Status 1 is a verdict, so nothing that goes wrong in here may end with it."""
    try:
        try:
            yield
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except (click.UsageError, click.exceptions.Exit):
        raise
    except (CannotJudgeError, click.ClickException) as error:
        _stop(f"Error: {error}")
    except (KeyboardInterrupt, click.Abort):
        _stop("Interrupted.")
    except OSError as error:
        _stop(f"Error: {error.filename or 'cannot write the output'}: {error.strerror or error}")
    except MemoryError:
        _stop("Error: out of memory")
    except Exception as error:
        if os.environ.get(TRACEBACK_VARIABLE):
            raise
        fault = " ".join(f"{type(error).__name__}: {error}{raised_at(error)}".split())
        _stop(f"Error: a fault in meanshift-spec: {fault}. Set {TRACEBACK_VARIABLE}=1 for more.")


def _interrupt_once(*_: object) -> None:
    """`timeout` sends its signal twice, and the second must not cut the cleaning up short."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _stop(message: str) -> None:
    from ..reports.console import say

    with suppress(OSError):
        say(message, stderr=True)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(2)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="meanshift-spec")
def main() -> None:
    """Check an implementation of mean shift or k-means against the specification.

    Start with: meanshift-spec check sklearn
    """
