"""Errands, the work of the settle and off-site stages: follow a URL's redirects, asking for each URL once."""

import asyncio
from collections import defaultdict

from msgspec.structs import replace

from survey.crawl.allowance import time_allowed
from survey.crawl.jobs.journal import Journal
from survey.crawl.network import over_http
from survey.crawl.notes import Errand, ErrandReport, Lead, Pointer
from survey.crawl.visit.redirects import judged
from survey.crawl.visit.visitor import OtherDomain, Visit, Visitor
from survey.records import Reading
from survey.urls import domain_of, host_of


def domain_asked_next(errand: Errand) -> str:
    return domain_of(host_of(errand.next_request or errand.lead.url))


class Errands:
    def __init__(
        self, visitor: Visitor, journal: Journal, fetched: dict[str, Pointer], *, off_site: bool
    ) -> None:
        self._visitor = visitor
        self._journal = journal
        self._fetched = fetched | journal.documents_by_url()
        self._off_site = off_site
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def run(self, errand: Errand) -> None:
        report = ErrandReport(errand.site, errand.position, {})
        domains = {domain_asked_next(errand)}
        step: Errand | bool = errand
        try:
            while isinstance(step, Errand):
                errand = step
                async with self._locks[errand.lead.url]:
                    step = await self._hop(errand, domains, report.documents)
            self._journal.note(replace(report, arrived=step))
        except OtherDomain as other:
            self._journal.note(replace(report, onward=replace(errand, next_request=other.url)))

    async def _hop(self, errand: Errand, domains: set[str], written: dict[str, Pointer]) -> Errand | bool:
        """Record one document. Returns what is left of the errand, or else whether it arrived."""
        lead = errand.lead
        if errand.bare:
            lead = await self._reachable(lead, domains)
            if lead != errand.lead:
                return replace(errand, lead=lead, bare=False)
        position = errand.position + len(errand.trail)
        if pointer := self._fetched.get(lead.url):
            earlier = self._journal.load(pointer)
            document = replace(
                earlier, site=errand.site, position=position, found_by=lead.found_by, found_on=lead.found_on
            )
        else:
            visit = self._too_slow(errand) or await self._visitor.visit(
                lead.url, domains, exempt=not self._off_site
            )
            document = self._journal.document(errand.site, lead, position, visit, off_site=self._off_site)
        document = judged(document, errand.trail)
        written[lead.url] = self._journal.write(document)
        reading = document.reading
        if not (reading.outcome == "failed" and reading.redirects_to):  # a loop is this errand's own
            self._fetched.setdefault(lead.url, written[lead.url])
        target = reading.redirects_to if reading.outcome == "redirected" else None
        if not target or (errand.within and not errand.within.holds(target, "page")):
            return reading.outcome in ("analysed", "truncated")
        return replace(
            errand, lead=Lead(target, "redirect", lead.url), trail=(*errand.trail, lead.url), bare=False
        )

    def _too_slow(self, errand: Errand) -> Visit | None:
        """Roots are exempt from the allowance, so a Crawl-delay before each redirect needs its own limit."""
        settings = self._visitor.settings
        delay = self._visitor.politeness.host(host_of(errand.lead.url)).delay
        if len(errand.trail) * (delay - settings.delay) <= time_allowed(settings):
            return None
        return Visit(Reading("out_of_time", f"too many redirects for a Crawl-delay of {delay:g} s"))

    async def _reachable(self, lead: Lead, domains: set[str]) -> Lead:
        """For a seed without a scheme: https, unless only http can be connected to."""
        plain = replace(lead, url=over_http(lead.url))
        if await self._visitor.connects(lead.url, domains) or not await self._visitor.connects(
            plain.url, domains
        ):
            return lead
        return plain
