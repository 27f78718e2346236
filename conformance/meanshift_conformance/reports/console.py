"""Tables, colour and progress on the terminal. All text goes out as text, never as markup."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from .wording import printable

T = TypeVar("T")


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
    """A bar on standard error, and a function that sets how much is done. None off a terminal."""
    on_terminal = sys.stderr.isatty() and sys.stdout.isatty()
    columns = *Progress.get_default_columns()[:-1], TimeElapsedColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, disable=not on_terminal) as bar:
        task = bar.add_task(description, total=total)
        yield lambda done: bar.update(task, completed=done)


def track(items: Sequence[T], description: str = "Checking") -> Iterator[T]:
    with progress(description, len(items)) as show:
        for done, item in enumerate(items):
            show(done)
            yield item
