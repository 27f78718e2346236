"""Tables, colour and progress on the terminal. All text goes out as text, never as markup."""

import errno
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Thread
from time import monotonic
from typing import TypeVar

import rich.console
from rich.progress import Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from .wording import printable

T = TypeVar("T")
FIRST_LINE_SECONDS = 5.0
FORETELLS = 0.1  # the share of the work that must be done before its pace says anything
LONGEST_PAUSE = 30.0


class Console(rich.console.Console):
    def on_broken_pipe(self) -> None:
        """Left to itself it would exit with status 1, which is a verdict."""
        raise BrokenPipeError(errno.EPIPE, "the pipe was closed")


def say(text: str = "", style: str = "", *, stderr: bool = False) -> None:
    Console(stderr=stderr).print(Text(printable(text), style), soft_wrap=True)


def warn(text: str) -> None:
    say(f"Warning: {text}", "yellow", stderr=True)


def table(header: Sequence[str], rows: Iterable[Sequence[str]], styles: Sequence[str] = ()) -> None:
    """The first column is set left and the rest right. No cell is ever cut short."""
    grid = Table(box=None, pad_edge=False)
    for at, name in enumerate(header):
        style = styles[at] if styles else ""
        grid.add_column(Text(printable(name)), justify="right" if at else "left", style=style)
    for row in rows:
        grid.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=10_000).print(grid)


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """A function that sets how much is done, which is shown on standard error."""
    if not sys.stderr.isatty():
        show, ended = _progress_lines(description, total), Event()

        def tick() -> None:  # work with no total has no steps at which to speak
            while total is None and not ended.wait(FIRST_LINE_SECONDS):
                show(0)

        (clock := Thread(target=tick, daemon=True)).start()
        try:
            yield show
        finally:
            ended.set()
            clock.join()
        return
    columns = *Progress.get_default_columns()[:-1], TimeElapsedColumn()
    left = (TextColumn("left"), TimeRemainingColumn()) if total else ()
    console, shares_it = Console(stderr=True), sys.stdout.isatty()
    with Progress(
        *columns, *left, console=console, transient=True, redirect_stdout=shares_it
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda done: bar.update(task, completed=done)


def _progress_lines(description: str, total: float | None) -> Callable[[float], None]:
    """For a log, which cannot be redrawn: a line now and then, and none if the work is quick."""
    started = monotonic()
    due, pause = started + FIRST_LINE_SECONDS, FIRST_LINE_SECONDS
    since, before = started, 0.0  # the first work that was done, whose time includes setting up

    def show(done: float) -> None:
        nonlocal due, pause, since, before
        now = monotonic()
        if not before:
            since, before = now, done
        if now < due:
            return
        pause = min(2 * pause, LONGEST_PAUSE)
        due, state = now + pause, f"{_duration(now - started)} so far"
        if total and done >= before + FORETELLS * total:
            left = (now - since) * (total - done) / (done - before)
            state = f"{done / total:.0%}, about {_duration(left)} left"
        say(f"{description}: {state}", stderr=True)

    return show


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"


def track(items: Sequence[T], description: str = "Checking") -> Iterator[T]:
    with progress(description, len(items)) as show:
        for done, item in enumerate(items):
            show(done)
            yield item
