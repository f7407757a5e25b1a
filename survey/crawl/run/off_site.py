"""The jobs of the off-site stage: sites' own documents on other hosts, and `--cross-links`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from zlib import crc32

from msgspec.structs import replace

from survey.crawl.messages import Candidate, FetchJob, Hop, SiteReport
from survey.crawl.policy.scope import Scope
from survey.settings import Settings
from survey.urls import authority_of


def off_site_jobs(
    reports: Mapping[str, SiteReport], scopes: Mapping[str, Scope], sites: Iterable[str], settings: Settings
) -> list[FetchJob]:
    """The jobs of `sites`. On a shared host, every site's first comes before any site's second."""
    linked = _cross_links(reports, scopes) if settings.cross_links else {}
    fetch_jobs = []
    for site in sites:
        wanted: list[tuple[Candidate, Scope | None]] = [(candidate, None) for candidate in reports[site].own]
        wanted += [(candidate, scopes[site]) for candidate in linked.get(site, [])[: settings.cross_links]]
        for index, (candidate, within) in enumerate(wanted):
            fetch_jobs.append(FetchJob(site, index, Hop(candidate), within=within))
    return sorted(fetch_jobs, key=lambda job: (job.position, crc32(job.site.encode()), job.site))


def _cross_links(
    reports: Mapping[str, SiteReport], scopes: Mapping[str, Scope]
) -> dict[str, list[Candidate]]:
    """For each site, its URLs that other sites link to and its crawl did not reach, most linked first."""
    holders: defaultdict[str, list[str]] = defaultdict(list)
    for site, scope in scopes.items():
        for authority in set(map(authority_of, scope.others)):
            holders[authority].append(site)
    chosen = {site: set(report.chosen) for site, report in reports.items()}
    found: defaultdict[str, dict[str, Candidate]] = defaultdict(dict)
    linkers: Counter[str] = Counter()
    for source, report in sorted(reports.items()):
        for candidate in report.outward:
            linkers[candidate.url] += 1
            for site in holders.get(authority_of(candidate.url), ()):
                if (
                    site != source
                    and scopes[site].holds(candidate.url, candidate.found_by)
                    and candidate.url not in chosen[site]
                ):
                    found[site].setdefault(candidate.url, replace(candidate, found_by="cross-link"))
    return {
        site: sorted(
            candidates.values(),
            key=lambda candidate: (-linkers[candidate.url], crc32(candidate.url.encode()), candidate.url),
        )
        for site, candidates in found.items()
    }
