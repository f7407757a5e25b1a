"""Following a chain of redirects, and when it is given up."""

from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from survey.crawl.messages import Candidate, Hop
from survey.crawl.policy.cookies import cookie_header, set_by
from survey.crawl.visits.source import RequestOptions
from survey.crawl.visits.visitor import Visit
from survey.records import Capture

MAX_REDIRECTS = 10

Visiting = Callable[[Hop], Awaitable[Visit]]
# Is given a hop, what came of it, and the hop that it redirects to. Says whether to take that one.
Recording = Callable[[Hop, Visit, Hop | None], Awaitable[bool]]


async def follow(first: Hop, visit: Visiting, record: Recording) -> None:
    hop: Hop | None = first
    while hop:
        hop = await _take(hop, visit, record)


def options_for(hop: Hop) -> RequestOptions:
    cookie = cookie_header(hop.cookies, hop.url) if hop.cookies else None
    return RequestOptions(hop.candidate.media_type, cookie, retry=not (hop.first or hop.candidate).is_probe)


async def _take(hop: Hop, visit: Visiting, record: Recording) -> Hop | None:
    """Apart from the loop, so that no response is held while the next is waited for."""
    visited, onward = await visit(hop), None
    analysis = visited.analysis
    if analysis.redirects_to:
        onward = _onward(hop, analysis.redirects_to, visited.capture)
        if cause := _dead_end(onward):
            # Without a place, a rebuild from the archive keeps this verdict, which no response can give.
            visited = visited._replace(analysis=replace(analysis, outcome="failed", detail=cause), place=None)
        if visited.analysis.outcome != "redirected":
            onward = None
    return onward if await record(hop, visited, onward) else None


def _onward(hop: Hop, target: str, capture: Capture | None) -> Hop:
    """A URL that the chain comes back to was found as it was the first time."""
    first, trail = hop.first or hop.candidate, (*hop.trail, hop.url)
    source = trail[trail.index(target) - 1] if target in trail else hop.url
    candidate = first if target == first.url else Candidate(target, "redirect", source, first.media_type)
    return Hop(candidate, trail, hop.cookies + (set_by(capture) if capture else ()), first)


def _dead_end(hop: Hop) -> str | None:
    if hop.again and (hop.trail.count(hop.url) > 1 or not options_for(hop).cookie):
        return "a redirect loop"
    return f"more than {MAX_REDIRECTS} redirects" if len(hop.trail) > MAX_REDIRECTS else None
