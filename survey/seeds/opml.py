"""The feeds of an OPML subscription list, each in the group of the folder that holds it."""

import re
from collections.abc import Iterator

from lxml import etree

from survey.seeds.addresses import BadLine, Seed

_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")


def seeds_in_opml(text: str) -> Iterator[Seed]:
    for outline in _parse(text).iter("{*}outline"):
        fields = _fields(outline)
        if address := fields.get("xmlurl") or fields.get("htmlurl") or fields.get("url"):
            folders = (
                each for each in map(_fields, outline.iterancestors("{*}outline")) if "xmlurl" not in each
            )
            folder = next(folders, {})
            group = " ".join((folder.get("text") or folder.get("title", "")).split())
            yield outline.sourceline or 1, address.strip().replace(" ", "%20"), group, ""


def _fields(outline: etree._Element) -> dict[str, str]:
    return {name.lower(): value for name, value in outline.items()}


def _parse(text: str) -> etree._Element:
    """Many exporters escape nothing, which an HTML parser forgives. A list that breaks off is refused."""
    if not re.search(r"<(?:\w+:)?(?:opml|outline)\b", text, re.IGNORECASE):
        raise BadLine(1, "this is a web page or other markup, and not a list of sites or OPML")
    try:
        return etree.fromstring(text.encode(), etree.XMLParser(encoding="utf-8", resolve_entities=False))
    except etree.XMLSyntaxError as error:
        parser = etree.HTMLParser(encoding="utf-8")
        root = etree.fromstring(_BARE_AMPERSAND.sub("&amp;", text).encode(), parser)
        outlines = 0 if root is None else sum(1 for _ in root.iter("outline"))
        if "</opml" in text.lower() and 0 < outlines == _outlines_written(text):
            return root
        raise BadLine(error.lineno or 1, f"this is not well-formed OPML: {error.msg}") from error


def _outlines_written(text: str) -> int:
    """So that an unclosed quote, which would swallow its neighbours, loses no feed unnoticed."""
    return len(re.findall(r"<outline\b", re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text), re.IGNORECASE))
