"""A word-sized trend line, cheap enough to give to every row of a table."""

from collections.abc import Sequence

from markupsafe import Markup, escape

from reports.pages.wording import percent

_WIDTH, _HEIGHT, _MARGIN = 84, 22, 3
_TEMPLATE = (
    '<svg xmlns="http://www.w3.org/2000/svg" class="sparkline" width="{width}" height="{height}" role="img" '
    'aria-label="{label}"><path d="{line}V{floor}H{start}z" fill="{colour}" opacity=".15"/>'
    '<path d="{line}" fill="none" stroke="{colour}" stroke-width="1.5"/>'
    '<circle cx="{x}" cy="{y}" r="2" fill="{colour}"/></svg>'
)


def sparkline(shares: Sequence[float | None], colour: str = "currentColor") -> Markup:
    """One share for each run, oldest first; None where nothing was measured.

    The scale starts at zero, so that a wobble does not look like a trend.
    """
    known = [(place, share) for place, share in enumerate(shares) if share is not None]
    if len(known) < 2:
        return Markup()
    across = (_WIDTH - 2 * _MARGIN) / (len(shares) - 1)
    up = (_HEIGHT - 2 * _MARGIN) / (max(share for _, share in known) or 1)
    spots = [
        (round(_MARGIN + place * across), round(_HEIGHT - _MARGIN - share * up, 1)) for place, share in known
    ]
    return Markup(
        _TEMPLATE.format(
            width=_WIDTH,
            height=_HEIGHT,
            label=escape(f"From {percent(known[0][1])} to {percent(known[-1][1])} over {len(known)} runs"),
            line="M" + " ".join([f"{x} {y}" for x, y in spots]),
            colour=escape(colour),
            floor=_HEIGHT - _MARGIN,
            start=spots[0][0],
            x=spots[-1][0],
            y=spots[-1][1],
        )
    )
