"""The links of a page."""

from survey.analysis.findings import Findings
from survey.analysis.html.parse import Node, Page, parent_of
from survey.analysis.html.parser_guard import SAFE_ANCHOR
from survey.analysis.links.relations import LOM, is_media_type, kind_of_image, kind_of_link
from survey.analysis.links.targets import Href
from survey.analysis.markup.source import Source

# Each selector costs a test of every element, so `[href]` stands for a, area, link and use.
_LINKING = "[href],iframe,frame,object,embed,"
_XML_IMAGES = 'img:is([src*="svg" i],[data-src*="svg" i])'
_ALL_MEDIA = "img,script,video,audio,source,track"


def read(source: Source, page: Page, findings: Findings) -> None:
    links = findings.links
    links.query_encoding = source.encoding
    found: list[Href] = []
    for node in page.css(_LINKING + (_ALL_MEDIA if links.wants_media else _XML_IMAGES)):
        given = node.attributes
        is_anchor = node.tag == "a" or SAFE_ANCHOR in given
        if is_anchor and "rel" not in given and "type" not in given:  # most links, so the short way
            found.append((given.get("href"), "page"))
        else:
            found += _links_of(page, node, given)
    links.add_all(dict.fromkeys(found))


def _links_of(page: Page, node: Node, given: dict[str, str | None]) -> list[Href]:
    tag, href = node.tag, given.get("href")
    rel, media_type = given.get("rel") or "", given.get("type") or ""
    if tag == "link":
        kind = kind_of_link(rel, media_type, href or "")
        is_lom = kind == "metadata" and any(sign in f"{rel} {media_type}".lower() for sign in LOM)
        misplaced = is_lom and parent_of(node).tag != "head" and href not in page.head_hrefs
        return [] if misplaced else [(href, kind)]
    if tag in ("a", "area") or SAFE_ANCHOR in given:
        plainly_media = media_type and is_media_type(media_type)
        return [] if "nofollow" in rel.lower() else [(href, "media" if plainly_media else "page")]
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
