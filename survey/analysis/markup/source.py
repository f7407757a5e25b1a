"""A document's text, and what its first bytes say that it is."""

import re
from codecs import BOM_UTF8
from dataclasses import dataclass
from typing import Literal

from survey.analysis.markup import search
from survey.analysis.markup.prolog import Prolog, prolog_of
from survey.text import as_text

Form = Literal["html", "xml", "json", "turtle", "urls", "text"]

_XML_EXTENSION = re.compile(
    "atom|daml|gml|gpx|kml|ncx|opf|opml|owl|rdfs?|rng|rss|sch|svgz?|wsdl|xht|xhtml|xml|xsd|xslt?"
)
_TURTLE_TYPES = ("text/turtle", "application/x-turtle", "application/n-triples", "text/n3")
_CODE = re.compile(r"javascript|ecmascript|css|^(?:image|audio|video|font)/(?!svg)")
_XML_ROOTS = frozenset(b"rss feed rdf urlset sitemapindex svg opml oai-pmh".split())
_HTML_STARTS = frozenset(
    b"head body frameset meta link script style title h1 h2 h3 div span p br b font center table pre".split()
)
_JSON = re.compile(rb'\s*+(?:\[\s*+)?\{\s*+"')
_TURTLE = re.compile(
    rb"(?:\s++|#[^\n]*+)*+(?:@(?:prefix|base)\s|(?i:prefix\s++[\w.-]*+:|base)\s*+<"
    rb"|(?:<[a-z]++:[^\s<>]*+>|_:\S++)\s++(?:<[a-z]++:[^\s<>]*+>\s*+[<\"_]|a\s++<))"
)
_URLS = re.compile(rb"\s*+(?:https?://\S++[ \t]*+(?:[\r\n]\s*+|\Z)){1,5}+(?:https?://|\Z)")


@dataclass(frozen=True, slots=True)
class Source:
    url: str
    media_type: str
    extension: str
    content_type: str | None
    body: bytes
    whole: bool
    encoding: str
    utf8: bytes  # the text, without a byte-order mark
    lowered: bytes  # the same in lower case, byte for byte
    prolog: Prolog

    @property
    def claims_xml(self) -> bool:
        """Whether its media type, extension or XML declaration says that it is XML."""
        return (
            self.media_type.endswith(("/xml", "+xml"))
            or bool(_XML_EXTENSION.fullmatch(self.extension))
            or self.prolog.declared
        )

    @property
    def form(self) -> Form | None:
        """How to read it. The content decides, and the media type or extension only when that cannot."""
        text, start = self.utf8, self.lowered[:4096].lstrip()
        if _JSON.match(text):
            return "json"
        if _TURTLE.match(text):
            return "turtle"
        served_as_page = self.media_type == "text/html" or (
            not self.media_type and self.extension in ("html", "htm", "shtml")
        )
        if start.startswith(b"<") and self.prolog.root:
            return "html" if self._starts_a_page(served_as_page) else "xml"
        if self.media_type in _TURTLE_TYPES or self.extension in ("ttl", "nt"):
            return "turtle"
        if self.media_type.endswith("json") or self.extension in ("json", "jsonld"):
            return "json"
        if _URLS.match(text):
            return "urls"
        if _CODE.search(self.media_type) or self.extension in ("js", "css"):
            return None
        if self.prolog.root and (served_as_page or self.claims_xml):  # after stray text
            return "html" if self._starts_a_page(served_as_page) else "xml"
        if self.claims_xml:
            return "xml"
        return "html" if served_as_page and start else "text"

    def _starts_a_page(self, served_as_page: bool) -> bool:
        prolog = self.prolog
        local = prolog.root.rpartition(b":")[2].lower()
        if local == b"html" or (prolog.doctype or "").lower().startswith("<!doctype html"):
            return True
        if (
            local in _XML_ROOTS
            or prolog.declared
            or prolog.doctype
            or (prolog.root_declares and local != b"div")
        ):
            return False
        return (
            served_as_page or (local in _HTML_STARTS and not self.claims_xml) or local in (b"head", b"body")
        )


def source_of(url: str, content_type: str | None, body: bytes, whole: bool) -> Source:
    encoding, text = as_text(content_type, body)
    is_intact = encoding == "utf-8" and "\ufffd" not in text  # then encoding it again would only cost time
    utf8 = body.removeprefix(BOM_UTF8) if is_intact else text.encode()
    if not whole and b">" in utf8:
        utf8 = utf8[: utf8.rfind(b">") + 1]  # half a name or half a URL would be a false finding
    return Source(
        url=url,
        media_type=media_type_of(content_type) or "",
        extension=_extension_of(url),
        content_type=content_type,
        body=body,
        whole=whole,
        encoding=encoding,
        utf8=utf8,
        lowered=search.lower(utf8),
        prolog=prolog_of(utf8),
    )


def media_type_of(content_type: str | None) -> str | None:
    return (content_type or "")[:200].partition(";")[0].partition(",")[0].strip().lower() or None


def _extension_of(url: str) -> str:
    name = url.partition("?")[0].rpartition("/")[2].lower().removesuffix(".gz")
    return name.rpartition(".")[2] if "." in name else ""
