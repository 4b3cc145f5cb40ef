"""A matplotlib figure shown as a widget, in two layers.

The backdrop (axes, and what seldom changes) is drawn only when its key changes; the overlay (what
a control moves) is drawn every time. Both go to the browser as SVG, which is sharp at any size
and takes its colours from the page's theme. The figure is unknown to pyplot, so it cannot leak.
"""

import io
import re
import textwrap
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from ..plots.theme import PALETTE, STYLE

EM = 12  # points: the size of ordinary text, and the unit in which canvases are laid out
SETTINGS = {**STYLE, "svg.fonttype": "none", "text.usetex": False, "text.parse_math": False}
COLOUR = re.compile(rf'(?<=: )({"|".join(PALETTE.values())})(?=[;"])')
THEMED = {colour: f"var(--bt-{name})" for name, colour in PALETTE.items()}

Draw = Callable[..., object]  # is given the canvas's axes
Box = tuple[float, float, float, float]


class Canvas(anywidget.AnyWidget):
    """A figure `width` by `height` ems, with axes at each (left, bottom, right, top) box."""

    _esm = (Path(__file__).parent / "canvas.js").read_text(encoding="utf-8")
    backdrop = traitlets.Unicode().tag(sync=True)
    overlay = traitlets.Unicode().tag(sync=True)
    description = traitlets.Unicode().tag(sync=True)
    pointable = traitlets.Bool(False).tag(sync=True)

    def __init__(self, width: float, height: float, *boxes: Box) -> None:
        super().__init__(layout={"width": f"{width}em"})
        self.add_class("bt-canvas")
        self.points = np.array([width, height]) * EM
        with rc_context(SETTINGS):
            self.figure = Figure(figsize=self.points / 72, dpi=72, layout="none")
            shares = [np.divide(box, [width, height] * 2) for box in boxes]
            self.axes = [self.figure.add_axes(Bbox.from_extents(*box).bounds) for box in shares]
        self._key: Hashable = object()
        self._still: list[Artist] = []

    def paint(self, key: Hashable, backdrop: Draw, overlay: Draw | None, description: str) -> None:
        """Replace the picture. Each drawing function adds artists to the axes that it is given."""
        with rc_context(SETTINGS), self.hold_sync():
            # Removing artists is several times quicker than clearing axes, which rebuilds ticks.
            self._erase(keep=self._still if key == self._key else [])
            if key != self._key:
                self._key = object()
                self._still = self._add(backdrop)
                self.backdrop = self._svg(self.axes)
                self._key = key
            self.overlay = self._svg(self._add(overlay) if overlay else [])
            self.description = description

    def nearest(
        self, pointer: Sequence[float], x: Any, y: Any, reach: float = 1.5 * EM
    ) -> int | None:
        """Which of the data points (x, y) is nearest the pointer, if any is within reach."""
        points = self.axes[0].transData.transform(np.column_stack([x, y]))
        distances = np.hypot(*(points - pointer).T)
        near = np.flatnonzero(distances <= reach)
        return int(near[distances[near].argmin()]) if len(near) else None

    def data_at(self, pointer: Sequence[float], axes: int = 0) -> tuple[float, float]:
        x, y = self.axes[axes].transData.inverted().transform(pointer)
        return x, y

    def show_tip(self, text: str = "", at: Sequence[float] = (0, 0)) -> None:
        """Answer a hover, with `text` beside the data point `at` or with nothing."""
        x, y = self.axes[0].transData.transform(at) / self.points if text else (0, 0)
        self.send({"text": text, "x": float(x), "y": float(y)})

    def png(self, title: str) -> bytes:
        """The picture as it stands under a title, for readers who have no kernel."""
        file = io.BytesIO()
        with rc_context(SETTINGS):
            lines = textwrap.fill(title, int(self.points[0] / 7))
            heading = self.figure.text(0.01, 1.02, lines, va="bottom")
            self.figure.savefig(file, format="png", dpi=110, bbox_inches="tight", pad_inches=0.15)
            heading.remove()
        return file.getvalue()

    def _artists(self) -> list[Artist]:
        kinds = ("lines", "collections", "patches", "texts", "images")
        return [artist for ax in self.axes for kind in kinds for artist in getattr(ax, kind)]

    def _erase(self, keep: Iterable[Artist]) -> None:
        for artist in set(self._artists()).difference(keep):
            artist.remove()
        for ax in self.axes:
            ax.containers.clear()

    def _add(self, draw: Draw) -> list[Artist]:
        before = set(self._artists())
        draw(*self.axes)
        return [artist for artist in self._artists() if artist not in before]

    def _svg(self, artists: Iterable[Artist]) -> str:
        file = io.StringIO()
        blank = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        renderer = RendererSVG(*self.points, file, metadata=blank)
        for artist in sorted(artists, key=lambda artist: artist.get_zorder()):
            artist.draw(renderer)
        renderer.finalize()
        return COLOUR.sub(lambda match: THEMED[match[0]], file.getvalue())
