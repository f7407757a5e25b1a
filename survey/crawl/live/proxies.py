"""The proxies that the environment names, and the way through them."""

import socket
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_network
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

from survey.crawl.policy.network import Network
from survey.errors import SurveyError
from survey.urls import authority_of, host_of

_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}


class ProxyRefusal(Exception):
    """The proxy would not connect us to the host."""


@dataclass(frozen=True)
class Proxy:
    scheme: str
    host: str
    port: int
    user: str
    password: str = field(repr=False)

    @property
    def is_socks(self) -> bool:
        return self.scheme.startswith("socks")

    @property
    def authorization(self) -> str:
        """The header line with which an HTTP proxy is asked."""
        if not (self.user or self.password):
            return ""
        return f"Proxy-Authorization: Basic {b64encode(f'{self.user}:{self.password}'.encode()).decode()}\r\n"

    async def socks_tunnel(self, host: str, port: int) -> socket.socket:
        from python_socks import ProxyError, ProxyType
        from python_socks.async_ import asyncio as socks

        proxy = socks.Proxy(ProxyType.SOCKS5, self.host, self.port, self.user, self.password, rdns=True)
        try:
            return await proxy.connect(host, port, timeout=10**6)  # the request has its own deadline
        except ProxyError as error:
            raise ProxyRefusal(f"the proxy answered: {error}") from error


class Proxies:
    def __init__(self) -> None:
        """Raises SurveyError for a proxy that cannot be used."""
        self._named = getproxies_environment()
        self._by_scheme = {
            scheme: _parsed(name, self._named[name])
            for scheme in ("http", "https")
            if (name := scheme if scheme in self._named else "all") in self._named
        }
        ranges = []
        for entry in self._named.get("no", "").split(","):
            with suppress(ValueError):
                ranges += [str(ip_network(entry.strip(), strict=False))] if "/" in entry else []
        self.direct = Network(False, tuple(ranges))  # the ranges in NO_PROXY

    def for_name(self, url: str) -> Proxy | None:
        """The proxy for a URL, unless NO_PROXY names its host."""
        proxy = self._by_scheme.get(url.partition(":")[0])
        names = (authority_of(url), host_of(url))
        return None if not proxy or any(proxy_bypass_environment(n, self._named) for n in names) else proxy


def _parsed(name: str, value: str) -> Proxy:
    """The messages leave out the value, which may hold a password."""
    variable = f"{name.upper()}_PROXY"
    try:
        url = urlsplit(value.strip() if "://" in value else f"http://{value.strip()}")
        port = url.port
    except ValueError:
        url = None
    if not (url and url.hostname):
        raise SurveyError(f"{variable} is not a proxy's URL, such as http://proxy.example:3128.")
    if url.scheme not in _PORTS:
        raise SurveyError(f"{variable} names a {url.scheme} proxy. Only http, https and socks5 can be used.")
    user, password = unquote(url.username or ""), unquote(url.password or "")
    return Proxy(url.scheme, url.hostname, port or _PORTS[url.scheme], user, password)
