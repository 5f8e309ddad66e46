"""What a figure holds, as plain data."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import Collection, LineCollection, PathCollection, QuadMesh
from matplotlib.colors import to_rgba
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.path import Path

MAX_POINTS = 5_000  # of one line or one scatter; longer ones are thinned
MAX_ARTISTS = 500
MAX_AXES = 20
# Each of these would close or wait for the figure, need a screen, or spend time on how it looks.
_SILENCED = [(plt, "close"), (plt, "pause"), (matplotlib, "use"), (Figure, "show"), (Figure, "tight_layout")]

_spares: list[int] = []


def make_spares(count: int) -> None:
    """Making axes is half the cost of a small plot, and a forked process inherits these for nothing."""
    for number in range(1001, 1001 + count):
        plt.figure(number).gca()
        _spares.append(number)


def drawing(function: Callable[..., Any], *arguments: Any) -> list[dict[str, Any]]:
    """Call `function`, and describe each set of axes that it drew on."""
    before, was_interactive = set(plt.get_fignums()), plt.isinteractive()
    shown, described = set[int](), list[dict[str, Any]]()

    def open_figures() -> list[Figure]:
        return [plt.figure(number) for number in plt.get_fignums() if number not in before | shown]

    def look_at(figure: Figure, *_: Any, **__: Any) -> None:
        described.extend(_described(axes) for axes in figure.axes[:10] if len(described) < MAX_AXES)

    def show(*_: Any, **__: Any) -> None:
        """As in a notebook, what is drawn after this lands on a new figure."""
        if figures := [figure for figure in open_figures() if figure.axes]:
            for figure in figures:
                look_at(figure)
            shown.update(plt.get_fignums())
            plt.figure(max(shown) + 1)

    replacements: dict[Any, Any] = dict.fromkeys(_SILENCED, lambda *_, **__: None)
    replacements |= {(plt, "show"): show, (Figure, "savefig"): look_at}
    replacements[plt, "savefig"] = lambda *_, **__: look_at(plt.gcf())
    matplotlib.interactive(False)
    try:
        if _spares:
            before.remove(spare := _spares.pop())
            plt.figure(spare)
        elif before:  # keep off the figures that the notebook has open
            plt.figure(max(before) + 1000)
        with _replaced(replacements):
            returned = function(*arguments)
        figures = open_figures()
        if isinstance(own := getattr(returned, "figure", None), Figure) and own not in figures:
            figures.append(own)
        for figure in figures:
            look_at(figure)
        return described
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)
        matplotlib.interactive(was_interactive)


@contextmanager
def _replaced(replacements: dict[tuple[Any, str], Any]) -> Iterator[None]:
    originals = {place: getattr(*place) for place in replacements}
    for (owner, name), replacement in replacements.items():
        setattr(owner, name, replacement)
    try:
        yield
    finally:
        for (owner, name), original in originals.items():
            setattr(owner, name, original)


def _described(axes: Axes) -> dict[str, Any]:
    """`points` has a row for each marker: x, y, then a number for each of its four looks."""
    points, lines, edges = [np.empty((0, 6))], list[Any](), list[Any]()
    for line in axes.lines[:MAX_ARTISTS]:
        if not line.get_visible() or line.get_alpha() == 0:
            continue
        if line.get_marker() not in ("None", "none", "", " ", None):
            points.append(_markers_of_line(line))
        if line.get_linestyle() != "None" and line.get_linewidth() > 0:
            xy = np.asarray(line.get_xydata())
            if line.get_transform() is not axes.transData:  # axline and its kin run on without end
                xy = (line.get_transform() - axes.transData).transform(xy)
                xy = xy + 100 * (xy - xy.mean(axis=0))
            lines.append(xy)
    for collection in axes.collections[:MAX_ARTISTS]:
        if not collection.get_visible() or isinstance(collection, QuadMesh):
            continue
        if isinstance(collection, PathCollection):
            points.append(_markers_of_scatter(collection))
        elif isinstance(collection, LineCollection) or (
            isinstance(collection, ContourSet) and not collection.filled
        ):
            lines += map(_vertices, collection.get_paths()[:MAX_ARTISTS])
        else:
            edges += map(_vertices, collection.get_paths()[:MAX_ARTISTS])
    figure = axes.figure
    return {
        "points": np.concatenate(points)[: 4 * MAX_POINTS],
        "lines": [_thinned(line) for line in lines if len(line) > 1],
        "edges": [_thinned(edge) for edge in edges if len(edge) > 1],  # of filled regions
        "labels": [
            (axes.get_xlabel() or figure.get_supxlabel())[:100],
            (axes.get_ylabel() or figure.get_supylabel())[:100],
        ],
    }


def _thinned(xy: Any) -> Any:
    return np.asarray(xy[:: len(xy) // MAX_POINTS + 1], dtype=float)


def _vertices(path: Path) -> Any:
    """With a row of NaN wherever the pen lifts."""
    xy = np.array(path.vertices, dtype=float)
    return (
        xy if path.codes is None else np.insert(xy, np.flatnonzero(path.codes == Path.MOVETO), np.nan, axis=0)
    )


def _markers_of_line(line: Line2D) -> Any:
    face, edge = to_rgba(line.get_markerfacecolor()), to_rgba(line.get_markeredgecolor())
    return _rows(line.get_xydata(), [face], [edge], [hash(str(line.get_marker()))], [line.get_markersize()])


def _markers_of_scatter(scatter: Collection) -> Any:
    scatter.update_scalarmappable()  # turns c=y into colours
    shapes = [hash(np.asarray(path.vertices).tobytes()) for path in scatter.get_paths()]
    offsets: Any = np.ma.filled(np.ma.asarray(scatter.get_offsets(), dtype=float), np.nan)
    return _rows(offsets, scatter.get_facecolor(), scatter.get_edgecolor(), shapes, scatter.get_sizes())  # type: ignore[attr-defined]


def _rows(xy: Any, faces: Any, edges: Any, shapes: list[int], sizes: Any) -> Any:
    colours = [np.round(np.reshape(rgba, (-1, 4)) * 255) @ 256.0 ** np.arange(4) for rgba in (faces, edges)]
    looks = [*colours, [shape % 2**40 for shape in shapes], sizes]
    return _thinned(
        np.column_stack([xy, *(np.resize(np.asarray(look, dtype=float), len(xy)) for look in looks)])
    )
