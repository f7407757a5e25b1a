"""Opens a fetched document again, for what the directory shows and a survey does not record."""

from lxml import etree

from survey.analysis.http.body import decode
from survey.analysis.limits import MAX_FACT
from survey.analysis.markup.source import Source, source_of
from survey.analysis.xml.mend import best_tree
from survey.analysis.xml.parse import Element
from survey.records import Capture


def source_in(capture: Capture) -> Source:
    return source_of(capture.url, capture.header("content-type"), decode(capture), whole=not capture.cut)


def root_of(source: Source) -> Element:
    """Mended if need be; an empty element when there is no markup to be had."""
    tree = best_tree(source)
    return tree.root if tree else etree.Element("nothing")


def words_in(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext())


def brief(text: str | None) -> str:
    """On one line, and cut to a length that suits a page."""
    line = " ".join((text or "").split())
    return line if len(line) <= MAX_FACT else f"{line[: MAX_FACT - 1].rstrip()}…"
