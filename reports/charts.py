"""The chart of shares over time."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import ceil

from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from reports.bars import share_chart
from reports.canvas import RULE, WIDTH, canvas, inline_svg, label, room_for, tag
from reports.wording import percent, run_title
from survey.store.folder import run_date

_LEFT, _BOTTOM, _TOP, _HEIGHT = 44, 28, 290, 312
_TAG_INDENT, _LINE_SPACING, _DATE_WIDTH, _BREAK_WIDTH = 24, 18, 88, 124
_BREAK_DASHES = {"method": "dashed", "sample": "dotted"}
_DASHES = ("solid", "dashed", "dotted", "dashdot")


@dataclass(frozen=True)
class Line:
    label: str
    colour: str
    shares: Mapping[str, float | None]  # by run, from 0 to 1; a run that is absent or None is a gap


def line_chart(lines: Sequence[Line], title: str, breaks: Mapping[str, str]) -> Markup:
    """Shares over time, each line labelled at its end. A single run is drawn as bars."""
    known = {
        place: {run: share for run, share in sorted(line.shares.items()) if share is not None}
        for place, line in enumerate(lines[: (_TOP - _BOTTOM) // _LINE_SPACING])
    }
    drawn = [(lines[place], shares) for place, shares in known.items() if shares]
    if not drawn:
        return Markup()
    runs = sorted({run for line, _ in drawn for run in line.shares})
    if len(runs) == 1:
        return share_chart([(line.label, line.colour, shares[runs[0]]) for line, shares in drawn], title)
    axes = canvas(_HEIGHT)
    right = WIDTH - _TAG_INDENT - room_for([line.label for line, _ in drawn])
    across = _time_axis(axes, right, runs)
    _mark_breaks(axes, across, breaks)
    scale = _share_axis(axes, right, max(max(shares.values()) for _, shares in drawn))
    ends, summaries, repeats = [], [], Counter[str]()
    for line, shares in drawn:
        heights = [_BOTTOM + shares.get(run, float("nan")) * scale for run in across]
        # Lines that happen to share a colour differ in their dashes.
        dashes = _DASHES[repeats[line.colour] % len(_DASHES)]
        repeats[line.colour] += 1
        axes.plot(
            list(across.values()), heights, color=line.colour, linewidth=2.2, linestyle=dashes,
            marker="o", markersize=3.6, markeredgewidth=0, clip_on=False,
        )  # fmt: skip
        first, last = min(shares), max(shares)
        ends.append((_BOTTOM + shares[last] * scale, line.label, across[last], line.colour))
        span = dict.fromkeys(f"{percent(shares[run])} in {run_title(run)}" for run in (first, last))
        summaries.append(f"{line.label}: {', '.join(span)}.")
    _label_ends(axes, right, sorted(ends))
    summaries += [f"The {what} changed in {run_title(run)}." for run, what in breaks.items()]
    return inline_svg(axes, " ".join([f"{title}.", *summaries]))


def _time_axis(axes: Axes, right: float, runs: Sequence[str]) -> dict[str, float]:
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
            label(axes, across[run], 10, " ".join(words), "center")
            axes.plot([across[run]] * 2, [_BOTTOM - 5, _BOTTOM], color=RULE, linewidth=1, clip_on=False)
            free_below = across[run] - gap
    return across


def _mark_breaks(axes: Axes, across: Mapping[str, float], breaks: Mapping[str, str]) -> None:
    """Rule a line before each run that has a break, and name as many as there is room for, latest first."""
    free_below = float(WIDTH)
    for run, before in pairwise(reversed([*across])):
        if what := breaks.get(run):
            x = (across[before] + across[run]) / 2
            axes.plot(
                [x, x], [_BOTTOM, _TOP + 4],
                color="#888888", linewidth=1.2, linestyle=_BREAK_DASHES[what], clip_on=False,
            )  # fmt: skip
            if x <= free_below:
                label(axes, x, _TOP + 13, f"{what} changed", "center")
                free_below = x - _BREAK_WIDTH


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
