"""What a URL is likely to hold, and which other URLs it is like. The frontier takes turns by this."""

import re
from typing import NamedTuple
from zlib import crc32

from survey.records import FoundBy


class Appetite(NamedTuple):
    """How soon a kind of file is wanted. The nth ordinary page is due at n; what is due sooner goes first."""

    first_due: int
    at_once: int  # how many are due then
    stride: int  # and the rest one in this many pages

    def due(self, turn: int) -> int:
        return self.first_due if turn < self.at_once else (turn + 1 - self.at_once) * self.stride


_ANNOUNCED = {
    "feed": Appetite(-3, 3, 6),
    "metadata": Appetite(-3, 5, 6),
    "manifest": Appetite(-3, 1, 10),
    "sitemap": Appetite(-2, 2, 3),
    "stylesheet": Appetite(-1, 2, 6),
    "oai": Appetite(-1, 12, 2),
    "schema": Appetite(0, 1, 6),
}
_PAGE = Appetite(1, 0, 1)
_APPETITES = {
    **_ANNOUNCED,
    "page": _PAGE,
    "sequel": Appetite(1, 0, 12),
    "tool": Appetite(1, 0, 20),
    ".xml": Appetite(0, 4, 2),
    ".svg": Appetite(0, 2, 12),
}
_OTHER_XML = Appetite(0, 1, 5)

_XML_ENDING = re.compile(
    r"\.(atom|daml|dbk|dita|foaf|fo|gml|gpx|jsonld|kml|mets|mml|mods|n3|ncx|nt|opf|opml|owl|rdf|rdfs|rng|rss|sch"
    r"|smil|svg|tei|ttl|wadl|wsdl|x3d|xbrl|xht|xhtml|xlf|xml|xsd|xsl|xslt|xspf)(?:z|\.gz)?$"
)
_XML_HINT = re.compile(
    r"(?:/|=)(feed|rss|atom|rdf|xml|sparql|foaf|wsdl|getcapabilities|opensearch|jsonld|turtle|marcxml|mods)"
    r"(?:s|2|2\.0)?(?:\.php|\.aspx?)?/?(?:$|[&?])|\?(wsdl)$"
)
# Pages that seldom hold or lead to anything new: the rest of a list, and forms or other views of a page.
_DULL = re.compile(
    r"[/?&](?:(?P<sequel>page[/=]\d|(?:paged|offset|start)=\d|index\d+\.)"
    r"|(?:log-?in|sign-?in|register|cart|checkout|search)(?:\.\w+)?/?(?:$|\?)"
    r"|action=(?:edit|history|info)|(?:sort|order)(?:_?by)?=|show=full|(?:oldid|diff|replytocom)=)"
)
_NO_DIGITS = str.maketrans("", "", "0123456789")
_QUERY_VALUE = re.compile("=[^&]*")
_NAMED = 1 << 32  # puts a section's own page before those below it

LEVELS = 4
Branch = tuple[int, int, int, int, int]


def branch_of(url: str, found_by: FoundBy) -> tuple[Appetite, Branch]:
    """A URL's place in a tree: kind of file, section, subsection, shape of the rest, and the URL itself.

    Each level is a hash of it and those above, which both names the node and breaks ties.
    """
    whole = url[url.index("/", 8) :].lower()
    path, _, query = whole.partition("?")
    kind = found_by if found_by in _ANNOUNCED else _kind(path, whole, found_by)
    _, section, subsection, rest = (*path.split("/", 3), "", "")[:4]
    shape = f"{rest.count('/')}{_QUERY_VALUE.sub('', query)}" if rest or query else ""
    branch = [node := crc32(kind.encode())]
    for name in (_pattern(section), _pattern(subsection), shape):
        node = crc32(f"/{name}".encode(), node)
        branch.append(node | _NAMED if name else node)
    return _APPETITES.get(kind, _OTHER_XML), (*branch, crc32(url.encode()))  # type: ignore[return-value]


def looks_like_feed(url: str) -> bool:
    whole = url[url.index("/", 8) :].lower()
    return _kind(whole.partition("?")[0], whole, "page") in (".rss", ".atom", "/feed", "/rss", "/atom")


def _kind(path: str, whole: str, found_by: FoundBy) -> str:
    if ending := _XML_ENDING.search(path):
        return f".{ending[1]}"
    if hint := _XML_HINT.search(whole):
        return f"/{hint[1] or hint[2]}"
    if found_by == "page" and (dull := _DULL.search(whole)):
        return dull.lastgroup or "tool"
    return found_by


def _pattern(segment: str) -> str:
    """Dates, numbers and the titles of articles do not make sections of their own."""
    if len(segment) > 24 or segment.count("-") > 1 or segment.count("_") > 1:
        return "*"
    return segment.translate(_NO_DIGITS) or (segment and "9")
