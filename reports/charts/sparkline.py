"""A word-sized trend chart, cheap enough to give to every row of a table."""

from collections.abc import Mapping

from markupsafe import Markup, escape

from reports.charts.timeline import Line, Timeline
from reports.pages.wording import percent

_WIDTH, _HEIGHT, _MARGIN = 84, 22, 3
_OPENING = (
    f'<svg xmlns="http://www.w3.org/2000/svg" class="sparkline" width="{_WIDTH}" height="{_HEIGHT}" '
    'role="img" fill="none" stroke-linecap="round"'
)
_FLOOR = f'<path d="M{_MARGIN} {_HEIGHT - _MARGIN}H{_WIDTH - _MARGIN}" stroke="#888" opacity=".25"/>'


def sparkline(line: Line, timeline: Timeline) -> Markup:
    """The scale starts at zero, so that a wobble does not look like a trend."""
    plain, bold = timeline.known(line.shares), timeline.known(line.like_for_like or line.shares)
    if len(bold) < 2:
        return Markup()
    scale = (_HEIGHT - 2 * _MARGIN) / (max(*plain.values(), *bold.values()) or 1)

    def path(shares: Mapping[str, float]) -> str:
        return "".join("M" + " ".join([spot(*point) for point in curve]) for curve in timeline.curves(shares))

    def spot(x: float, share: float) -> str:
        return f"{_MARGIN + x * (_WIDTH - 2 * _MARGIN):.0f} {_HEIGHT - _MARGIN - share * scale:.1f}"

    first, last = min(bold), max(bold)
    line_path = path(bold)
    faint = f'<path d="{path(plain)}" opacity=".4"/>' if plain != bold else ""
    label = f"From {percent(bold[first])} to {percent(bold[last])} over {len(bold)} runs"
    return Markup(
        f'{_OPENING} aria-label="{escape(label)}{", like for like" * bool(line.like_for_like)}" '
        f'stroke="{escape(line.colour)}">{_FLOOR}{faint}<path d="{line_path}" stroke-width="1.6"/>'
        f'<path d="M{spot(timeline.places[last], bold[last])}h0" stroke-width="4"/></svg>'
    )
