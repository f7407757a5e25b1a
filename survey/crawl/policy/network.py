"""`--network`: which addresses may be connected to, and the look-up of host names."""

import socket
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from msgspec import Struct

from survey.errors import SurveyError
from survey.records import Site
from survey.settings import Settings
from survey.urls import authority_of, host_of

LEAST_PUBLIC_DELAY = 1.0
_NAT64 = IPv6Network("64:ff9b::/96")  # RFC 6052: the last four bytes are an IPv4 address


class Network(Struct, frozen=True):
    public: bool
    ranges: tuple[str, ...] = ()
    endpoints: frozenset[tuple[str, int]] = frozenset()

    def permits(self, address: str, port: int) -> bool:
        return (address, port) in self.endpoints or _is_within(address, self.public, self.ranges)


def network_for(settings: Settings, seeds: Iterable[Site]) -> Network:
    """The network that these settings allow, to a user who named these sites."""
    if settings.network:
        ranges = tuple(str(_range(cidr)) for cidr in settings.network if cidr.lower() != "public")
        network = Network(len(ranges) < len(settings.network), ranges)
    else:
        roots = (root for site in seeds for root in (*site.roots, *map(over_http, site.bare_roots)))
        written = ((address, port_of(root)) for root in roots for address in written_addresses(host_of(root)))
        network = Network(True, endpoints=frozenset(point for point in written if not is_public(point[0])))
    if settings.delay < LEAST_PUBLIC_DELAY and not (network.ranges or network.endpoints):
        raise SurveyError(
            "A --delay under one second is for non-public addresses only. "
            "Raise it, or name your own range with --network, such as --network 10.0.0.0/8."
        )
    return network


def written_addresses(host: str) -> list[str]:
    """The addresses of a host that needs no look-up: an IP address, or a localhost name (RFC 6761 §6.3)."""
    if host == "localhost" or host.endswith(".localhost"):
        return ["127.0.0.1", "::1"]
    if not (":" in host or host[-1:].isdigit()):
        return []
    try:
        return [str(ip_address(host))]
    except ValueError:
        return []


def look_up(host: str) -> list[str]:
    """A host's addresses. Blocks, and raises OSError or UnicodeError when there are none."""
    if host.endswith(".invalid"):  # RFC 6761 §6.4
        raise socket.gaierror(socket.EAI_NONAME, "no such name can exist")
    return written_addresses(host) or list(
        dict.fromkeys(str(info[4][0]) for info in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
    )


def over_http(url: str) -> str:
    return url.replace("https:", "http:", 1)


def port_of(url: str) -> int:
    port = authority_of(url).rpartition("]")[2].partition(":")[2]
    return int(port or (443 if url.startswith("https:") else 80))


@lru_cache(maxsize=4096)
def is_public(address: str) -> bool:
    ip = _parsed(address)
    if isinstance(ip, IPv6Address):
        if ip in _NAT64:
            ip = IPv4Address(ip.packed[-4:])
        elif ip.is_site_local:
            return False
        else:
            ip = ip.sixtofour or ip
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


@lru_cache(maxsize=4096)
def _is_within(address: str, public: bool, ranges: tuple[str, ...]) -> bool:
    return (public and is_public(address)) or any(_parsed(address) in _range(cidr) for cidr in ranges)


def _parsed(address: str) -> IPv4Address | IPv6Address:
    ip = ip_address(address)
    return (ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else ip


@lru_cache
def _range(cidr: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(cidr, strict=False)
    except ValueError:
        raise SurveyError(
            f"--network takes `public` or a range such as 10.0.0.0/8, one to each --network, not {cidr!r}."
        ) from None
