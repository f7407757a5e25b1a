"""A long list, spread over numbered pages."""

from collections.abc import Sequence

from reports.pages import addresses
from reports.pages.paging import paged
from reports.pages.writer import Writer


def render_listing(
    writer: Writer, first: str, template: str, rows: Sequence[object], **context: object
) -> None:
    """The template gets its page's `rows`, the `total`, the `first` address and the count of `pages`."""
    pages = paged(rows) or [()]
    for number, page in enumerate(pages, 1):
        path = addresses.numbered(first, number)
        writer.render(path, template, rows=page, total=len(rows), first=first, pages=len(pages), **context)
