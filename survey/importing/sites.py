"""The sites of another crawler's archive, and the URLs that are credited to each."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from survey.importing.index import Entry
from survey.owners import assign_owners
from survey.records import Site
from survey.urls import authority_of, twin_of

_MAX_HOPS = 10


def credit(chosen: Mapping[str, Entry], seeds: Sequence[Site] | None) -> list[tuple[Site, list[str]]]:
    """Each site with its URLs, shortest first, so that the plainest of a page's addresses is its original."""
    urls: defaultdict[str, list[str]] = defaultdict(list)
    for url in sorted(chosen, key=lambda url: (len(url.partition("://")[2]), url)):
        urls[authority_of(url)].append(url)
    sites = seeds or [Site(host, (urls[host][0],)) for host in sorted(urls)]
    owners = {site.site: site.site for site in sites}
    hosts_with_content = {authority_of(url) for url, entry in chosen.items() if entry.status < 300}

    arrived = {site.site: {_arrival(root, chosen, urls) for root in site.roots} for site in sites}
    assign_owners(owners, [(site, host) for site, hosts in arrived.items() for host in hosts])

    credited = []
    for site in sites:
        arrivals = sorted(arrived[site.site] - {site.site})
        hosts = [site.site, *(host for host in arrivals if owners[host] == site.site)]
        others = [owners[host] for host in arrivals if host not in hosts]
        if others and hosts_with_content.isdisjoint(hosts):
            site = replace(site, duplicate_of=others[0])
        credited.append((site, [url for host in hosts for url in urls.get(host, ())]))
    return credited


def _arrival(root: str, chosen: Mapping[str, Entry], urls: Mapping[str, list[str]]) -> str:
    """The host where a root's redirects end, as far as the archive shows."""
    host, rest = authority_of(root), root.partition("://")[2]
    if host not in urls:
        # The other crawler may have been started on the other side of the usual redirect.
        return twin_of(host) if twin_of(host) in urls else host
    url = next((url for url in (root, f"https://{rest}", f"http://{rest}") if url in chosen), root)
    for _hop in range(_MAX_HOPS):
        target = chosen[url].redirects_to if url in chosen else None
        if target is None or authority_of(target) not in urls:
            return authority_of(url)
        url = target
    return host
