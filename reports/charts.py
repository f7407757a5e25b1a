"""Charts, drawn by matplotlib as SVG to be put inside a page.

Axes are drawn as plain lines and text: matplotlib's own ticks would be most of a chart's cost.
The stylesheet sets the colour and size of the text, for dark pages and small screens.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import StringIO
from itertools import accumulate, pairwise
from math import ceil
from warnings import catch_warnings
from zlib import crc32

from markupsafe import Markup, escape
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from reports.environment import printable
from reports.wording import percent, run_title, shortened
from survey.store.folder import run_date

WIDTH = 560  # in points, which are the units of every position here
INK, RULE = "#555555", "#88888850"
_LEFT, _BOTTOM, _TOP, _HEIGHT = 44, 28, 290, 312
_TAG_LENGTH, _LETTER_WIDTH, _TAG_INDENT = 24, 8, 24
_LINE_SPACING, _DATE_WIDTH = 18, 88
_DASHES = ("solid", "dashed", "dotted", "dashdot")


@dataclass(frozen=True)
class Line:
    label: str
    colour: str
    shares: Mapping[str, float | None]  # by run, from 0 to 1; a run that is absent or None is a gap


def line_chart(lines: Sequence[Line], title: str, breaks: Sequence[str] = ()) -> Markup:
    """Shares over time, each line labelled at its end. `breaks` are the runs at which the method changed."""
    known = {
        place: {run: share for run, share in sorted(line.shares.items()) if share is not None}
        for place, line in enumerate(lines[: (_TOP - _BOTTOM) // _LINE_SPACING])
    }
    drawn = [(lines[place], shares) for place, shares in known.items() if shares]
    if not drawn:
        return Markup()
    axes = canvas(_HEIGHT)
    right = WIDTH - _TAG_INDENT - room_for([line.label for line, _ in drawn])
    across = _time_axis(axes, right, sorted({run for line, _ in drawn for run in line.shares}), breaks)
    scale = _share_axis(axes, right, max(max(shares.values()) for _, shares in drawn))
    ends, summaries, repeats = [], [], Counter[str]()
    for line, shares in drawn:
        heights = [_BOTTOM + shares.get(run, float("nan")) * scale for run in across]
        # Lines that happen to share a colour differ in their dashes.
        dashes = _DASHES[repeats[line.colour] % len(_DASHES)]
        repeats[line.colour] += 1
        axes.plot(
            list(across.values()), heights, color=line.colour, linewidth=2.2, linestyle=dashes,
            marker="o", markersize=3.6 if len(across) > 1 else 6, markeredgewidth=0, clip_on=False,
        )  # fmt: skip
        first, last = min(shares), max(shares)
        ends.append((_BOTTOM + shares[last] * scale, line.label, across[last], line.colour))
        span = dict.fromkeys(f"{percent(shares[run])} in {run_title(run)}" for run in (first, last))
        summaries.append(f"{line.label}: {', '.join(span)}.")
    _label_ends(axes, right, sorted(ends))
    return inline_svg(axes, " ".join([f"{title}.", *summaries]))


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


def _time_axis(axes: Axes, right: float, runs: Sequence[str], breaks: Sequence[str]) -> dict[str, float]:
    """Draw the dates and the breaks, and give each run its place, by its date."""
    days = {run: run_date(run).toordinal() for run in runs}
    start, span = days[runs[0]], days[runs[-1]] - days[runs[0]]
    across = {
        run: _LEFT + 12 + (right - _LEFT - 12) * ((day - start) / span if span else 1)
        for run, day in days.items()
    }
    # A whole number of steps between dates, less a little for short months, labels regular runs evenly.
    step = (right - _LEFT) / max(len(runs) - 1, 1)
    gap = max(_DATE_WIDTH, (ceil(_DATE_WIDTH * 1.1 / step) - 0.4) * step)
    free_below = float(WIDTH)
    for run in reversed(runs):
        if across[run] <= free_below:
            words = [word[:3] if word.isalpha() else word for word in run_title(run).split()]
            label(axes, across[run], 10, " ".join(words), "center")
            axes.plot([across[run]] * 2, [_BOTTOM - 5, _BOTTOM], color=RULE, linewidth=1, clip_on=False)
            free_below = across[run] - gap
    marks = [(across[before] + across[run]) / 2 for before, run in pairwise(runs) if run in breaks]
    for x in marks:
        axes.plot(
            [x, x], [_BOTTOM, _TOP + 4], color="#888888", linewidth=1, linestyle="dashed", clip_on=False
        )
    if marks:
        label(axes, marks[-1], _TOP + 13, "method changed", "center")
    return across


def _share_axis(axes: Axes, right: float, highest: float) -> float:
    """Draw the scale, from zero, and give the height of a share of 1."""
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(0, max(highest, 0.005))
    scale = (_TOP - _BOTTOM) / float(ticks[-1])
    for tick in ticks:
        axes.plot([_LEFT, right], [_BOTTOM + tick * scale] * 2, color=RULE, linewidth=0.7, clip_on=False)
        label(axes, _LEFT - 5, _BOTTOM + tick * scale, f"{round(tick * 100, 4):g}%", "right")
    return scale


def _label_ends(axes: Axes, right: float, ends: Sequence[tuple[float, str, float, str]]) -> None:
    """Name each line beside its end, lowest first, moving the names apart where they would touch."""
    heights = _spread([y for y, *_ in ends])
    for height, (y, text, x, colour) in zip(heights, ends, strict=True):
        axes.plot([x + 4, right + 14], [y, height], color=colour, linewidth=0.6, clip_on=False)
        axes.plot([right + 15, right + 18], [height] * 2, color=colour, linewidth=5, clip_on=False)
        label(axes, right + _TAG_INDENT, height, tag(text))


def _spread(wanted: Sequence[float]) -> list[float]:
    """Ascending heights a line apart. Each is midway between where crowding would push it up, and down."""
    up = accumulate(wanted, lambda below, y: max(y, below + _LINE_SPACING))
    down = [*accumulate(wanted[::-1], lambda above, y: min(y, above - _LINE_SPACING))][::-1]
    return [
        min(
            max((high + low) / 2, _BOTTOM + place * _LINE_SPACING),
            _TOP - (len(wanted) - 1 - place) * _LINE_SPACING,
        )
        for place, (high, low) in enumerate(zip(up, down, strict=True))
    ]
