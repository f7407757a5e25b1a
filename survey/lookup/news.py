"""The latest items of an RSS or Atom feed."""

from contextlib import suppress
from datetime import date
from email.utils import parsedate_to_datetime
from html import unescape

from msgspec.structs import replace
from w3lib.html import remove_tags

from survey.analysis.xml.parse import Element, name_of
from survey.catalog.lookups import Lookup, NewsItem
from survey.lookup.markup import brief, root_of, source_in, words_in
from survey.records import Analysis, Capture
from survey.urls import resolve

_ITEMS = 10


def with_news(lookup: Lookup, capture: Capture, analysis: Analysis) -> Lookup:
    """Blog software marks every feed `noindex`, so its items are kept; the feed itself is never named."""
    entries = root_of(source_in(capture)).iter("{*}item", "{*}entry") if analysis.kind else ()
    items = [item for entry in entries if (item := _item(entry, capture.url))]
    items.sort(key=lambda item: item.published or date.min, reverse=True)
    return replace(
        lookup, items=tuple(items[:_ITEMS]), detail=None if items else "no RSS or Atom items in it"
    )


def _item(entry: Element, url: str) -> NewsItem | None:
    links = (link for link in entry.iterfind("{*}link") if link.get("rel", "alternate") == "alternate")
    permalinks = (guid for guid in entry.iterfind("guid") if words_in(guid).strip().startswith("http"))
    href = next(
        filter(None, (link.get("href") or words_in(link).strip() for link in (*links, *permalinks))), None
    )
    target = href and resolve(resolve(url, entry.base or "") or url, href)
    return NewsItem(_title(entry) or target, target, _published(entry)) if target else None


def _title(entry: Element) -> str:
    # In the entry's own namespace: extensions such as Media RSS have titles too.
    title = entry.find(f"{{{name_of(entry)[0]}}}title")
    words = words_in(title)
    return brief(unescape(remove_tags(words) if title is not None and title.get("type") == "html" else words))


def _published(entry: Element) -> date | None:
    for name in ("published", "pubDate", "date", "updated"):
        written = words_in(entry.find(f"{{*}}{name}")).strip()
        with suppress(ValueError):
            return date.fromisoformat(written[:10])
        with suppress(ValueError, OverflowError):
            return parsedate_to_datetime(written).date()
    return None
