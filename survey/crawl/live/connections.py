"""The way to a host: look-up, the address guard, proxies and certificates."""

import asyncio
import os
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import aiohttp
import httpx
from aiohttp.abc import AbstractResolver, ResolveResult
from httpx_aiohttp import AiohttpTransport

from survey.crawl.policy.network import Network, is_public, look_up, port_of, written_addresses
from survey.crawl.policy.robots import TOKEN
from survey.crawl.visits.source import NoResponse
from survey.errors import SurveyError
from survey.urls import authority_of, host_of, origin_of

_LOOK_UP_THREADS = 64  # so that a few name servers that never answer hold up no other host
_HEADER_BYTES = 64 * 1024  # real Content-Security-Policy headers outgrow aiohttp's 8 KB


class Connections(AbstractResolver):
    """Hands out transports that can reach only the allowed network."""

    def __init__(self, network: Network, contact: str | None) -> None:
        self._network = network
        reach = f"; +{contact}" if contact else ""
        self._headers = {
            "User-Agent": f"{TOKEN}/{version('nssurvey')} (XML namespace survey{reach})",
            "Accept": "text/html, application/xhtml+xml, application/xml;q=0.9, */*;q=0.8",
            "Accept-Encoding": "gzip",
        }
        self._proxies = getproxies_environment()
        self._addresses: dict[str, list[str]] = {}
        self._routes: dict[str, tuple[AiohttpTransport, bool]] = {}
        self._transports: dict[str | None, AiohttpTransport] = {}
        self._threads = ThreadPoolExecutor(_LOOK_UP_THREADS)
        self._trust = _trusted_certificates()

    async def route(self, url: str) -> tuple[AiohttpTransport, bool]:
        """The transport for a URL, and whether its host is on the public Internet."""
        origin = origin_of(url)
        if origin not in self._routes:
            proxy = self._proxy_for(url)
            public = await self._vet(url, proxied=proxy is not None)
            if proxy not in self._transports:
                self._transports[proxy] = self._transport(proxy)
            self._routes[origin] = self._transports[proxy], public
        return self._routes[origin]

    async def _vet(self, url: str, *, proxied: bool) -> bool:
        host, port = host_of(url), port_of(url)
        try:
            addresses = await self._look_up(host)
        except (OSError, UnicodeError) as error:
            if proxied and self._network.public:
                return True  # in many offices only the proxy can look up outside names
            cause = f"DNS: {host} was not found ({getattr(error, 'strerror', None) or error})"
            raise NoResponse("failed", cause, connected=False, lasting=False) from error
        permitted = [address for address in addresses if self._network.permits(address, port)]
        # A proxy picks among the addresses itself, so with one they must all be permitted.
        if not permitted or (proxied and not written_addresses(host) and permitted != addresses):
            barred = next(address for address in addresses if address not in permitted)
            raise NoResponse("outside_network", f"{barred} port {port} is outside --network", connected=False)
        return any(map(is_public, permitted))

    async def _look_up(self, host: str) -> list[str]:
        if host not in self._addresses:
            loop = asyncio.get_running_loop()
            found = written_addresses(host) or await loop.run_in_executor(self._threads, look_up, host)
            self._addresses.setdefault(host, found)
        return self._addresses[host]

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        """Answer aiohttp with the addresses that were vetted, so a second DNS answer can't differ."""
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in await self._look_up(host.rstrip("."))
            if self._network.permits(address, port)
        ]

    def _guarded_socket(self, info: aiohttp.AddrInfoType) -> socket.socket:
        """The last word on `--network`: an IP address in a URL never passes through `resolve`."""
        family, kind, protocol, _, (address, port, *_) = info
        if not self._network.permits(address, port):
            raise PermissionError(f"{address} port {port} is outside --network")
        return socket.socket(family, kind, protocol)

    def _proxy_for(self, url: str) -> str | None:
        proxy: str | None = self._proxies.get(url.partition(":")[0]) or self._proxies.get("all")
        if not proxy or any(
            proxy_bypass_environment(name, self._proxies) for name in (authority_of(url), host_of(url))
        ):
            return None
        if "://" in proxy and not proxy.startswith(("http://", "https://")):
            raise SurveyError(
                f"A {proxy.partition(':')[0]} proxy cannot be used: set HTTPS_PROXY to an http one."
            )
        return proxy if "://" in proxy else f"http://{proxy}"

    def _transport(self, proxy: str | None) -> AiohttpTransport:
        # A connection is never kept: at one request in 30 s, servers close it first.
        connector = aiohttp.TCPConnector(
            limit=0,
            force_close=True,
            use_dns_cache=False,
            ssl=self._trust,
            resolver=None if proxy else self,
            socket_factory=None if proxy else self._guarded_socket,
        )
        session = aiohttp.ClientSession(
            connector=connector,
            headers=self._headers,
            cookie_jar=aiohttp.DummyCookieJar(),
            middlewares=[_ask_once],
            max_line_size=_HEADER_BYTES,
            max_field_size=_HEADER_BYTES,
            max_headers=512,
        )
        return AiohttpTransport(
            verify=self._trust, client=session, proxy=httpx.Proxy(proxy) if proxy else None
        )

    async def close(self) -> None:
        for transport in self._transports.values():
            await transport.aclose()
        self._threads.shutdown(wait=False, cancel_futures=True)


def request_for(url: str) -> httpx.Request:
    """Given a stream, httpx adds no headers. Its own would go out in lower case, so aiohttp adds them."""
    request = httpx.Request("GET", url, stream=httpx.ByteStream(b""))
    request.read()
    return request


async def _ask_once(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    try:
        response = await send(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        # On seeing either, aiohttp would send the request again at once, inside the delay.
        raise aiohttp.ClientConnectionError("the server closed the connection without answering") from error
    response.reason = None  # httpx-aiohttp fails on one that is not UTF-8
    return response


def _trusted_certificates() -> ssl.SSLContext:
    try:
        context = httpx.create_ssl_context()  # heeds SSL_CERT_FILE and SSL_CERT_DIR
        named = {os.environ.get(name) for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")}
        for bundle in named - {None, "", os.environ.get("SSL_CERT_FILE")}:
            context.load_verify_locations(bundle)
    except OSError as error:
        raise SurveyError(
            f"SSL_CERT_FILE, REQUESTS_CA_BUNDLE or CURL_CA_BUNDLE names no readable certificates: {error}"
        ) from error
    return context
