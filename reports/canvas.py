"""What every chart is drawn on: a bare matplotlib figure, saved as SVG to be put inside a page.

Axes are drawn as plain lines and text: matplotlib's own ticks would be most of a chart's cost.
The stylesheet sets the colour and size of the text, for dark pages and small screens.
"""

import re
from collections.abc import Sequence
from io import StringIO
from warnings import catch_warnings
from zlib import crc32

from markupsafe import Markup, escape
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reports.environment import printable
from reports.wording import shortened

WIDTH = 560  # in points, which are the units of every position in a chart
INK, RULE = "#555555", "#88888850"
_TAG_LENGTH, _LETTER_WIDTH = 24, 8


def canvas(height: float) -> Axes:
    axes = Figure(figsize=(WIDTH / 72, height / 72)).add_axes((0, 0, 1, 1), xticks=[], yticks=[])
    axes.set(xlim=(0, WIDTH), ylim=(0, height))
    axes.set_axis_off()
    return axes


def tag(name: str) -> str:
    """A vocabulary's name, short enough to stand beside a line or a bar."""
    if "://" in name:
        return shortened(name.partition("://")[2], _TAG_LENGTH)
    return name if len(name) <= _TAG_LENGTH else f"{name[: _TAG_LENGTH - 1].rstrip()}…"


def room_for(names: Sequence[str]) -> float:
    """The width of the longest tag, at the largest size that the stylesheet gives it."""
    return _LETTER_WIDTH * max(9, *(len(tag(name)) for name in names))


def label(axes: Axes, x: float, y: float, text: str, align: str = "left") -> None:
    """Text centred on the height `y`. A `$` in it stays a dollar sign."""
    words = " ".join(printable(text).split())
    axes.text(x, y - 4, words, ha=align, color=INK, fontsize=12, parse_math=False)


def inline_svg(axes: Axes, alternative: str) -> Markup:
    """The chart as an element, with `alternative` for those who cannot see it."""
    text, figure = StringIO(), axes.get_figure(root=True)
    assert figure is not None
    # The browser draws the text, so a glyph that matplotlib's font lacks does not matter.
    with (
        rc_context({"svg.fonttype": "none", "svg.hashsalt": "nssurvey"}),
        catch_warnings(action="ignore", category=UserWarning),
    ):
        figure.savefig(text, format="svg", transparent=True, metadata={"Date": None})
    body = text.getvalue().partition("</defs>")[2]  # after the metadata, and a style rule for all elements
    # Ids would clash between the charts of a page; only those of markers are referred to.
    body = re.sub(r'<g id="\w+">', "<g>", body)
    suffix = f"{crc32(body.encode()):x}"
    body = re.sub(r'(<path id="|<use xlink:href="#)', rf"\1c{suffix}", body).replace("<use xlink:", "<use ")
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" class="chart" viewBox="0 0 {WIDTH} {axes.get_ylim()[1]:g}" '
        f'role="img" stroke-linejoin="round"><title>{escape(printable(alternative))}</title>{body}'
    )
