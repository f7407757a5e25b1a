"""The runs at which a line of shares can jump although no site changed. Charts mark them."""

from collections.abc import Iterable

from reports.database import Row

_LARGE_TURNOVER = 0.15  # sites that joined or left the sample, over those that stayed


def breaks_in(totals: Iterable[Row]) -> dict[str, str]:
    """What changed, `method` or `sample`, by run."""
    return {
        row.run: "sample" if row.comparable else "method"
        for row in totals
        if row.comparable is False
        or (row.comparable and row.joined_sites + row.departed_sites > _LARGE_TURNOVER * row.panel_sites)
    }
