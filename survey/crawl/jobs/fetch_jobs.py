"""The jobs of the settle and off-site stages: follow a URL's redirects, asking for each URL once."""

from msgspec.structs import replace

from survey.crawl.jobs.journal import AGAIN, Journal, key_of
from survey.crawl.jobs.twins import twin_url
from survey.crawl.messages import FetchJob, FetchReport, Hop, Pointer
from survey.crawl.policy.allowance import time_allowed
from survey.crawl.policy.locks import Locks
from survey.crawl.policy.network import over_http
from survey.crawl.visits.redirects import follow, options_for
from survey.crawl.visits.source import OtherDomain
from survey.crawl.visits.visitor import Visit, Visitor
from survey.records import ANALYSED, Analysis
from survey.urls import domain_of, host_of


def host_asked_next(job: FetchJob) -> str:
    return host_of(job.next_request or job.hop.url)


def domain_asked_next(job: FetchJob) -> str:
    return domain_of(host_asked_next(job))


class FetchJobs:
    def __init__(self, visitor: Visitor, journal: Journal, fetched: dict[str, Pointer]) -> None:
        self._visitor = visitor
        self._journal = journal
        self._fetched = fetched | journal.documents_by_key()
        self._locks = Locks()
        self._twins_count = journal.stage == "settle" and visitor.settings.unit == "host"

    async def run(self, job: FetchJob) -> None:
        report = FetchReport(job.site, job.position, {})
        domains = {domain_asked_next(job)}

        async def record(hop: Hop, visit: Visit, onward: Hop | None) -> bool:
            """Waits for nothing, so the URL is among those fetched before another job gets its lock."""
            nonlocal job, report
            number = AGAIN if hop.again else len(hop.trail)
            pointer = self._journal.write(job.site, hop.candidate, visit, job.position, number)
            report.documents.pop(hop.url, None)
            report.documents[hop.url] = pointer
            analysis = visit.analysis
            if not (analysis.outcome == "failed" and analysis.redirects_to):  # a loop is this job's own
                self._fetched.setdefault(key_of(hop.url, hop.again), pointer)
            report = replace(report, arrived=analysis.outcome in ANALYSED)
            twin = twin_url(hop.url, analysis) if self._twins_count else None
            job = replace(job, hop=onward or hop, bare=False, twin=twin)
            return not job.within or job.within.holds(job.hop.url, "page")

        try:
            if job.bare:
                job = await self._over_a_scheme_that_connects(job, domains)
            if not job.twin:
                await follow(job.hop, lambda hop: self._visit(job.site, hop, domains), record)
            if job.twin and await self._visitor.source.connects(job.twin, domains):
                report = replace(report, twin=job.twin)
        except OtherDomain as other:
            report = replace(report, onward=replace(job, next_request=other.url))
        self._journal.note(report)

    async def _visit(self, site: str, hop: Hop, domains: set[str]) -> Visit:
        async with self._locks[hop.url]:
            if pointer := self._fetched.get(key_of(hop.url, hop.again)):
                return self._journal.replay(pointer)
            return self._too_slow(hop) or await self._visitor.visit(
                hop.url, domains, exempt=self._journal.stage == "settle", site=site, options=options_for(hop)
            )

    def _too_slow(self, hop: Hop) -> Visit | None:
        """Roots are exempt from the allowance, so a Crawl-delay before each redirect needs its own limit."""
        settings, delay = self._visitor.settings, self._visitor.source.delay(host_of(hop.url))
        if len(hop.trail) * (delay - settings.delay) <= time_allowed(settings):
            return None
        return Visit(Analysis("out_of_time", f"too many redirects for a Crawl-delay of {delay:g} s"))

    async def _over_a_scheme_that_connects(self, job: FetchJob, domains: set[str]) -> FetchJob:
        """For a seed without a scheme: https, unless only http can be connected to."""
        plain, connects = over_http(job.hop.url), self._visitor.source.connects
        if await connects(job.hop.url, domains) or not await connects(plain, domains):
            return job
        return replace(job, hop=Hop(replace(job.hop.candidate, url=plain)), bare=False)
