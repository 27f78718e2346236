"""Pictures of clusters, of a sweep and of a row's path. Only this module imports matplotlib."""

import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from meanshift_reference.arrays import Indices, Points

from ...files import write_bytes
from ...reports.wording import one_line
from .explanation import Climb, Explanation, RowStory
from .preparing import Preparation

if TYPE_CHECKING:
    from .sweeping import Sweep

MOST_DOTS = 20_000
MOST_NUMBERED = 30
COLORS = np.array([matplotlib.color_sequences["tab10"][at] for at in (0, 1, 2, 3, 4, 5, 6, 8, 9)])
NOISE_COLOR = (0.7, 0.7, 0.7)
# Column names are the user's: a $ in one is a dollar sign.
STYLE = {"text.parse_math": False, "text.usetex": False, "svg.hashsalt": "meanshift-spec"}


class View(NamedTuple):
    """A way to put points on the page."""

    project: Callable[[Points], Points]
    names: Sequence[str]


def view_of(points: Points, names: Sequence[str], preparation: Preparation) -> View:
    """The user's own columns if there are at most two, or else the first principal components."""
    if len(names) <= 2:
        return View(lambda some: some, names)
    prepared = preparation.forward(points)
    if preparation.components or not np.ptp(prepared, axis=0).any():
        turn = Preparation()
    else:
        turn = Preparation.fit(prepared, pca=2)
    axes = [f"principal component {at + 1}" for at in range(min(2, prepared.shape[1]))]
    return View(lambda some: turn.forward(preparation.forward(some))[:, :2], axes)


@contextmanager
def _figure(path: Path, size: tuple[float, float] = (7, 5.5)) -> Iterator[Figure]:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.simplefilter("ignore", UserWarning)  # such as a letter that the font lacks
        figure = Figure(figsize=size, dpi=130, layout="constrained")
        yield figure
        figure.savefig(picture := io.BytesIO(), format=path.suffix[1:].lower())
    write_bytes(path, picture.getvalue())


def plot_clusters(
    path: Path, title: str, view: View, points: Points, labels: Indices, centers: Points
) -> None:
    with _figure(path) as figure:
        axes = figure.subplots()
        axes.set_title(title)
        _draw_clusters(axes, view, points, labels, centers)
        figure.legend(loc="outside lower center", ncols=2, frameon=False)


def _on_page(view: View, points: Points, heights: Indices | float) -> Points:
    """A single column is spread out by giving each cluster a line of its own."""
    placed = view.project(points)
    if placed.shape[1] == 2:
        return placed
    return np.column_stack([placed, np.broadcast_to(heights, len(placed))])


def _dots(axes: Axes, places: Points, **style: Any) -> None:
    axes.scatter(places[:, 0], places[:, 1], **style)


def _draw_clusters(
    axes: Axes, view: View, points: Points, labels: Indices, centers: Points, alpha: float = 0.75
) -> None:
    if len(points) > MOST_DOTS:
        axes.set_title(f"{axes.get_title()}\na sample of {MOST_DOTS:,} rows")
        shown = np.random.default_rng(0).choice(len(points), MOST_DOTS, replace=False)
        points, labels = points[shown], labels[shown]
    dots, noise = _on_page(view, points, labels), labels < 0
    size = float(np.clip(8000 / len(dots), 3, 30))
    colors = COLORS[labels[~noise] % len(COLORS)]
    _dots(axes, dots[~noise], s=size, c=colors, alpha=alpha, linewidths=0)
    if noise.any():
        _dots(axes, dots[noise], s=size, color=NOISE_COLOR, linewidths=0, label="noise")
    marks = _on_page(view, centers, np.arange(len(centers)))
    few = len(marks) <= MOST_NUMBERED
    _dots(axes, marks, s=70 if few else 10, c="black", marker="x", label="centre", zorder=4)
    for number, (x, y) in enumerate(marks if few else []):
        axes.annotate(str(number), (x, y), (7, 7), textcoords="offset points", weight="bold")
    axes.set_xlabel(one_line(view.names[0])[:80])
    axes.set_ylabel(one_line(view.names[1])[:80] if len(view.names) == 2 else "cluster")
    if len(view.names) == 1:
        axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.margins(y=0.2)


def plot_sweep(path: Path, sweep: "Sweep") -> None:
    knob = sweep.method.knob
    first = "inertia" if "inertia" in sweep.best else "clusters"
    panels = {
        first: first,
        "silhouette": "silhouette (higher is better)",
        "davies_bouldin": "Davies-Bouldin (lower is better)",
        "calinski_harabasz": "Calinski-Harabasz (higher is better)",
    }
    settings = [np.ravel(line[knob])[0] for line in sweep.lines]
    label = f"{knob} of the first column" if np.ndim(sweep.best[knob]) else knob
    with _figure(path, (9, 6)) as figure:
        figure.suptitle(f"Sweep of {sweep.method.title}")
        figure.supxlabel(label)
        grid = figure.subplots(2, 2, sharex=True)
        for axes, (key, title) in zip(grid.flat, panels.items(), strict=True):
            values = np.array([line[key] for line in sweep.lines], float)
            axes.plot(settings, values, marker="o", markersize=4)
            axes.set_title(title, fontsize="medium")
            best = np.ravel(sweep.best[knob])[0]
            axes.axvline(best, color="tab:red", linestyle="--", label="recommended")
        corner = grid[0, 0]
        if first == "clusters":
            corner.loglog()
            for axis in corner.xaxis, corner.yaxis:
                axis.set_major_locator(LogLocator(subs=(1, 3)))
                axis.set_major_formatter("{x:g}")
            corner.minorticks_off()
        else:
            corner.xaxis.set_major_locator(MaxNLocator(integer=True))
        if bend := sweep.elbow:
            corner.plot(bend[knob], bend[first], "ko", fillstyle="none", ms=13, label="elbow")
        corner.legend()


def plot_explanation(
    path: Path,
    rows: Points,
    names: Sequence[str],
    preparation: Preparation,
    explanation: Explanation,
    story: RowStory | None,
) -> None:
    points, labels = explanation.points, explanation.labels
    of_rows = view_of(rows, names, preparation)
    view = View(lambda some: of_rows.project(preparation.backward(some)), of_rows.names)
    with _figure(path) as figure:
        axes = figure.subplots()
        axes.set_title(f"Bandwidth {explanation.rules.bandwidth:.4g}")
        _draw_clusters(axes, view, points, labels, explanation.centers, alpha=0.45)
        if len(view.names) > 1:
            # So that a window is round, whatever the columns' units.
            across, up = preparation.scale if preparation.scale and len(names) == 2 else (1, 1)
            axes.set_aspect(across / up, adjustable="datalim")
            modes = view.project(explanation.ranked.positions)
            _dots(axes, modes, s=18, c="dimgrey", marker="+", linewidths=0.8, label="mode")
        if story:
            row = _on_page(view, points[[story.row]], story.label)
            label = f"row {story.row}"
            _dots(axes, row, s=170, c="gold", ec="black", marker="*", label=label, zorder=5)
            if story.founder is not story.own:
                _draw_climb(axes, view, explanation, story.founder, "dimgrey", story.nearest[0][0])
            if story.own:
                _draw_climb(axes, view, explanation, story.own, "crimson", story.label)
        figure.legend(loc="outside lower center", ncols=3, frameon=False)


def _draw_climb(
    axes: Axes, view: View, explanation: Explanation, climb: Climb, color: str, height: int
) -> None:
    path, radius = _on_page(view, climb.positions, height), explanation.rules.bandwidth
    if len(view.names) == 1:  # each move a little higher, so that none hides another
        path[:, 1] += np.linspace(0, 0.3 if color == "crimson" else -0.3, len(path))
    axes.plot(*path.T, color=color, marker="o", markersize=3, label=f"path of seed {climb.seed}")
    turns = np.linspace(0, 2 * np.pi, 101)
    rim = radius * np.column_stack([np.cos(turns), np.sin(turns)])[:, : climb.positions.shape[1]]
    for at in 0, max(0, len(path) - 2):  # the first window and the last
        if climb.positions.shape[1] <= 2:
            window = _on_page(view, climb.positions[at] + rim, path[at, 1])
            axes.plot(*window[: 51 if rim.shape[1] == 1 else None].T, color=color, linestyle=":")
    axes.autoscale_view()
