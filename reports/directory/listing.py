"""A long list, spread over numbered pages."""

from collections.abc import Sequence

from reports import addresses
from reports.writer import Writer

PAGE_ROWS = 2000


def render_listing(
    writer: Writer, first: str, template: str, rows: Sequence[object], **context: object
) -> None:
    """The template gets its page's `rows`, the `total`, and the addresses of all the `pages`."""
    starts = range(0, len(rows) or 1, PAGE_ROWS)
    pages = [addresses.numbered(first, number) for number, _ in enumerate(starts, 1)]
    for page, start in zip(pages, starts, strict=True):
        writer.render(
            page, template, rows=rows[start : start + PAGE_ROWS], total=len(rows), pages=pages, **context
        )
