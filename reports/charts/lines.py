"""The chart of shares over time."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import ceil

from markupsafe import Markup
from matplotlib.ticker import MaxNLocator

from reports.charts.bars import share_chart
from reports.charts.canvas import RULE, WIDTH, Canvas, room_for, tag
from reports.pages.wording import percent, run_title
from survey.store.folder import run_date

_LEFT, _BOTTOM, _TOP, _HEIGHT = 44, 28, 290, 312
_TAG_INDENT, _LINE_SPACING, _DATE_WIDTH, _BREAK_WIDTH = 24, 18, 88, 124
_MOST_LINES = (_TOP - _BOTTOM) // _LINE_SPACING  # as many as there is room to name
_DOTS = {"marker": "o", "markersize": 3.6, "markeredgewidth": 0}
_BREAK_DASHES = {"method": "dashed", "sample": "dotted"}
_DASHES = ("solid", "dashed", "dotted", "dashdot")


@dataclass(frozen=True)
class Line:
    label: str
    colour: str
    shares: Mapping[str, float | None]  # by run, from 0 to 1; a run that is absent or None is a gap


def line_chart(lines: Sequence[Line], title: str, breaks: Mapping[str, str]) -> Markup:
    """Shares over time, each line labelled at its end. A single run is drawn as bars."""
    drawn = [(line, shares) for line in lines[:_MOST_LINES] if (shares := _known(line))]
    if not drawn:
        return Markup()
    runs = sorted({run for line, _ in drawn for run in line.shares})
    if len(runs) == 1:
        return share_chart([(line.label, line.colour, shares[runs[0]]) for line, shares in drawn], title)
    canvas = Canvas(_HEIGHT)
    right = WIDTH - _TAG_INDENT - room_for([line.label for line, _ in drawn])
    across = _time_axis(canvas, right, runs)
    _mark_breaks(canvas, across, breaks)
    scale = _share_axis(canvas, right, max(max(shares.values()) for _, shares in drawn))
    ends, summaries, repeats = [], [], Counter[str]()
    for line, shares in drawn:
        heights = [_BOTTOM + shares.get(run, float("nan")) * scale for run in across]
        # Lines that happen to share a colour differ in their dashes.
        dashes = _DASHES[repeats[line.colour] % len(_DASHES)]
        repeats[line.colour] += 1
        canvas.line([*across.values()], heights, line.colour, 2.2, linestyle=dashes, **_DOTS)
        first, last = min(shares), max(shares)
        ends.append((_BOTTOM + shares[last] * scale, line.label, across[last], line.colour))
        span = dict.fromkeys(f"{percent(shares[run])} in {run_title(run)}" for run in (first, last))
        summaries.append(f"{line.label}: {', '.join(span)}.")
    _label_ends(canvas, right, sorted(ends))
    summaries += [f"The {what} changed in {run_title(run)}." for run, what in breaks.items()]
    return canvas.svg(" ".join([f"{title}.", *summaries]))


def _known(line: Line) -> dict[str, float]:
    return {run: share for run, share in line.shares.items() if share is not None}


def _time_axis(canvas: Canvas, right: float, runs: Sequence[str]) -> dict[str, float]:
    """Draw the dates, and give each run its place, by its date."""
    days = {run: run_date(run).toordinal() for run in runs}
    start, span = days[runs[0]], days[runs[-1]] - days[runs[0]]
    across = {
        run: _LEFT + 12 + (right - _LEFT - 12) * ((day - start) / span if span else 1)
        for run, day in days.items()
    }
    # A whole number of steps between dates, less a little for short months, labels regular runs evenly.
    step = (right - _LEFT) / (len(runs) - 1)
    gap = max(_DATE_WIDTH, (ceil(_DATE_WIDTH * 1.1 / step) - 0.4) * step)
    free_below = float(WIDTH)
    for run in reversed(runs):
        if across[run] <= free_below:
            words = [word[:3] if word.isalpha() else word for word in run_title(run).split()]
            canvas.label(across[run], 10, " ".join(words), "center")
            canvas.line([across[run]] * 2, [_BOTTOM - 5, _BOTTOM], RULE, 1)
            free_below = across[run] - gap
    return across


def _mark_breaks(canvas: Canvas, across: Mapping[str, float], breaks: Mapping[str, str]) -> None:
    """Rule a line before each run that has a break, and name as many as there is room for, latest first."""
    free_below = float(WIDTH)
    for run, before in pairwise(reversed([*across])):
        if what := breaks.get(run):
            x = (across[before] + across[run]) / 2
            canvas.line([x, x], [_BOTTOM, _TOP + 4], "#888888", 1.2, linestyle=_BREAK_DASHES[what])
            if x <= free_below:
                canvas.label(x, _TOP + 13, f"{what} changed", "center")
                free_below = x - _BREAK_WIDTH


def _share_axis(canvas: Canvas, right: float, highest: float) -> float:
    """Draw the scale, from zero, and give the height of a share of 1."""
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(0, max(highest, 0.005))
    scale = (_TOP - _BOTTOM) / float(ticks[-1])
    for tick in ticks:
        canvas.line([_LEFT, right], [_BOTTOM + tick * scale] * 2, RULE, 0.7)
        canvas.label(_LEFT - 5, _BOTTOM + tick * scale, f"{round(tick * 100, 4):g}%", "right")
    return scale


def _label_ends(canvas: Canvas, right: float, ends: Sequence[tuple[float, str, float, str]]) -> None:
    """Name each line beside its end, lowest first, moving the names apart where they would touch."""
    heights = _spread([y for y, *_ in ends])
    for height, (y, text, x, colour) in zip(heights, ends, strict=True):
        canvas.line([x + 4, right + 14], [y, height], colour, 0.6)
        canvas.line([right + 15, right + 18], [height] * 2, colour, 5)
        canvas.label(right + _TAG_INDENT, height, tag(text))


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
