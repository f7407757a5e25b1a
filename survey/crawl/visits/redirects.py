"""Following a chain of redirects, and when it is given up."""

from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from survey.crawl.messages import Candidate, Hop
from survey.crawl.visits.visitor import Visit

MAX_REDIRECTS = 10

Visiting = Callable[[Hop], Awaitable[Visit]]
# Is given a hop, what came of it, and the hop that it redirects to. Says whether to take that one.
Recording = Callable[[Hop, Visit, Hop | None], Awaitable[bool]]


async def follow(first: Hop, visit: Visiting, record: Recording) -> None:
    hop: Hop | None = first
    while hop:
        hop = await _take(hop, visit, record)


async def _take(hop: Hop, visit: Visiting, record: Recording) -> Hop | None:
    """Apart from the loop, so that no response is held while the next is waited for."""
    visited, onward = await visit(hop), None
    analysis, trail = visited.analysis, (*hop.trail, hop.url)
    if target := analysis.redirects_to:
        if target in trail or len(trail) > MAX_REDIRECTS:
            cause = "a redirect loop" if target in trail else f"more than {MAX_REDIRECTS} redirects"
            # Without a place, a rebuild from the archive keeps this verdict, which no response can give.
            visited = visited._replace(analysis=replace(analysis, outcome="failed", detail=cause), place=None)
        elif analysis.outcome == "redirected":
            onward = Hop(Candidate(target, "redirect", hop.url), trail)
    return onward if await record(hop, visited, onward) else None
