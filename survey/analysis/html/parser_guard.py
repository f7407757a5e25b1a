"""Keeping lexbor, which cannot be stopped, from markup that would take it unbounded time or memory.

It is quadratic in nesting, in the attributes of a tag, and in formatting elements that are left open.
Quick tests clear most pages of all three. They may suspect a harmless page, which only costs time.
"""

import re
import signal
import subprocess
import sys
from collections.abc import Mapping
from functools import partial
from itertools import accumulate, pairwise
from typing import cast

from lxml import etree

from survey.analysis.limits import MAX_ATTRIBUTES, MAX_DEPTH, MAX_HTML_ELEMENTS, OverLimit, require_within
from survey.analysis.markup import search

_MANY_TAGS = 16_000  # fewer are cheap to parse however they nest
_TRIAL_TAGS = 50_000
_MANY_BYTES = 1024 * 1024
_STRETCH = 8192  # a tag of this many bytes is cheap to parse whatever it holds
_COPIED_BYTES = 100_000_000  # of memory, for the copies of formatting elements
_NODE_BYTES = 200  # of memory, for an element or attribute

# Whatever is added to a page has this in it. U+FDD0 is a noncharacter, kept for a program's own use.
_SIGN = "x\ufdd0"
_MARK = _SIGN.encode()
SAFE_ANCHOR = f"{_SIGN}a"  # the attribute of a `br` that stands for an anchor
_ADDED = re.compile(rf"</[^\s<>]++ {_SIGN}>|(?:br )?{_SIGN}")

# As the HTML standard's tokenizer reads them, for which a vertical tab is no space.
_NAME = rb"<[a-z][^\t\n\f\r />]*+"
_ATTRIBUTE = (
    rb"[\t\n\f\r /]*+[^\t\n\f\r />][^\t\n\f\r />=]*+"
    rb"""(?:[\t\n\f\r ]*+=[\t\n\f\r ]*+(?:"[^"]*+"?|'[^']*+'?|[^\t\n\f\r >]*+))?+"""
)
_ATTRIBUTES = re.compile(_ATTRIBUTE)
_TAG_START = re.compile(rb"<[a-z]")
_TAG = re.compile(rb"%s(?:%s)*+" % (_NAME, _ATTRIBUTE))
_HUGE_TAG = re.compile(
    rb"""(?:%s|(?<=[=\s])(?:"[^"]*+"|'[^']*+'))(?:%s){%d}+""" % (_NAME, _ATTRIBUTE, MAX_ATTRIBUTES // 2)
)
_EMPTY_TAG = re.compile(rb"<(?!(?:br|img|input|link|meta)[\s/])([a-zA-Z][^\s/<>]*+)[^<>]*+(?<=/)>")
_ROOT_START = re.compile(rb"<(?=(?i:html|body)[\s/])")

# The rest of a start tag that has a few short attributes, written in the usual ways.
_MODEST = (
    rb"(?:[ \t\r\n]{1,200}+[a-z0-9:-]{1,40}+"
    rb"""(?:="[^"]{0,400}+"|='[^']{0,400}+'|=[\w#%+./:-]{1,99}+|)){0,12}+"""
    rb"[ \t\r\n/]{0,200}+>"
)
_FORMATTING = b"b big code em font i nobr s small strike strong tt u".split()
# One `a` at most is open at a time, so a modest one is harmless, as is any element that is closed at once.
_NOT_CLOSED = (rb"%s(?![a-z]|%s[^<]*+</%s>)" % (name, _MODEST, name) for name in _FORMATTING)
_LEFT_OPEN = search.sweep(rb"<(?:a(?![a-z]|%s)|%s)" % (_MODEST, b"|".join(_NOT_CLOSED)))
_FORMATTING_START = search.sweep(rb"<(?=(?i:a|%s)[\s/>])" % b"|".join(_FORMATTING))


def made_safe(text: bytes, lowered: bytes) -> bytes:
    """The markup to give to lexbor. Raises OverLimit."""
    tags = search.count(text, b"<")
    if _has_huge_roots(lowered):
        text = _without_late_roots(text)
    if tags > _MANY_TAGS:  # libxml2 takes `<div/>` for an empty element, and lexbor must agree with it
        text = _EMPTY_TAG.sub(rb"\g<0></\1 %s>" % _MARK, text)
    if tags > _MANY_TAGS or _may_be_copied_too_often(lowered, tags):
        # As `br`, with its name as an attribute, an element keeps its other attributes and is never open.
        text = _FORMATTING_START.sub(b"<br " + _MARK, text)
    if tags > _MANY_TAGS or len(text) > _MANY_BYTES or _may_have_a_huge_tag(lowered):
        _measure(text)
    if tags > _TRIAL_TAGS:
        _try_apart(text)
    return text


def as_written(text: str) -> str:
    """The text of a script or title, where what only looked like a tag may have been changed."""
    return _ADDED.sub("", text) if _SIGN in text else text


def _may_have_a_huge_tag(lowered: bytes) -> bool:
    """After any `>`, a parser is either within a quoted value or has yet to open the next tag."""
    starts = set()
    probes = sorted({lowered.rfind(b">", 0, end) + 1 for end in range(_STRETCH, len(lowered), _STRETCH)})
    for before, at in pairwise([0, *probes]):
        tag = _TAG_START.search(lowered, max(at, lowered.find(b"<", at)))
        starts |= {
            lowered.rfind(b'"', before, at),
            lowered.rfind(b"'", before, at),
            tag.start() if tag else 0,
        }
    return any(map(partial(_HUGE_TAG.match, lowered), starts))


def _has_huge_roots(lowered: bytes) -> bool:
    """A parser adds the attributes of a repeated `html` or `body` to those of the first."""
    sizes = (len(tag[0]) for name in (b"<html", b"<body") for tag in search.matches(lowered, name, _TAG))
    return any(total > _STRETCH for total in accumulate(sizes))


def _may_be_copied_too_often(lowered: bytes, tags: int) -> bool:
    """A parser copies each formatting element that is left open into every later paragraph."""
    left_open = (_TAG.match(lowered, start.start()) for start in _LEFT_OPEN.finditer(lowered))
    sizes = (len(tag[0]) + _NODE_BYTES * len(_ATTRIBUTES.findall(tag[0])) for tag in left_open if tag)
    return any(total * tags > _COPIED_BYTES for total in accumulate(sizes))


def _without_late_roots(text: bytes) -> bytes:
    parts = _ROOT_START.split(text)
    return (b"<" + _MARK).join([b"<".join(parts[:3]), *parts[3:]])


def _measure(text: bytes) -> None:
    """With libxml2, which can be stopped."""
    parser = etree.HTMLParser(
        target=cast("etree.ParserTarget[None]", _Shape()), encoding="utf-8", huge_tree=True
    )
    for at in range(0, len(text), _STRETCH * 4):
        parser.feed(text[at : at + _STRETCH * 4])
    parser.close()


def _try_apart(text: bytes) -> None:
    """Misplaced end tags nest more deeply for lexbor than for libxml2. A second process can be stopped."""
    seconds = 2 + len(text) // (16 * _MANY_BYTES)
    trial = subprocess.run([sys.executable, "-Pc", _TRIAL, str(seconds)], input=text, capture_output=True)
    if trial.returncode == -signal.SIGPROF:
        raise OverLimit(f"its markup is so tangled that parsing it takes over {seconds} s")


_TRIAL = """
import signal, sys
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser
text = sys.stdin.buffer.read()
signal.setitimer(signal.ITIMER_PROF, int(sys.argv[1]))  # CPU time, so that a busy machine judges alike
LexborHTMLParser(text, options=LexborDocumentOptions.WO_EVENTS)
"""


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
