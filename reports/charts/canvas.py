"""What every chart is drawn on: a matplotlib figure of plain lines and text, saved as SVG.

It has no `Axes`, which with their ticks would be most of a chart's cost.
The stylesheet sets the colour and size of the text, for dark pages and small screens.
"""

import re
from collections.abc import Sequence
from io import StringIO
from typing import Any
from warnings import catch_warnings
from zlib import crc32

import matplotlib
from markupsafe import Markup, escape
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import IdentityTransform

from reports.pages.environment import printable
from reports.pages.wording import shortened

WIDTH = 560  # in points, which are the units of every position in a chart
INK, RULE = "#555555", "#88888850"
_POINTS_PER_INCH = 72
_POINTS = IdentityTransform()  # at that many dots to the inch, a dot is a point
_TAG_LENGTH, _LETTER_WIDTH = 24, 8

# The user's own matplotlibrc must not shape the report, nor stop it by asking for LaTeX.
matplotlib.rcParams.update(matplotlib.rcParamsDefault)
matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "nssurvey"})


class Canvas:
    """Positions count from the bottom left."""

    def __init__(self, height: float) -> None:
        self._height = height
        inches = (WIDTH / _POINTS_PER_INCH, height / _POINTS_PER_INCH)
        self._figure = Figure(inches, dpi=_POINTS_PER_INCH, frameon=False)

    def line(self, xs: Sequence[float], ys: Sequence[float], colour: str, width: float, **style: Any) -> None:
        """`style` is as `Line2D` takes it."""
        self._figure.add_artist(Line2D(xs, ys, color=colour, linewidth=width, transform=_POINTS, **style))

    def label(self, x: float, y: float, text: str, align: str = "left") -> None:
        """Text centred on the height `y`. A `$` in it stays a dollar sign."""
        words = " ".join(printable(text).split())
        self._figure.text(
            x, y - 4, words, ha=align, color=INK, fontsize=12, parse_math=False, transform=_POINTS
        )

    def svg(self, alternative: str) -> Markup:
        """The chart as an element, with `alternative` for those who cannot see it."""
        text = StringIO()
        # The browser draws the text, so a glyph that matplotlib's font lacks does not matter.
        with catch_warnings(action="ignore", category=UserWarning):
            self._figure.savefig(text, format="svg")
        body = text.getvalue().partition("</defs>")[2]  # past the metadata and a style rule for all elements
        return Markup(
            f'<svg xmlns="http://www.w3.org/2000/svg" class="chart" viewBox="0 0 {WIDTH} {self._height:g}" '
            f'role="img" stroke-linejoin="round"><title>{escape(printable(alternative))}</title>'
            + _with_own_ids(body)
        )


def _with_own_ids(svg: str) -> str:
    """matplotlib's ids would clash between the charts of a page. Only those of markers are referred to."""
    svg = re.sub(r'<g id="\w+">', "<g>", svg)
    prefix = f"c{crc32(svg.encode()):x}"
    return re.sub(r'(<path id="|<use xlink:href="#)', rf"\1{prefix}", svg).replace("<use xlink:", "<use ")


def tag(name: str) -> str:
    """A vocabulary's name, short enough to stand beside a line or a bar."""
    if "://" in name:
        return shortened(name.partition("://")[2], _TAG_LENGTH)
    return name if len(name) <= _TAG_LENGTH else f"{name[: _TAG_LENGTH - 1].rstrip()}…"


def room_for(names: Sequence[str]) -> float:
    """The width of the longest tag, at the largest size that the stylesheet gives it."""
    return _LETTER_WIDTH * max(9, *(len(tag(name)) for name in names))
