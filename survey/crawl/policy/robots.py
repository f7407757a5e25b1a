"""robots.txt as RFC 9309 defines it, with `Crawl-delay` and `Sitemap`.

The parsers on PyPI follow Google's dialect or the 1996 draft: they match agent names by prefix, let
`Allow: /index.html` open `/`, or end a group at a `Crawl-delay`. Each of those fetches what the RFC forbids.
"""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, islice
from typing import NamedTuple
from urllib.parse import unquote

from survey.urls import path_and_query

TOKEN = "nssurvey"
MAX_ROBOTS_BYTES = 500 * 1024  # RFC 9309 §2.5
_MOST_STEPS = 1_000_000

# §2.3.1.5 asks for every rule that can be parsed, so a missing colon and the usual typos are forgiven.
_LINE = re.compile(
    r"[ \t]*(?:(?P<agent>user[- ]?agent)|(?P<allow>allow)|(?P<disallow>d[ias]{3,4}ll?[oa]w)"
    r"|(?P<delay>crawl[- ]?delay)|(?P<sitemap>site-?map))(?:[ \t]*:|[ \t]+)",
    re.IGNORECASE,
)
_AGENT = re.compile(r"\*(?!\S)|[a-z_-]*")  # §2.2.1: of `nssurvey/1.0`, the product token counts
_KEPT_ESCAPE = re.compile(r"%(2f|3f|25)", re.IGNORECASE)  # unescaped, these would mean something else


class Rule(NamedTuple):
    length: int
    allow: bool
    start: str
    pieces: tuple[str, ...]  # what follows each `*`
    anchored: bool

    def matches(self, path: str) -> bool:
        if not path.startswith(self.start):
            return False
        at = len(self.start)
        for piece in self.pieces:
            if (at := path.find(piece, at)) < 0:
                return False
            at += len(piece)
        return not self.anchored or at == len(path) or (bool(self.pieces) and path.endswith(self.pieces[-1]))


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Robots:
    """What one robots.txt says to this crawler."""

    rules: tuple[Rule, ...] = ()  # §2.2.2: the longest first, and `Allow` before an equal `Disallow`
    crawl_delay: float = 0
    sitemaps: tuple[str, ...] = ()
    # A disallowed path starts with one of the first or holds one of the second. Most paths do neither.
    _starts: tuple[str, ...] = ()
    _pieces: tuple[str, ...] = ()
    _steps: int = 0  # that judging one path may take

    def allows(self, url: str) -> bool:
        path = _comparable(path_and_query(url))
        return path == "/robots.txt" or next((rule.allow for rule in self.rules if rule.matches(path)), True)

    def disallowed(self, origin: str, urls: Iterable[str]) -> set[str]:
        """Those of the origin's URLs that it does not allow. Most show at a glance that no rule bars them.

        Thousands of rules for each of thousands of links would hold up other sites. The links that there is
        no time for are then judged only if they are chosen.
        """
        urls = islice(urls, 1 + _MOST_STEPS // (self._steps or 1))
        root, skip = f"{origin}/", len(origin)
        own = [url for url in urls if url.startswith(root)]
        plain = [_comparable(url) if "%" in url else url for url in own]
        suspects = set(compress(own, [url.startswith(self._starts, skip) for url in plain]))
        for piece in filter(" ".join(plain).__contains__, self._pieces):
            suspects.update(compress(own, [piece in url for url in plain]))
        return {url for url in suspects if not self.allows(url)}


class _Lines(NamedTuple):
    """The lines of a robots.txt that concern one crawler."""

    rules: set[tuple[str, str]]  # `allow` or `disallow`, and a pattern
    crawl_delay: float
    sitemaps: list[str]


@lru_cache(maxsize=256)
def parse_robots(text: str, token: str = TOKEN) -> Robots:
    lines = _lines_for(token, text)
    ours = tuple(
        sorted({_rule(pattern, allow=field == "allow") for field, pattern in lines.rules}, reverse=True)
    )
    barring = [rule for rule in ours if not rule.allow]
    starts = {rule.start for rule in barring if not any(rule.pieces)}
    pieces = {max(rule.start, *rule.pieces, key=len) for rule in barring if any(rule.pieces)}
    return Robots(
        ours,
        lines.crawl_delay,
        tuple(lines.sitemaps),
        tuple(sorted(starts)),
        tuple(sorted(pieces)),
        sum(1 + 2 * len(rule.pieces) for rule in ours),
    )


def abridged(text: str) -> str:
    """A robots.txt that says the same to us and no more, for keeping one for each host of a run."""
    lines = _lines_for(TOKEN, text)
    kept = [*sorted(lines.rules), *(("sitemap", url) for url in lines.sitemaps)]
    kept += [("crawl-delay", repr(lines.crawl_delay))] if lines.crawl_delay else []
    return "\n".join(map(":".join, [("user-agent", "*"), *kept])) if kept else ""


def _lines_for(token: str, text: str) -> _Lines:
    rules: dict[str, set[tuple[str, str]]] = {}
    delays: dict[str, float] = {}
    sitemaps = []
    group: set[str] = set()  # of `token` and `*`, those that the current group names
    last_named: set[str] = set()  # ... in its last run of agent lines, which a delay is meant for
    previous = ""
    has_rules = False
    for line in re.split("[\r\n]+", text):
        if not (match := _LINE.match(line)):
            continue
        field, value = match.lastgroup or "", line[match.end() :].partition("#")[0].strip(" \t")
        if field == "agent":
            if has_rules:
                group, has_rules = set(), False
            if previous != "agent":
                last_named = set()
            for agent in {token, "*"} & {_AGENT.findall(value.lower())[0]}:
                group.add(agent)
                last_named.add(agent)
                rules.setdefault(agent, set())
        elif field == "sitemap":
            sitemaps.append(value)
        elif field == "delay":
            for agent in last_named:
                delays[agent] = max(delays.get(agent, 0), _seconds(value))
        else:
            has_rules = True
            for agent in group if value else ():
                rules[agent].add((field, value))
        previous = field
    agent = token if token in rules else "*"
    return _Lines(rules.get(agent, set()), delays.get(agent, 0), sitemaps)


def _rule(pattern: str, *, allow: bool) -> Rule:
    anchored = pattern.endswith("$")
    start, *pieces = map(_comparable, pattern.removesuffix("$").split("*"))
    length = len("*".join([start, *pieces]).encode()) + anchored
    return Rule(length, allow, start, tuple(pieces), anchored)


def _comparable(path: str) -> str:
    """§2.2.2: a path and a rule match however either is percent-encoded."""
    if "%" not in path:
        return path
    return unquote(_KEPT_ESCAPE.sub(lambda escape: f"%25{escape[1].upper()}", path))


def _seconds(value: str) -> float:
    try:
        seconds = float(value.replace(",", "."))
    except ValueError:
        return 0
    return seconds if math.isfinite(seconds) else 0
