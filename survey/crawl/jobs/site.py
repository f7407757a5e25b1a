"""The crawl stage for one site: spend its budget.

After a restart the same steps are taken again, with the journal's documents in place of requests.
A document is recorded with just the links that had an effect, which is all that this needs.
"""

from array import array
from collections.abc import Sequence

from msgspec.structs import replace

from survey.analysis.links import is_media
from survey.crawl.jobs.abroad import OWN_KINDS, Abroad
from survey.crawl.jobs.frontier import Frontier
from survey.crawl.jobs.journal import Journal
from survey.crawl.jobs.variety import looks_like_feed, main_language
from survey.crawl.notes import Lead, SiteJob, SiteReport
from survey.crawl.visit.clock import in_step
from survey.crawl.visit.connections import NoResponse
from survey.crawl.visit.redirects import judged
from survey.crawl.visit.robots import Robots
from survey.crawl.visit.visitor import DISALLOWED, OtherDomain, Visit, Visitor
from survey.records import Document, Link, Reading
from survey.urls import origin_of, resolve

FIRST_POSITION = 10**9  # after every root
_DISALLOWED_RECORDED = 20  # they cost no request, so the budget does not bound them


class SiteCrawl:
    def __init__(self, job: SiteJob, visitor: Visitor, journal: Journal) -> None:
        self._job = job
        self._visitor = visitor
        self._journal = journal
        self._domains = job.scope.domains
        self._frontier = Frontier(job.budget)
        self._abroad = Abroad(visitor.settings)
        self._robots: dict[str, Robots] = {}  # of the origins where the roots arrived
        self._digests: set[int] = set()
        self._disallowed = 0
        self._settling = True
        # Hashes of the last page's links. Menus repeat, and offering a link again changes nothing.
        self._offered = array("q")

    async def run(self) -> None:
        self._start()
        while lead := self._frontier.take():
            await self._follow(lead)
        chosen = sorted(self._frontier.chosen) if self._visitor.settings.cross_links else ()
        self._journal.note(
            SiteReport(self._job.site, self._abroad.own(), self._abroad.outward(), tuple(chosen))
        )

    def _start(self) -> None:
        settled = [self._journal.load(pointer) for pointer in self._job.settled]
        self._frontier.chosen.update(document.url for document in settled)
        linked = (link for document in settled for link in document.reading.links if link.link_kind == "page")
        self._frontier.language = main_language(
            link.target for link in linked if self._job.scope.holds(link.target, "page")
        )
        for document in settled:
            if document.reading.digest and (robots := self._visitor.robots(document.url)):
                self._robots[origin_of(document.url)] = robots
        for origin, robots in self._robots.items():
            source = f"{origin}/robots.txt"
            sitemaps = [
                Link(url, href, "sitemap") for href in robots.sitemaps if (url := resolve(source, href))
            ]
            # A host's sitemaps are not the own of each root on it.
            self._offer(source, sitemaps, announces=self._visitor.settings.unit == "host")
        for document in settled:
            self._learn(document)
        self._settling = False
        del self._offered[:]  # a root's link that found no room may find some as an ordinary page

    async def _follow(self, first: Lead) -> None:
        lead, trail = first, list[str]()
        while (target := await self._record(lead, trail)) and target not in self._frontier.chosen:
            trail.append(lead.url)
            lead = Lead(target, "redirect", lead.url)
            if not self._job.scope.holds(target, first.found_by):
                return await self._leave(lead, first)
            if not self._frontier.budget or is_media(target.lower()):
                return None
            self._frontier.claim(target)
        return None

    async def _record(self, lead: Lead, trail: Sequence[str]) -> str | None:
        """Request and record one URL. Returns where it redirects to, and holds on to nothing else."""
        document = self._journal.earlier(self._job.site, lead.url) or judged(await self._request(lead), trail)
        links = self._learn(document)
        await in_step()
        self._journal.write(replace(document, reading=replace(document.reading, links=links)))
        return document.reading.redirects_to if document.reading.outcome == "redirected" else None

    async def _request(self, lead: Lead) -> Document:
        await in_step()
        try:
            visit = await self._visitor.visit(lead.url, self._domains)
        except OtherDomain as other:
            visit = Visit(Reading("disallowed", f"its robots.txt is at {other.url}, which was not read"))
        return self._document(lead, visit)

    async def _leave(self, lead: Lead, first: Lead) -> None:
        """A redirect out of the site is followed, later, only to the site's own feed or metadata."""
        if self._visitor.settings.off_site and (first.found_by in OWN_KINDS or looks_like_feed(first.url)):
            self._abroad.add_own(lead)
        elif not self._visitor.stopped:
            try:
                await self._visitor.connections.route(lead.url)
            except NoResponse as refusal:
                if refusal.reading.outcome == "outside_network":
                    self._record_unasked(lead, refusal.reading)

    def _learn(self, document: Document) -> tuple[Link, ...]:
        reading = document.reading
        if reading.digest and hash(reading.digest) in self._digests:
            return ()
        self._digests.add(hash(reading.digest))
        if not reading.links:
            return ()
        # What a page announces is its site's own. What a feed or an RDF file points to may be anyone's.
        return self._offer(document.url, reading.links, announces=reading.kind in ("html", "xhtml"))

    def _offer(self, source: str, links: Sequence[Link], *, announces: bool) -> tuple[Link, ...]:
        """Put a document's links where they belong, and return those to record with it."""
        frontier, abroad, scope = self._frontier, self._abroad, self._job.scope
        offered, self._offered = set(self._offered), array("q")
        leads, kept, outward = [], set(), abroad.follows_links
        for link in links:
            url, kind = link.target, link.link_kind
            own = kind in OWN_KINDS
            if own:
                kept.add(url)  # `noindex` passes along these
            if url.startswith(scope.pages if kind == "page" else scope.others):
                self._offered.append(key := hash((url, kind)))
                if key not in offered and url not in frontier.chosen:
                    leads.append(Lead(url, kind, source))
            elif announces and own:
                abroad.add_own(Lead(url, kind, source))
            elif outward and abroad.add_outward(Lead(url, kind, source)):
                kept.add(url)
        del self._offered[1000:]
        frontier.offer(self._allowed(leads), from_root=self._settling)
        kept |= frontier.known()
        return tuple([link for link in links if link.target in kept])

    def _allowed(self, leads: list[Lead]) -> list[Lead]:
        """The first few of the others are recorded."""
        urls = [lead.url for lead in leads]
        barred = {url for origin, robots in self._robots.items() for url in robots.disallowed(origin, urls)}
        if not barred:
            return leads
        for lead in (lead for lead in leads if lead.url in barred):
            if self._disallowed < _DISALLOWED_RECORDED and lead.url not in self._frontier.chosen:
                self._disallowed += 1
                self._record_unasked(lead, DISALLOWED)
        return [lead for lead in leads if lead.url not in barred]

    def _record_unasked(self, lead: Lead, reading: Reading) -> None:
        self._frontier.chosen.add(lead.url)
        self._journal.write(self._document(lead, Visit(reading)))

    def _document(self, lead: Lead, visit: Visit) -> Document:
        return self._journal.document(
            self._job.site, lead, FIRST_POSITION + len(self._frontier.chosen), visit
        )
