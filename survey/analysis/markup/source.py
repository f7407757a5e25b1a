"""A document's text, and what its first bytes say that it is."""

import codecs
import re
from dataclasses import dataclass
from typing import Literal

from w3lib.encoding import html_encoding, html_to_unicode, read_bom, resolve_encoding

from survey.analysis.markup import search
from survey.analysis.markup.prolog import Prolog, prolog_of

Form = Literal["html", "xml", "json", "turtle", "urls", "text"]

_CHARSET = re.compile(r""";\s*charset\s*=\s*["']?([\w.:-]{1,40})""", re.I | re.A)
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml\s[^>]{0,100}?encoding\s*=\s*["']([\w.-]{1,40})""")
# XML may be in an encoding that browsers lack. Not every codec of Python's is a character encoding.
_RARE_CODEC = re.compile(r"cp\d+|mac-\w+|iso2022_\w+|johab|hz|utf-32")
_UTF_32 = (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)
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
    charset: str | None  # from the header, unless a byte-order mark overrides it
    label: str | None  # the name that the header or the declaration gives its encoding, if that is known
    body: bytes
    whole: bool
    encoding: str
    utf8: bytes  # the text, without a byte-order mark; invalid bytes may remain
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
    mark = read_bom(body)[1]
    in_header, declared = _CHARSET.search(content_type or ""), _DECLARED_ENCODING.match(body)
    charset = in_header[1] if in_header and not mark and _codec(in_header[1]) else None
    label = "utf-32" if body.startswith(_UTF_32) else charset or (declared[1].decode() if declared else None)
    codec = _codec(label) if label else None
    encoding = html_encoding(content_type, body)
    if codec and codec != resolve_encoding(label or ""):
        encoding, utf8 = codec, body.decode(codec, "replace").encode()
    elif encoding == "utf-8":  # decoding it only to encode it again would add a quarter to the cost of a page
        utf8 = body[len(mark or b"") :]
    else:
        utf8 = html_to_unicode(content_type, body)[1].encode()
    if not whole and b">" in utf8:
        utf8 = utf8[: utf8.rfind(b">") + 1]  # half a name or half a URL would be a false finding
    return Source(
        url=url,
        media_type=media_type_of(content_type) or "",
        extension=_extension_of(url),
        charset=charset,
        label=label if codec else None,
        body=body,
        whole=whole,
        encoding=encoding,
        utf8=utf8,
        lowered=search.lower(utf8),
        prolog=prolog_of(utf8),
    )


def _codec(label: str) -> str | None:
    known = resolve_encoding(label)
    try:
        name = codecs.lookup(label).name
    except LookupError:
        return known
    return name if _RARE_CODEC.fullmatch(name) and (known is None or "replacement" in known) else known


def media_type_of(content_type: str | None) -> str | None:
    return (content_type or "")[:200].partition(";")[0].partition(",")[0].strip().lower() or None


def _extension_of(url: str) -> str:
    name = url.partition("?")[0].rpartition("/")[2].lower().removesuffix(".gz")
    return name.rpartition(".")[2] if "." in name else ""
