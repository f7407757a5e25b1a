"""Whatever looks like a namespace declaration, wherever it is and however it is escaped."""

import html
import re
from typing import NamedTuple
from urllib.parse import unquote

from survey.analysis.limits import MAX_DECLARATIONS, MAX_NAME, MAX_XML_ELEMENTS, require_within
from survey.analysis.markup import search
from survey.analysis.markup.source import Source

# Syntax highlighters put tags between the parts of a declaration.
_TAG = rb"</?(?:span|font|code|tt|var|em|strong|wbr|br|[abiu])\b[^<>]{0,300}+>"
_GAP = rb"(?:\s++|&nbsp;|&#160;|\xc2\xa0|%20|\\[nrt]|" + _TAG + rb"){0,20}+"
_QUOTE = (
    rb"""(?:\\{0,8}+(?:["']|%2[27]|\xe2\x80[\x98\x99\x9c\x9d\xb2\xb3]|(?<=\\)(?:u00|x)2[27]"""
    rb"|(?:&|(?<=\\)u0026)(?:amp;){0,3}(?:quot|apos|[lr][ds]quo|#0*3[49]|#x0*2[27]|#82(?:1[67]|2[01]|4[23]));))"
)
_MENTION = re.compile(
    rb"(?:(?<![a-z-])|(?<=\\[nrt])|(?<=%%0[ad]))xmlns"
    rb"(?:%(gap)s(?::|%%3a)%(gap)s(?P<prefix>[\w.\x80-\xff-]++))?"
    rb"%(gap)s(?P<equals>=|%%3d|&#0?61;|&#x3d;|\\u003d|\\x3d)%(gap)s"
    rb"""(?:"(?P<double>[^"\s<>\\]*+)"|'(?P<single>[^'\s<>\\]*+)'"""
    rb"""|(?P<open>%(quote)s)?(?P<value>(?:[^\s"'<>\\&%%\xe2]++|%(tag)s|(?!%(quote)s|&gt;)[\\&%%\xe2])*+)"""
    rb"(?P<close>%(quote)s)?)" % {b"gap": _GAP, b"quote": _QUOTE, b"tag": _TAG},
    re.I,
)
_TAGS = re.compile(_TAG, re.I)
_SCRIPT_ESCAPE = re.compile(r"\\+(?:/|(?:u00|x)([2-7][0-9a-f]))", re.I)
_REFERENCE = re.compile(r"&(?:amp|#\d{1,7}|#x[0-9a-f]{1,6}|sol|colon|num);", re.I)
_URI = re.compile(r"[a-z][a-z0-9+.-]*:[/#]*+[^\W_][^\s\x00-\x1f\"'<>{}\[\]\\|^`$*…\ufffd]*", re.I)
_PLACEHOLDER = re.compile(r"\.\.\.|%(?![0-9a-fA-F]{2})|&[\w.-]+;")


class Mention(NamedTuple):
    prefix: str
    namespace: str | None  # None unless it looks like a URI


def mentions_in(source: Source) -> list[Mention]:
    """Each different one, real declarations included."""
    spellings: dict[tuple[bytes | None, ...], None] = {}
    end = 0
    for count, start in enumerate(search.offsets(source.lowered, b"xmlns"), 1):
        if start >= end and (match := _MENTION.match(source.utf8, start, start + 2 * MAX_NAME)):
            spellings[match.groups()] = None
            end = match.end()
        if count > MAX_DECLARATIONS:
            require_within(MAX_DECLARATIONS, len(spellings), "different namespace declarations")
            require_within(MAX_XML_ELEMENTS, count, "namespace declarations")
    return [_mention(*(part or b"" for part in parts)) for parts in spellings]


def _mention(
    prefix: bytes, equals: bytes, double: bytes, single: bytes, opening: bytes, value: bytes, closing: bytes
) -> Mention:
    text = (double or single or _TAGS.sub(b"", value)).decode(errors="replace")
    if b"%" in equals + opening:
        text = unquote(text)
    if "\\" in text:
        text = _SCRIPT_ESCAPE.sub(lambda escape: chr(int(escape[1] or "2f", 16)), text)
    if "&" in text:
        # Once as XML does, and again for each time that the quotes were escaped.
        for _ in range(1 + opening.count(b";")):
            text = _REFERENCE.sub(lambda reference: html.unescape(reference[0]), text)
    # When another kind of quote ends the value, a script is piecing it together. Typographers' quotes differ.
    closed = not opening or opening == closing or (_is_curly(opening) and _is_curly(closing))
    plausible = closed and len(text) <= MAX_NAME and _URI.fullmatch(text) and not _PLACEHOLDER.search(text)
    return Mention(prefix.decode(errors="replace"), text if plausible else None)


def _is_curly(quote: bytes) -> bool:
    return any(sign in quote for sign in (b"\xe2", b"#82", b"quo;"))
