"""What `<!-- figure: name -->` stands for: a function of `PAINTERS`, drawn from the oracle."""

import io
import re
import warnings
from functools import cache
from html import escape

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from meanshift_conformance.running.suite import FIXTURES
from meanshift_reference import KMeans, MeanShift
from meanshift_reference.arrays import Indices, Points
from meanshift_reference.flat.rules import Rules
from meanshift_reference.kernel.kernels import KERNELS
from meanshift_reference.kmeans.rules import Pass

INK = "#010101"  # becomes the page's text colour, so that one drawing serves light and dark
COLORS = np.array(["#3d8fe0", "#e8833a", "#3aa876", "#c56cd6", "#d9534f", "#b5a12e"])
GREY = "#8d939c"
STYLE = {
    "font.size": 12,
    "svg.fonttype": "none",
    "svg.hashsalt": "fixed",
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], INK),
    "axes.edgecolor": GREY,
}
ERUPTIONS = np.loadtxt(FIXTURES / "data/faithful.csv", delimiter=",", skiprows=1)
FAITHFUL = (ERUPTIONS - ERUPTIONS.mean(axis=0)) / ERUPTIONS.std(axis=0)


@cache
def draw(name: str) -> str:
    """Inline SVG, with the function's docstring as its caption."""
    painter, svg = PAINTERS[name], io.StringIO()
    with matplotlib.rc_context(STYLE), warnings.catch_warnings(action="ignore"):  # type: ignore[arg-type]
        painter(figure := Figure(figsize=(7, 3.2), layout="constrained"))
        figure.savefig(svg, format="svg", transparent=True, bbox_inches="tight")
    drawing = svg.getvalue()[svg.getvalue().index("<svg") :].replace(INK, "currentColor")
    drawing = re.sub(r"<(metadata|style).*?</\1>", "", drawing, flags=re.S)
    drawing = re.sub(r'( id="|href="#|url\(#)', rf"\1{name}-", " ".join(drawing.split()))
    caption = escape(" ".join((painter.__doc__ or "").split()))
    return f'<figure class="drawn">{drawing}<figcaption>{caption}</figcaption></figure>'


def _panels(figure: Figure, *titles: str) -> list[Axes]:
    panels = list(figure.subplots(1, len(titles), sharex=True, sharey=True, squeeze=False)[0])
    for axes, title in zip(panels, titles, strict=True):
        axes.set(title=title, xticks=[], yticks=[], aspect="equal")
    return panels


def _dots(axes: Axes, points: Points, labels: Indices | None = None, size: float = 9) -> None:
    colors = GREY if labels is None else COLORS[labels % len(COLORS)]
    axes.scatter(points[:, 0], points[:, 1], s=size, c=colors, linewidths=0)


def _centers(axes: Axes, centers: Points, radius: float = 0) -> None:
    axes.scatter(centers[:, 0], centers[:, 1], s=70, c=INK, marker="X", linewidths=0, zorder=3)
    for x, y in centers if radius else ():
        axes.add_patch(Circle((x, y), radius, fill=False, color=INK, linestyle="--"))


def climb(figure: Figure) -> None:
    """Every seventh row of the standardised Old Faithful data climbs, with h = 0.7. The two modes
    that are kept then label all rows."""
    paths, result = _panels(figure, "Seeds climb", "Rows are labelled")
    rules = Rules(0.7, seeds=FAITHFUL[::7])
    clustering = rules.fit(FAITHFUL)
    _dots(paths, FAITHFUL, size=5)
    for step in rules.steps(FAITHFUL, FAITHFUL[::7]):
        paths.plot(*np.stack([step.starts, step.ends]).transpose(2, 0, 1), c=COLORS[0], lw=1)
    _dots(paths, FAITHFUL[::7], np.zeros(len(FAITHFUL[::7]), np.intp), 16)
    _dots(result, FAITHFUL, clustering.labels)
    for axes in paths, result:
        _centers(axes, clustering.centers)


def window(figure: Figure) -> None:
    """A window of h = 2 on an integer grid. Four rows lie exactly on its edge, and are inside."""
    grid = np.array([(x, y) for x in range(-5, 6) for y in range(-2, 3)], float)
    inside = Rules(2).in_window(np.square(grid).sum(axis=1))
    (axes,) = _panels(figure, f"{inside.sum()} rows in the window")
    _dots(axes, grid[~inside], size=30)
    _dots(axes, grid[inside], np.zeros(inside.sum(), np.intp), 70)
    _centers(axes, np.zeros((1, 2)), 2)
    axes.set_ylim(-2.6, 2.6)


def suppression(figure: Figure) -> None:
    """Modes of the standardised Old Faithful data at h = 0.4, after at most two moves. Each kept
    mode discards the later ones inside its circle."""
    rules = Rules(0.4, max_iter=2)
    modes = rules.rank(rules.modes(rules.climb(FAITHFUL, FAITHFUL)))
    kept = rules.suppress(modes)
    before, after = _panels(figure, f"{len(modes.positions)} modes", f"{len(kept)} are kept")
    _dots(before, modes.positions, np.zeros(len(modes.positions), np.intp))
    _dots(after, modes.positions)
    _centers(after, kept, 0.4)


def bin_seeds(figure: Figure) -> None:
    """Bin seeds at h = 0.7: the first row of each cell, and in the sklearn profile the nearest grid
    points."""
    corners = {"standard": FAITHFUL.min(axis=0), "sklearn": np.full(2, -3.5 * 0.7)}
    for axes, profile in zip(_panels(figure, *corners), corners, strict=True):
        for x, y in corners[profile] + 0.7 * np.arange(8)[:, None]:
            axes.axvline(x, c=GREY, lw=0.5)
            axes.axhline(y, c=GREY, lw=0.5)
        seeds = MeanShift(profile=profile).rules(0.7, 2).bin_seeds(FAITHFUL)
        _dots(axes, FAITHFUL, size=5)
        _dots(axes, seeds, np.ones(len(seeds), np.intp), 40)
        axes.set(xlim=(-2.5, 2.5), ylim=(-2.5, 2.5))


def bandwidth(figure: Figure) -> None:
    """The standardised Old Faithful data at three bandwidths."""
    models = [MeanShift(h).fit(FAITHFUL) for h in (0.3, 0.7, 2.5)]
    titles = [f"h = {m.bandwidth_}: {len(m.cluster_centers_)} found" for m in models]
    for axes, model in zip(_panels(figure, *titles), models, strict=True):
        _dots(axes, FAITHFUL, model.labels_, 7)
        _centers(axes, model.cluster_centers_)


def kernels(figure: Figure) -> None:
    """Each kernel's density, and the weights that climb it, scaled to 1 at the centre. The
    Epanechnikov density has flat weights."""
    density, weights = figure.subplots(1, 2, sharey=True)
    distances = np.linspace(0, 2.5, 251)
    for name, color in zip(["gaussian", "epanechnikov", "biweight"], COLORS, strict=False):
        kernel = KERNELS[name]
        for axes, curve in (density, kernel.profile), (weights, kernel.weight):
            values = curve(distances**2) * (distances <= kernel.support)
            axes.plot(distances, values / values[0], c=color, label=name)
    density.set(title="Density", xlabel="Distance, in bandwidths")
    weights.set(title="Weight in a move", xlabel="Distance, in bandwidths")
    weights.legend(frameon=False, fontsize=10)


def kmeans_steps(figure: Figure) -> None:
    """k-means on the standardised Old Faithful data from two poor centres. Each pass assigns the
    rows, then moves each centre to its rows' mean."""
    passes: list[Pass] = []
    KMeans(2, init=[[-1.5, 1.5], [1.2, -1.2]]).fit(FAITHFUL, watch=passes.append)
    shown = [passes[0], passes[len(passes) // 2], passes[-1]]
    for axes, one in zip(_panels(figure, *(f"Pass {p.number}" for p in shown)), shown, strict=True):
        _dots(axes, FAITHFUL, one.labels, 7)
        axes.plot(*np.stack([one.before, one.after]).transpose(2, 0, 1), c=INK, lw=1.2)
        _centers(axes, one.after)


PAINTERS = {
    painter.__name__.replace("_", "-"): painter
    for painter in (climb, window, suppression, bin_seeds, bandwidth, kernels, kmeans_steps)
}
