"""The settle stage's conclusions: where each site's roots arrive, and so what its crawl covers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from survey.crawl.messages import Candidate, FetchJob, FetchReport, Hop, HostDelay, Pointer, SiteJob
from survey.crawl.policy.allowance import budget_of
from survey.crawl.policy.scope import scope_of
from survey.owners import assign_owners
from survey.records import Site
from survey.settings import Settings, Unit
from survey.urls import host_in, host_of, site_of


@dataclass(slots=True)
class Settled:
    documents: dict[str, Pointer] = field(default_factory=dict)
    arrivals: dict[str, str] = field(default_factory=dict)  # where a root led, if that was analysed
    ends: dict[int, str] = field(default_factory=dict)  # the last URL of each root, analysed or not
    twins: dict[str, str] = field(default_factory=dict)  # a root's arrival, on the twin that it links to

    def reached(self) -> list[tuple[str, str]]:
        return [*self.arrivals.items(), *self.twins.items()]


def root_jobs(sites: Iterable[Site]) -> list[FetchJob]:
    return [
        FetchJob(site.site, index, Hop(Candidate(root, "root", None)), bare=root in site.bare_roots)
        for site in sites
        for index, root in enumerate(site.roots)
    ]


def settle(sites: Mapping[str, Site], reports: Iterable[FetchReport]) -> dict[str, Settled]:
    settled: defaultdict[str, Settled] = defaultdict(Settled)
    for report in reports:
        outcome = settled[report.site]
        outcome.documents |= report.documents
        root = sites[report.site].roots[report.position]
        if report.documents and (not report.onward or report.onward.twin):
            outcome.ends[report.position] = last = next(reversed(report.documents))
            if report.arrived:
                outcome.arrivals[root] = last
        if report.twin:
            outcome.twins[root] = report.twin
    return dict(settled)


def claim(settled: Mapping[str, Settled], owners: dict[str, str], unit: Unit) -> dict[str, str]:
    """Give each place of arrival one owner, and return the sites that are left with none: the duplicates.

    `owners` holds the claims of earlier sites, and gains these. A root that ends in an error claims
    only the place that its site is named for, or it could keep a working site from being measured.
    """
    places = {
        name: [site_of(url, unit) for _, url in sorted(one.ends.items())] for name, one in settled.items()
    }
    claims = [(name, name) for name, own in places.items() if name in own]
    claims += [(name, site_of(url, unit)) for name, one in settled.items() for url in one.arrivals.values()]
    doors = [
        (name, site_of(one.arrivals[root], unit), site_of(twin, unit))
        for name, one in settled.items()
        for root, twin in one.twins.items()
    ]
    assign_owners(owners, claims)
    assign_owners(owners, [(name, twin) for name, door, twin in doors if owners[door] == name])
    for name, door, twin in doors:
        # A root whose links lead into a site that stands on its own is only that site's front door.
        other = settled.get(owners.get(twin, name))
        if other and other.arrivals and not other.twins:
            places[name] = [twin if place == door else place for place in places[name]]
    return {
        name: owners[own[0]]
        for name, own in places.items()
        if own and all(owners.get(place, name) != name for place in own)
    }


def site_jobs(
    settled: Mapping[str, Settled],
    owners: Mapping[str, str],
    delays: Mapping[str, HostDelay],
    settings: Settings,
) -> list[SiteJob]:
    """A job for each site that has an analysed root of its own."""
    arrivals = {
        name: [(root, url) for root, url in one.reached() if owners.get(site_of(url, settings.unit)) == name]
        for name, one in sorted(settled.items())
    }
    hosts = {name: {host_of(url) for _, url in own} for name, own in arrivals.items() if own}
    # A site that is down keeps its part of a host, so that its neighbours' samples stay as they were.
    sharing = Counter(host for host, _ in {(host_in(place), name) for place, name in owners.items()})
    jobs = []
    for name, own in hosts.items():
        documents = settled[name].documents
        budget = min(budget_of(settings, len(documents), delays[host].delay, sharing[host]) for host in own)
        twins = tuple(url for _, url in arrivals[name] if url in settled[name].twins.values())
        scope = scope_of(arrivals[name], settings.unit)
        jobs.append(SiteJob(name, scope, budget, tuple(documents.values()), twins))
    return jobs
