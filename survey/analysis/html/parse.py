"""Parsing a page with lexbor, once it is known that this will not take unbounded time or memory."""

import re
from collections.abc import Mapping
from operator import attrgetter
from typing import cast

from lxml import etree
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from survey.analysis.limits import MAX_ATTRIBUTES, MAX_DEPTH, MAX_HTML_ELEMENTS, require_within
from survey.analysis.source import Source

Page = LexborHTMLParser
Node = LexborNode
parent_of = attrgetter("parent")

# Smaller pages are cheap to parse whatever their shape.
_MANY_TAGS, _MANY_BYTES, _SOME_TAGS, _STRETCH = 10_000, 512 * 1024, 3000, 32 * 1024
# An HTML parser clones each of these that is left open into every later paragraph.
_FORMATTING = rb"(?i:[bisu]|big|code|em|font|nobr|small|strike|strong|tt)(?=[\s/>])"
_FORMATTING_START, _FORMATTING_END = re.compile(b"<" + _FORMATTING), re.compile(b"</" + _FORMATTING)
# The attributes of a repeated one are added to those of the first.
_ROOT_TAG = re.compile(rb"<(?i:html|body)\s((?:[^<>\"]++|\"[^\"<>]*+\")*+)")
_VALUE = re.compile(rb"""=\s*+(?:"[^"]*+"|'[^']*+'|\S*+)""")
# In HTML these swallow the rest of the page when they are written as empty elements.
_EMPTY_RAW_TEXT = re.compile(rb"<(script|style|title|textarea|iframe|noframes)\b[^<>]*+(?<=/)>")


def parse_html(source: Source, has_declarations: bool) -> Page:
    text = source.utf8
    prefix, colon, _ = source.prolog.root.rpartition(b":")
    if colon and source.prolog.root.endswith(b":html"):
        text = text.replace(b"<%s:" % prefix, b"<").replace(b"</%s:" % prefix, b"</")
    if source.claims_xml or (has_declarations and source.prolog.root_declares):
        text = _EMPTY_RAW_TEXT.sub(rb"\g<0></\1>", text)
    tags = text.count(b"<")
    if tags > _MANY_TAGS or len(text) > _MANY_BYTES or _may_have_a_huge_tag(text):
        _check_shape(text)
    if tags > _SOME_TAGS:
        text = _FORMATTING_END.sub(b"</span", _FORMATTING_START.sub(b"<span", text))
    return LexborHTMLParser(text, options=LexborDocumentOptions.WO_EVENTS)


def _may_have_a_huge_tag(text: bytes) -> bool:
    return any(text.find(b">", at, at + _STRETCH) < 0 for at in range(0, len(text) - _STRETCH, _STRETCH))


def _check_shape(text: bytes) -> None:
    """lexbor is quadratic in depth and in attributes, and cannot be stopped. libxml2 can be."""
    merged = {word for tag in _ROOT_TAG.findall(text) for word in _VALUE.sub(b"", tag).split()}
    require_within(MAX_ATTRIBUTES, len(merged), "attributes on one element")
    parser = etree.HTMLParser(
        target=cast("etree.ParserTarget[None]", _Shape()), encoding="utf-8", huge_tree=True
    )
    for at in range(0, len(text), _STRETCH):
        parser.feed(text[at : at + _STRETCH])
    parser.close()


class _Shape:
    """A parser target that builds nothing and raises OverLimit."""

    def __init__(self) -> None:
        self._depth = self._elements = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        self._elements += 1
        if self._depth > MAX_DEPTH or self._elements > MAX_HTML_ELEMENTS or len(attributes) > MAX_ATTRIBUTES:
            require_within(MAX_DEPTH, self._depth, "levels of nested elements")
            require_within(MAX_HTML_ELEMENTS, self._elements, "elements")
            require_within(MAX_ATTRIBUTES, len(attributes), "attributes on one element")

    def end(self, tag: str) -> None:
        self._depth -= 1

    def close(self) -> None:
        pass
