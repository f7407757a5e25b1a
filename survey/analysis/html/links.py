"""The links of a page."""

from survey.analysis.findings import Findings
from survey.analysis.html.parse import Node, Page
from survey.analysis.links import Links
from survey.analysis.relations import LOM, is_media_type, kind_of_image, kind_of_link
from survey.analysis.source import Source

_LINKING = "a,link,area,iframe,frame,object,embed,use,img"
_MEDIA_ONLY = ",script,video,audio,source,track"


def read(source: Source, page: Page, findings: Findings) -> None:
    links = findings.links
    links.query_encoding = source.encoding
    for node in page.css(_LINKING + _MEDIA_ONLY if links.wants_media else _LINKING):
        tag, given = node.tag, node.attributes
        if tag in ("a", "area"):
            rel, media_type = given.get("rel"), given.get("type")
            if not (rel and "nofollow" in rel.lower()):
                links.add(given.get("href"), "media" if media_type and is_media_type(media_type) else "page")
        elif tag == "img":
            for href in (given.get("src"), given.get("data-src")):  # the second is loaded lazily
                if href and href[:5] != "data:":
                    links.add(href, kind_of_image(href))
        elif tag == "link":
            _read_link(source, node, given, links)
        elif tag in ("iframe", "frame"):
            links.add(given.get("src") or given.get("data-src"), "frame")
        elif tag in ("object", "embed"):
            plainly_media = is_media_type(given.get("type") or "")
            links.add(given.get("data") or given.get("src"), "media" if plainly_media else "embed")
        elif tag == "use":
            links.add(given.get("href") or given.get("xlink:href"), "embed")
        else:
            links.add(given.get("src"), "media")


def _read_link(source: Source, node: Node, given: dict[str, str | None], links: Links) -> None:
    href, rel, media_type = given.get("href") or "", given.get("rel"), given.get("type")
    kind = kind_of_link(rel, media_type, href)
    if kind == "metadata" and any(sign in f"{rel} {media_type}".lower() for sign in LOM):
        kind = kind if _is_in_head(source, node, href) else None
    if kind:
        links.add(href, kind)


def _is_in_head(source: Source, node: Node, href: str) -> bool:
    """As it is written: for a parser, a tracking pixel in `noscript` already ends the head."""
    if node.parent is not None and node.parent.tag == "head":
        return True
    end = source.lowered.find(b"</head", 0, 256 * 1024)
    return end > 0 and source.utf8.find(href.partition("&")[0].encode(), 0, end) >= 0
