"""What a typed link leads to, be it an HTML `link`, an Atom `link` or an HTTP Link header."""

import re
from collections.abc import Iterator
from functools import lru_cache

from survey.records import LinkKind

LOM = ("ieeelommetadata", "application/ieeelom+xml")

_FEED_TYPE = re.compile(r"(?:application|text)/(?:x[.-])?(?:rss|atom)(?:\+xml)?$")
_METADATA_TYPE = re.compile(r"[/+]xml$|/(?:x-)?turtle$|/n-triples$|[/+]n3$|/(?:ld|activity)\+json$|/rdf$")
_MEDIA_TYPE = re.compile(
    r"(?:image|audio|video|font)/(?!svg)|text/cs[sv]|.*(?:script\b|pdf|zip|msword|flash)"
)
_OWN_FEED = frozenset(("alternate", "feed", "self", "service.feed", "rss", "atom"))
_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_METADATA = frozenset(("meta", "metadata", "describedby", "foaf", "resourcemap"))
_ASSETS = frozenset(("stylesheet", "enclosure", "image_src", "preload", "modulepreload", "manifest"))
_NAVIGATION = re.compile(
    "alternate|appendix|archives|author|canonical|chapter|contents|copyright|first|glossary|help|home|index"
    "|last|license|next|prev|previous|related|replies|search|section|start|subsection|toc|top|up|via"
)
_FOR_EDITORS = frozenset(("edituri", "wlwmanifest"))  # XML, but about the blog software and not the page
_ENDPOINTS = frozenset(("pingback", "webmention", "hub", "edit", "service", "service.post", "service.edit"))

_LINK_VALUE = re.compile(r'<([^<>]*+)>((?:[^,"<]++|"[^"]*+")*+)')
_PARAMETER = re.compile(r';\s*+([\w*-]++)\s*+=\s*+(?:"([^"]*+)"|([^;]*+))')


def kind_of_link(rel: str | None, content_type: str | None, href: str) -> LinkKind | None:
    """The kind of a link that a document makes about itself; None when it leads to no document."""
    kind = _kind_of(rel[:200] if rel else "", content_type[:200] if content_type else "")
    return kind_of_image(f"{content_type} {href}") if kind == "embed" else kind


@lru_cache(maxsize=1024)
def _kind_of(rel: str, content_type: str) -> LinkKind | None:
    relations = set(rel.lower().split())
    media_type = content_type.partition(";")[0].strip().lower()
    if "nofollow" in relations or "oembed" in media_type or relations & _ENDPOINTS:
        return None
    if "sitemap" in relations:
        return "sitemap"
    if "transformation" in relations or "xsl" in media_type:
        return "stylesheet"
    if any("icon" in relation for relation in relations) or "svg" in media_type:
        return "embed"
    if relations & _ASSETS or is_media_type(media_type):
        return "page" if "enclosure" in relations and _METADATA_TYPE.search(media_type) else "media"
    if media_type in _PAGE_TYPES or relations & _FOR_EDITORS:
        return "page"
    if "iiif.io/api/presentation" in content_type:
        return "manifest"
    if (
        "feed" in relations
        or _FEED_TYPE.match(media_type)
        or (not media_type and relations & {"rss", "atom"})
    ):
        own = not relations or relations & _OWN_FEED
        return "feed" if own else "page"
    if _METADATA_TYPE.search(media_type) or LOM[0] in relations or (relations & _METADATA and not media_type):
        return "metadata"
    return "page" if any(map(_NAVIGATION.fullmatch, relations)) and "json" not in media_type else None


@lru_cache(maxsize=256)
def kind_of_anchor(rel: str, content_type: str) -> LinkKind | None:
    """An anchor is an ordinary link, unless its `type` or `rel` shows a feed or a download."""
    if "nofollow" in rel.lower():
        return None
    if is_media_type(content_type):
        return "media"
    is_feed = _FEED_TYPE.match(content_type.partition(";")[0].strip().lower()) or (
        claims_feed(rel) and _kind_of(rel[:200], content_type[:200]) == "feed"
    )
    return "feed" if is_feed else "page"


def claims_feed(rel: str) -> bool:
    """Whether a link to a feed says that it is this document's own."""
    return not _OWN_FEED.isdisjoint(rel.lower().split())


def kind_of_image(href: str) -> LinkKind:
    return "embed" if "svg" in href.lower() else "media"


def is_media_type(content_type: str) -> bool:
    return bool(_MEDIA_TYPE.match(content_type[:100].lower()))


def header_links(value: str) -> Iterator[tuple[str, LinkKind, str | None]]:
    """Each link in a Link header (RFC 8288 §3) and its type, less those anchored to another document."""
    for href, rest in _LINK_VALUE.findall(value):
        given = {name.lower(): quoted or bare for name, quoted, bare in reversed(_PARAMETER.findall(rest))}
        if not given.get("anchor") and (kind := kind_of_link(given.get("rel"), given.get("type"), href)):
            yield href, kind, given.get("type")
