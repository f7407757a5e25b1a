"""A lenient reading of a fetched document, for the few strings that the directory shows."""

from lxml import etree
from w3lib.encoding import html_to_unicode

from survey.analysis.body import decode
from survey.analysis.limits import MAX_FACT
from survey.records import Capture


def text_of(capture: Capture) -> str:
    return html_to_unicode(capture.header("content-type"), decode(capture))[1]


def tree_of(text: str) -> etree._Element:
    """As much as can be recovered; an empty element when that is nothing. No DTD or entity is loaded."""
    parser = etree.XMLParser(recover=True, resolve_entities=False, encoding="utf-8")
    try:
        root: etree._Element | None = etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError:
        root = None
    return etree.Element("nothing") if root is None else root


def words_in(element: etree._Element | None) -> str:
    return "" if element is None else "".join(element.itertext())


def brief(text: str | None) -> str:
    """On one line, and cut to a length that suits a page."""
    line = " ".join((text or "").split())
    return line if len(line) <= MAX_FACT else f"{line[: MAX_FACT - 1].rstrip()}…"
