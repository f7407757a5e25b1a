"""The links of a page."""

from survey.analysis.findings import Findings
from survey.analysis.html.parse import Node, Page, parent_of
from survey.analysis.links.feeds import feed_address
from survey.analysis.links.relations import (
    LOM,
    claims_feed,
    is_media_type,
    kind_of_anchor,
    kind_of_image,
    kind_of_link,
)
from survey.analysis.links.targets import ANNOUNCED, Href, Links
from survey.analysis.markup.source import Source
from survey.records import LinkKind
from survey.urls import host_of, resolve, twin_of

# Each selector costs a test of every element, so `[href]` stands for a, area, link and use.
_LINKING = "[href],iframe,frame,object,embed,"
_XML_IMAGES = 'img:is([src*="svg" i],[data-src*="svg" i])'
_ALL_MEDIA = "img,script,video,audio,source,track"


def read(source: Source, page: Page, findings: Findings) -> None:
    links = findings.links
    links.query_encoding = source.encoding
    found: list[Href] = []
    offered: dict[
        str, str | None
    ] = {}  # the feeds on anchors that do not say whose they are, with their types
    for node in page.css(_LINKING + (_ALL_MEDIA if links.wants_media else _XML_IMAGES)):
        given, tag = node.attributes, node.tag
        href = given.get("href")
        is_anchor = tag == "a" or tag == "area"
        if is_anchor and "rel" not in given and "type" not in given:  # most links, so the short way
            found.append((href, "page"))
        elif is_anchor or tag == "link":
            rel, media_type = given.get("rel") or "", given.get("type") or ""
            kind = (
                kind_of_anchor(rel, media_type) if is_anchor else _kind_of_link(page, node, rel, media_type)
            )
            if kind == "feed" and is_anchor and not claims_feed(rel):
                offered[href or ""] = media_type
            elif kind in ANNOUNCED:
                links.add_typed(href, kind, media_type)
            else:
                found.append((href, kind))
        else:
            found += _embedded(node, given)
    distinct = dict.fromkeys(found)
    for href, _ in distinct:
        if href and (address := feed_address(href, links.base)):
            offered.setdefault(address)
    _add_offered(offered, links)
    links.add_all(distinct)


def _add_offered(offered: dict[str, str | None], links: Links) -> None:
    """A site may keep its feeds on one other host. With several, this is a list of other people's."""
    if not offered:
        return
    own = host_of(links.base)
    targets = {href: feed_address(href, links.base) or resolve(links.base, href) for href in offered}
    hosts = {href: host_of(target) for href, target in targets.items() if target}
    at_home = {own, twin_of(own)}
    is_list = len(set(hosts.values()) - at_home) > 1
    for href, host in hosts.items():
        links.add_typed(href, "page" if is_list and host not in at_home else "feed", offered[href])


def _kind_of_link(page: Page, node: Node, rel: str, media_type: str) -> LinkKind | None:
    href = node.attrs.get("href")
    kind = kind_of_link(rel, media_type, href or "")
    is_lom = kind == "metadata" and any(sign in f"{rel} {media_type}".lower() for sign in LOM)
    return None if is_lom and parent_of(node).tag != "head" and href not in page.head_hrefs else kind


def _embedded(node: Node, given: dict[str, str | None]) -> list[Href]:
    tag, href, media_type = node.tag, given.get("href"), given.get("type") or ""
    if tag == "img":
        sources = (given.get("src"), given.get("data-src"))  # the second is loaded lazily
        return [(src, kind_of_image(src)) for src in sources if src and not src.startswith("data:")]
    if tag in ("iframe", "frame"):
        return [(given.get("src") or given.get("data-src"), "frame")]
    if tag in ("object", "embed"):
        return [(given.get("data") or given.get("src"), "media" if is_media_type(media_type) else "embed")]
    if tag == "use":
        return [(href or given.get("xlink:href"), "embed")]
    if tag == "image":
        href = href or given.get("xlink:href")
        return [(href, kind_of_image(href or ""))]
    return [(given.get("src"), "media")]
