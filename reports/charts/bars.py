"""Bar charts: the shares of a single run, and the sites gained and lost between two."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from reports.charts.canvas import INK, RULE, Canvas, Chart, Heading, Key, tag
from reports.pages.wording import percent

_ROW, _NAME_AT, _BAR_AT = 38, 9, 25  # a name stands above its bar, which leaves a phone room for both
_FIGURE_ROOM, _FIGURE_SHARE = 52, 0.17  # in pixels, and of the narrowest plot
_NAME_LENGTH = 40
_SOLID, _PALE = 'stroke-width="12"', 'stroke-width="12" opacity=".35"'


@dataclass(frozen=True)
class Bar:
    label: str
    colour: str
    gains: int
    losses: int
    solid: bool  # pale when chance could explain it


def share_chart(bars: Sequence[tuple[str, str, float]], heading: Heading) -> Chart:
    """Each bar is a name, a colour and a share."""
    canvas = Canvas(len(bars) * _ROW, 0, _FIGURE_ROOM)
    longest = max(share for _, _, share in bars) or 1
    for row, (name, colour, share) in enumerate(bars):
        y = row * _ROW + _BAR_AT
        canvas.label(0, row * _ROW + _NAME_AT, tag(name, _NAME_LENGTH))
        canvas.line(0, y, share / longest, y, f'stroke="{colour}" {_SOLID}')
        canvas.label(share / longest, y, percent(share), dx=6, style='font-weight="bold"')
    return canvas.chart(heading, " ".join(f"{name}: {percent(share)}." for name, _, share in bars))


def movers_chart(bars: Sequence[Bar], heading: Heading) -> Chart:
    """Sites lost to the left of an axis, and sites gained to its right."""
    most_lost, most_gained = max(bar.losses for bar in bars), max(bar.gains for bar in bars)
    canvas = Canvas(len(bars) * _ROW, 0, 0)
    left_room = _FIGURE_SHARE if most_lost else 0
    scale = (1 - left_room - _FIGURE_SHARE) / max(most_lost + most_gained, 6)
    middle = left_room + most_lost * scale
    for row, bar in enumerate(bars):
        y, left, right = row * _ROW + _BAR_AT, middle - bar.losses * scale, middle + bar.gains * scale
        canvas.label(0, row * _ROW + _NAME_AT, tag(bar.label, _NAME_LENGTH))
        canvas.line(0, y + 10, 1, y + 10, f'class="rule" stroke="{RULE}" stroke-width=".7"')
        canvas.line(left, y, right, y, f'stroke="{bar.colour}" {_SOLID if bar.solid else _PALE}')
        canvas.line(middle, y - 8, middle, y + 8, f'class="tick" stroke="{INK}"')
        if bar.losses:
            canvas.label(left, y, f"−{bar.losses:,}", "end", -5, 'font-weight="bold"')
        if bar.gains:
            canvas.label(right, y, f"+{bar.gains:,}", "start", 5, 'font-weight="bold"')
    keys = [
        Key(Markup(f'<path d="M0 6h22" stroke="#777777" {style}/>'), words)
        for solid, style, words in [
            (True, _SOLID, "A real change"),
            (False, _PALE, "Not shown to be more than chance"),
        ]
        if any(bar.solid == solid for bar in bars)
    ]
    counts = (f"{bar.label}: {bar.gains:,} gained, {bar.losses:,} lost." for bar in bars)
    return canvas.chart(heading, " ".join(counts), keys)
