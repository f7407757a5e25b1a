"""Bar charts: the shares of a single run, and the sites gained and lost between two."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from reports.charts.canvas import RULE, WIDTH, Canvas, room_for, tag
from reports.pages.wording import percent

_ROW, _THICKNESS = 27, 16
_FIGURE_ROOM = 58


@dataclass(frozen=True)
class Bar:
    label: str
    colour: str
    gains: int
    losses: int
    solid: bool  # faint when chance could explain it


def share_chart(bars: Sequence[tuple[str, str, float]], title: str) -> Markup:
    """Each bar is a name, a colour and a share."""
    canvas, heights, start = _rows([name for name, _, _ in bars])
    scale = (WIDTH - start - _FIGURE_ROOM) / (max(share for _, _, share in bars) or 1)
    for y, (_, colour, share) in zip(heights, bars, strict=True):
        _bar(canvas, y, start, start + share * scale, colour)
        canvas.label(start + share * scale + 6, y, percent(share))
    figures = (f"{name}: {percent(share)}." for name, _, share in bars)
    return canvas.svg(" ".join([f"{title}.", *figures]))


def movers_chart(bars: Sequence[Bar]) -> Markup:
    """Sites lost to the left of an axis, and sites gained to its right."""
    if not bars:
        return Markup()
    canvas, heights, start = _rows([bar.label for bar in bars])
    most_lost, most_gained = max(bar.losses for bar in bars), max(bar.gains for bar in bars)
    scale = (WIDTH - start - 2 * _FIGURE_ROOM) / max(most_lost + most_gained, 6)
    middle = start + _FIGURE_ROOM + most_lost * scale
    for y, bar in zip(heights, bars, strict=True):
        left, right = middle - bar.losses * scale, middle + bar.gains * scale
        _bar(canvas, y, left, right, bar.colour, 1 if bar.solid else 0.35)
        if bar.losses:
            canvas.label(left - 5, y, f"−{bar.losses:,}", "right")
        if bar.gains:
            canvas.label(right + 5, y, f"+{bar.gains:,}")
    canvas.line([middle, middle], [0, len(bars) * _ROW], RULE, 1, alpha=1)
    counts = (f"{bar.label}: {bar.gains:,} gained, {bar.losses:,} lost." for bar in bars)
    return canvas.svg(" ".join(["Sites gained and lost, like for like.", *counts]))


def _rows(names: Sequence[str]) -> tuple[Canvas, list[float], float]:
    """Draw the names. Gives the height of each row, and where the bars may start."""
    canvas = Canvas(len(names) * _ROW)
    heights = [(place - 0.5) * _ROW for place in range(len(names), 0, -1)]
    for y, name in zip(heights, names, strict=True):
        canvas.label(0, y, tag(name))
    return canvas, heights, room_for(names) + 18


def _bar(canvas: Canvas, y: float, left: float, right: float, colour: str, opacity: float = 1) -> None:
    canvas.line([left, right], [y, y], colour, _THICKNESS, alpha=opacity, solid_capstyle="butt")
