"""The settle stage's conclusions: where each site's roots arrive, and so what its crawl covers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from survey.crawl.messages import Candidate, FetchJob, FetchReport, Hop, HostDelay, Pointer, SiteJob
from survey.crawl.policy.allowance import budget_of
from survey.crawl.policy.scope import scope_of
from survey.owners import assign_owners
from survey.records import Site
from survey.settings import Settings, Unit
from survey.urls import host_in, host_of, site_of


class Settled(Struct, gc=False):
    """Tuples, since there may be a hundred thousand of these."""

    site: str
    documents: dict[str, Pointer]
    ends: tuple[tuple[int, str], ...] = ()  # each root's position and last URL, analysed or not
    arrivals: tuple[tuple[str, str], ...] = ()  # each root and where it led, if that was analysed
    twins: tuple[tuple[str, str], ...] = ()  # each root and that URL on the twin which its links go to


def root_jobs(sites: Iterable[Site]) -> list[FetchJob]:
    return [
        FetchJob(site.site, index, Hop(Candidate(root, "root", None)), bare=root in site.bare_roots)
        for site in sites
        for index, root in enumerate(site.roots)
    ]


def settle(sites: Mapping[str, Site], reports: list[FetchReport]) -> dict[str, Settled]:
    """Empties `reports` as it goes, to use their memory."""
    settled: dict[str, Settled] = {}
    reports.reverse()
    while reports:
        report = reports.pop()
        site = sites[report.site]
        outcome = settled.setdefault(site.site, Settled(site.site, {}))
        outcome.documents |= report.documents
        root = site.roots[report.position]
        if report.documents and (not report.onward or report.onward.twin):
            last = next(reversed(report.documents))
            outcome.ends += ((report.position, last),)
            if report.arrived:
                outcome.arrivals += ((root, last),)
        if report.twin:
            outcome.twins += ((root, report.twin),)
    return settled


def claim(settled: Mapping[str, Settled], owners: dict[str, str], unit: Unit) -> dict[str, str]:
    """Give each place of arrival one owner, and return the sites that are left with none: the duplicates.

    `owners` holds the claims of earlier sites, and gains these. A root that ends in an error claims
    only the place that its site is named for, or it could keep a working site from being measured.
    """
    entered: dict[tuple[str, str], str] = {}  # by a site and its front door, where that leads

    def places_of(name: str) -> list[str]:
        ends = (site_of(url, unit) for _, url in sorted(settled[name].ends))
        return [entered.get((name, place), place) for place in ends]

    assign_owners(owners, ((name, name) for name in settled if name in places_of(name)))
    arrivals = ((name, site_of(url, unit)) for name, one in settled.items() for _, url in one.arrivals)
    assign_owners(owners, arrivals)
    doors = [
        (name, site_of(dict(one.arrivals)[root], unit), site_of(twin, unit))
        for name, one in settled.items()
        for root, twin in one.twins
    ]
    assign_owners(owners, [(name, twin) for name, door, twin in doors if owners[door] == name])
    for name, door, twin in doors:
        # A root whose links lead into a site that stands on its own is only that site's front door.
        other = settled.get(owners.get(twin, name))
        if other and other.arrivals and not other.twins:
            entered.setdefault((name, door), twin)
    return {
        name: owners[own[0]]
        for name in settled
        if (own := places_of(name)) and all(owners.get(place, name) != name for place in own)
    }


def site_jobs(
    settled: Iterable[Settled], owners: Mapping[str, str], delays: Mapping[str, HostDelay], settings: Settings
) -> Iterator[SiteJob]:
    """A job for each site that has an analysed root of its own."""
    # A site that is down keeps its part of a host, so that its neighbours' samples stay as they were.
    sharing = Counter(host for host, _ in {(host_in(place), name) for place, name in owners.items()})
    for one in settled:
        reached = (*one.arrivals, *one.twins)
        own = [(root, url) for root, url in reached if owners.get(site_of(url, settings.unit)) == one.site]
        if hosts := {host_of(url) for _, url in own}:
            budget = min(budget_of(settings, len(one.documents), delays[h].delay, sharing[h]) for h in hosts)
            twins = tuple(url for root, url in one.twins if (root, url) in own)
            yield SiteJob(
                one.site, scope_of(own, settings.unit), budget, tuple(one.documents.values()), twins
            )
