"""What comes before the root element, read from the text so that a broken document gives it too."""

import re
from dataclasses import dataclass, field

from survey.analysis.limits import fact

_PART = re.compile(
    rb"""<!--(?P<comment>.*?)(?:-->|\Z)
    | <\?(?P<instruction>[^>]*+)>
    | (?P<doctype><!DOCTYPE(?:[^<>\["']++|"[^"<>]*+"|'[^'<>]*+'|["'])*+)
      (?:\[(?:[^\]"'<]++|<!--.*?(?:-->|\Z)|<\?[^>]*+|"[^"]*+"|'[^']*+'|<)*+\]?)?
    | <(?P<root>[a-z_:\x80-\xff][^\s<>/]*+)(?P<attributes>[^<>]*+)""",
    re.I | re.S | re.X,
)
_DECLARATION = re.compile(rb"xml\s", re.I)
# Server-side scripts print their warnings, as HTML, ahead of the document that they serve.
_AFTER_WARNING = re.compile(
    rb"<\?xml\s|<(?:rss|feed|rdf:RDF|urlset|sitemapindex|html)[\s>]|<!(?i:doctype)|<HTML"
)
_WARNING_STARTS = (b"br", b"b", b"div", b"font", b"pre", b"p")
_WARNINGS_REACH = 8192


@dataclass(slots=True)
class Prolog:
    declared: bool = False  # it has an XML declaration, even a misplaced one
    doctype: str | None = None
    instructions: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    root: bytes = b""  # the name in the first start tag
    root_declares: bool = False
    start: int = 0  # the offset of that tag
    opening: int = 0  # the offset of the first markup that belongs to the document


def prolog_of(text: bytes) -> Prolog:
    prolog = _read(text, 0)
    if prolog.root in _WARNING_STARTS and not (prolog.declared or prolog.doctype or prolog.root_declares):
        reach = _WARNINGS_REACH * (32 if b" on line " in text[:_WARNINGS_REACH] else 1)  # PHP's words
        document = _AFTER_WARNING.search(text, prolog.start, prolog.start + reach)
        return _read(text, document.start()) if document else prolog
    return prolog


def _read(text: bytes, start: int) -> Prolog:
    prolog = Prolog()
    for count, part in enumerate(_PART.finditer(text, start)):
        if count == 0:
            prolog.opening = part.start()
        if part["root"]:
            prolog.root, prolog.start = part["root"], part.start()
            prolog.root_declares = b"xmlns" in part["attributes"]
            break
        if part["doctype"]:
            prolog.doctype = prolog.doctype or fact(part["doctype"].decode(errors="replace").rstrip() + ">")
        elif instruction := part["instruction"]:
            prolog.declared |= bool(_DECLARATION.match(instruction))
            if len(prolog.instructions) < 100:
                prolog.instructions.append(instruction.decode(errors="replace"))
        elif part["comment"] and len(prolog.comments) < 100:
            prolog.comments.append(part["comment"].decode(errors="replace"))
    return prolog
