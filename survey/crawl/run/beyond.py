"""Choices that span sites: the errands of the off-site stage, and who joins through `--discover`."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from itertools import islice
from zlib import crc32

from msgspec.structs import replace

from survey.crawl.network import Network, look_up, port_of
from survey.crawl.notes import Errand, Lead, SiteReport
from survey.crawl.run.settling import CHAIN
from survey.crawl.scope import Scope
from survey.records import Site
from survey.settings import Settings
from survey.urls import authority_of, host_of, origin_of, site_of

_FIRST_POSITION = 2 * 10**9  # after every document of the crawl stage


def off_site_errands(
    reports: Mapping[str, SiteReport], scopes: Mapping[str, Scope], sites: Iterable[str], settings: Settings
) -> list[Errand]:
    """The errands of `sites`. On a shared host, every site's first comes before any site's second."""
    linked = _cross_links(reports, scopes) if settings.cross_links else {}
    errands = []
    for site in sites:
        wanted: list[tuple[Lead, Scope | None]] = [(lead, None) for lead in reports[site].own]
        wanted += [(lead, scopes[site]) for lead in linked.get(site, [])[: settings.cross_links]]
        for index, (lead, within) in enumerate(wanted):
            errands.append(Errand(site, _FIRST_POSITION + index * CHAIN, lead, within=within))
    return sorted(errands, key=lambda errand: (errand.position, crc32(errand.site.encode()), errand.site))


def _cross_links(reports: Mapping[str, SiteReport], scopes: Mapping[str, Scope]) -> dict[str, list[Lead]]:
    """For each site, its URLs that other sites link to and its crawl did not reach, most linked first."""
    holders: defaultdict[str, list[str]] = defaultdict(list)
    for site, scope in scopes.items():
        for authority in set(map(authority_of, scope.others)):
            holders[authority].append(site)
    chosen = {site: set(report.chosen) for site, report in reports.items()}
    found: defaultdict[str, dict[str, Lead]] = defaultdict(dict)
    linkers: Counter[str] = Counter()
    for source, report in sorted(reports.items()):
        for lead in report.outward:
            linkers[lead.url] += 1
            for site in holders.get(authority_of(lead.url), ()):
                if (
                    site != source
                    and scopes[site].holds(lead.url, lead.found_by)
                    and lead.url not in chosen[site]
                ):
                    found[site].setdefault(lead.url, replace(lead, found_by="cross-link"))
    return {
        site: sorted(
            leads.values(), key=lambda lead: (-linkers[lead.url], crc32(lead.url.encode()), lead.url)
        )
        for site, leads in found.items()
    }


def newcomers(
    reports: Iterable[SiteReport], known: Container[str], network: Network, settings: Settings, room: int
) -> list[Site]:
    """The unsurveyed hosts that the most sites link to. `known` holds the authorities already surveyed."""
    linkers: Counter[str] = Counter()
    roots: dict[str, str] = {}
    for report in reports:
        origins = {
            authority_of(lead.url): origin_of(lead.url) for lead in report.outward if lead.found_by == "page"
        }
        for authority, origin in origins.items():
            if authority not in known:
                linkers[authority] += 1
                roots[authority] = max(roots.get(authority, ""), f"{origin}/")  # https, if anyone links so
    ranked = (roots[name] for name in sorted(linkers, key=lambda name: (-linkers[name], name)))
    within = (root for root in ranked if _may_be_within(network, root))
    return [Site(site_of(root, settings.unit), (root,), discovered=True) for root in islice(within, room)]


def _may_be_within(network: Network, root: str) -> bool:
    """An intranet's links to the Internet must not take the places of its own hosts."""
    try:
        return any(network.permits(address, port_of(root)) for address in look_up(host_of(root)))
    except (OSError, UnicodeError):
        return network.public  # a proxy may know it
