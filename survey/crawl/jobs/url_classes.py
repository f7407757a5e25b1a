"""What a URL is likely to hold, and which other URLs it is like. The frontier takes turns by this."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from survey.records import FoundBy
from survey.urls import path_and_query


class Priority(NamedTuple):
    """How soon a kind of file is wanted. The nth ordinary page is due at n; what is due sooner goes first."""

    first_due: int
    at_once: int  # how many are due then
    stride: int  # and the rest one in this many pages

    def due(self, turn: int) -> int:
        return self.first_due if turn < self.at_once else (turn + 1 - self.at_once) * self.stride


_ANNOUNCED = {
    "feed": Priority(-3, 3, 6),
    "metadata": Priority(-3, 5, 6),
    "manifest": Priority(-3, 1, 10),
    "sitemap": Priority(-2, 2, 3),
    "stylesheet": Priority(-1, 2, 6),
    "oai": Priority(-1, 12, 2),
    "schema": Priority(0, 1, 6),
}
PAGE = Priority(1, 0, 1)
_PRIORITIES = {
    **_ANNOUNCED,
    "page": PAGE,
    "front": Priority(1, 6, 2),  # a page that a root links to
    "translation": Priority(1, 0, 12),
    "sequel": Priority(1, 0, 12),
    "tool": Priority(1, 0, 20),
    ".xml": Priority(0, 4, 2),
    ".svg": Priority(0, 2, 12),
}
_OTHER_XML = Priority(0, 1, 5)

_XML_ENDING = re.compile(
    r"\.(atom|daml|dbk|dita|foaf|fo|gml|gpx|jsonld|kml|mets|mml|mods|n3|ncx|nt|opf|opml|owl|rdf|rdfs|rng|rss|sch"
    r"|smil|svg|tei|ttl|wadl|wsdl|x3d|xbrl|xht|xhtml|xlf|xml|xsd|xsl|xslt|xspf)(?:z|\.gz)?$"
)
_XML_WORD = (
    r"(feed|rss|atom|rdf|xml|sparql|foaf|wsdl|getcapabilities|opensearch|jsonld|turtle|marcxml|mods)"
    r"(?:s|2|2\.0)?(?:\.php|\.aspx?)?/?(?:$|[&?])"
)
# Pages that seldom hold or lead to anything new: the rest of a list, and forms or other views of a page.
_DULL_WORD = (
    r"(?P<sequel>page[/=]\d|(?:paged|offset|start)=\d|index\d+\.)"
    r"|(?:log-?in|sign-?in|register|cart|checkout|search)(?:\.\w+)?/?(?:$|\?)"
    r"|action=(?:edit|history|info)|(?:sort|order)(?:_?by)?=|show=full|(?:oldid|diff|replytocom)="
)
_XML_HINT = re.compile(f"[/=?]{_XML_WORD}")
_DULL = re.compile(f"[/?&](?:{_DULL_WORD})")
_EITHER = re.compile(f"[/=?&](?:{_XML_WORD}|{_DULL_WORD})")  # most URLs have neither, and one search shows it
# The commoner languages of the web, as a first segment. `/id/` is more often an identifier.
_LANGUAGE = re.compile(
    r"/(?:ar|bg|ca|cs|cy|da|de|el|en|es|et|eu|fa|fi|fr|ga|he|hi|hr|hu|it|ja|ko|lt|lv|mt|nb|nl|no|pl|pt|ro|ru|sk|sl"
    r"|sr|sv|th|tr|uk|vi|zh)(?:[-_][a-z]{2}|-han[st])?(?![^/?])"
)
_SECTION = re.compile(rf"[^/]*+//[^/]*+(({_LANGUAGE.pattern})?+/?+([^/?]*+)/?+(.*+))")
_NO_DIGITS = str.maketrans("", "", "0123456789")
_QUERY_VALUE = re.compile("=[^&]*")

NODE_BITS = 33
_NAMED = 1 << (NODE_BITS - 1)  # puts a section's own page before those below it

# A URL's place in a tree of four levels: kind of file, section, subsection, and shape of the rest.
# Each node is a hash of its name and those above, which both names it and breaks ties.
Branch = tuple[int, int, int, int]


class Section(NamedTuple):
    """The top two levels of a branch. They are all that is needed to turn most links away."""

    priority: Priority
    kind: int
    node: int


def main_language(urls: Iterable[str]) -> str:
    """The language segment, such as `/en`, that most of a home page's links start with; or none."""
    segments = Counter(found[0] if (found := _LANGUAGE.match(_local(url))) else "" for url in urls)
    return min(segments, key=lambda segment: (-segments[segment], segment), default="")


def section_of(url: str, found_by: FoundBy, language: str, from_root: bool) -> tuple[Section, str]:
    """A URL's section, and what follows that in it."""
    parts = _SECTION.match(url.lower())
    assert parts
    whole, spoken, segment, below = parts.groups()
    telling = ("." in whole or _EITHER.search(whole)) and found_by not in _ANNOUNCED
    kind = _kind(whole, found_by) if telling else found_by
    if kind == "page":
        kind = "translation" if spoken and spoken != language else "front" if from_root else kind
    return _section(kind, segment), below


def branch_in(section: Section, below: str) -> Branch:
    path, _, query = below.partition("?")
    segment, _, rest = path.partition("/")
    subsection = _node(section.node, _pattern(segment))
    shape = f"{rest.count('/')}{query and _QUERY_VALUE.sub('', query)}" if rest or query else ""
    return section.kind, section.node, subsection, _node(subsection, shape)


@lru_cache(maxsize=4096)
def _section(kind: str, segment: str) -> Section:
    top = crc32(kind.encode())
    return Section(_PRIORITIES.get(kind, _OTHER_XML), top, _node(top, _pattern(segment)))


def _node(parent: int, name: str) -> int:
    node = crc32(f"/{name}".encode(), parent & ~_NAMED)
    return node | _NAMED if name else node


def looks_like_feed(url: str) -> bool:
    return _kind(_local(url), "page") in (".rss", ".atom", "/feed", "/rss", "/atom")


def _local(url: str) -> str:
    return path_and_query(url).lower()


def _kind(whole: str, found_by: FoundBy) -> str:
    if ending := _XML_ENDING.search(whole.partition("?")[0]):
        return f".{ending[1]}"
    if hint := _XML_HINT.search(whole):
        return f"/{hint[1]}"
    if found_by == "page" and (dull := _DULL.search(whole)):
        return dull.lastgroup or "tool"
    return found_by


@lru_cache(maxsize=4096)
def _pattern(segment: str) -> str:
    """Dates, numbers and the titles of articles do not make sections of their own."""
    if len(segment) > 24 or segment.count("-") > 1 or segment.count("_") > 1:
        return "*"
    return segment.translate(_NO_DIGITS) or (segment and "9")
