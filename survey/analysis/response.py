"""What one HTTP response tells the survey."""

import re
from hashlib import sha256

from lxml import etree
from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from survey.analysis.body import WrongEncoding, inflate, is_binary
from survey.records import Capture, Link, LinkKind, Observation, Outcome, Reading
from survey.settings import HANDLE_PROXY
from survey.urls import resolve


def read(capture: Capture, *, handle_proxy: str = HANDLE_PROXY, media: bool = False) -> Reading:
    """Everything that can be told from this response alone. Never raises."""
    status = capture.status
    media_type = (capture.header("content-type") or "").partition(";")[0].strip().lower() or None

    def ended(outcome: Outcome, detail: str | None, to: str | None = None) -> Reading:
        return Reading(outcome, detail, status, outcome == "refused" and challenged, to, media_type)

    if challenged := capture.header("cf-mitigated") == "challenge":
        return ended("refused", "a bot challenge")
    if 300 <= status < 400:
        location = capture.header("location")
        target = resolve(capture.url, location) if location else None
        return ended("redirected", None, target) if target else ended("failed", "bad Location")
    if status >= 400:
        failed = status >= 500 or status == 429
        return ended(
            "missing" if status in (404, 410) else "failed" if failed else "refused", f"HTTP {status}"
        )
    try:
        body, whole = inflate(capture)
    except WrongEncoding as error:
        return ended("failed", str(error))
    whole = whole and not capture.cut
    if is_binary(body) or b"<" not in body:
        return ended("not_markup", "not markup")
    encoding, text = html_to_unicode(capture.header("content-type"), body)
    observations: dict[str, Observation] = {}
    hrefs: list[tuple[str | None, LinkKind]] = []
    html = LexborHTMLParser(text)
    kind, well_formed = "html", None
    if "xmlns" in text or "xml" in (media_type or "") or text.startswith("<?xml"):
        try:
            root = etree.fromstring(body, etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError:
            well_formed = False
        else:
            well_formed = True
            name = etree.QName(root).localname
            kinds = {"html": "xhtml", "feed": "atom", "urlset": "sitemap", "sitemapindex": "sitemap"}
            kind = kinds.get(name, name.lower())
            for element in root.iter("*"):
                for prefix, uri in element.nsmap.items():
                    observations.setdefault(uri, Observation(uri, "xml", "declares", (prefix or "",)))
                for used in map(etree.QName, [element.tag, *element.keys()]):
                    if used.namespace and (used.namespace != etree.QName(root).namespace):
                        observations[used.namespace] = Observation(used.namespace, "xml", "uses")
            if top := etree.QName(root).namespace:
                observations[top] = Observation(top, "xml", "usesAsRoot")
            entry: LinkKind = "sitemap" if name == "sitemapindex" else "page"
            hrefs += [(node.get("href") or node.text, entry) for node in root.iter("{*}loc", "{*}link")]
    for uri in re.findall(r"""xmlns(?::[\w.-]+)?=["']([^"']+)""", text):
        observations.setdefault(uri, Observation(uri, "text" if well_formed else "tag", "quotes"))
    for node in html.css("a[href], link[rel=alternate][type], link[rel=meta]"):
        feed = re.search("rss|atom", node.attributes.get("type") or "")
        hrefs.append(
            (node.attributes.get("href"), "page" if node.tag == "a" else "feed" if feed else "metadata")
        )
    links = {t: Link(t, h, k) for h, k in reversed(hrefs) if h and (t := resolve(capture.url, h))}
    return Reading(
        "analysed" if whole else "truncated",
        http_status=status,
        media_type=media_type,
        bytes=len(body),
        digest=sha256(body).hexdigest(),
        kind=kind,
        encoding=encoding,
        well_formed=well_formed if whole else None,
        observations=tuple(observations.values()),
        links=tuple(reversed(links.values())),
    )
