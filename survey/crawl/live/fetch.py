"""One request, within a deadline and a size limit. It is never sent twice."""

import asyncio
import errno
import os
import ssl
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from survey.analysis.http.body import WrongEncoding, decode, worth_reading
from survey.crawl.live import tls
from survey.crawl.live.connections import Route
from survey.crawl.live.proxies import ProxyRefusal
from survey.crawl.live.response import NotHttp, Response
from survey.crawl.policy.clock import PatientClock
from survey.crawl.visits.source import PLAIN, NoResponse, RequestOptions
from survey.records import Capture, Cut
from survey.settings import Settings
from survey.urls import resolve

_WORTH_JUDGING = 32 * 1024  # a shorter body is read whatever it is
_SAMPLE = 2048
_IN_MEMORY = 2**20  # the rest of a body waits on disk, so that many endless ones can't exhaust the memory
_OUR_OWN_TROUBLE = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EMFILE, errno.ENFILE}
_MOST_INTERMEDIATES = 3
_CERTIFICATE_REDIRECTS = 3


class Unreachable(NoResponse):
    """No connection was made, which may be our own network's fault."""

    def __init__(self, detail: str) -> None:
        super().__init__("failed", detail, connected=False, lasting=False)


class _Exchange:
    """A request in progress."""

    def __init__(self, url: str, body: IO[bytes], limit: int) -> None:
        self.response = Response(self._keep)
        self.transport: asyncio.Transport | None = None
        self.sent = False
        self._url, self._asked_at = url, datetime.now(UTC)
        self._body, self._size, self._limit = body, 0, limit

    def capture(self, size: int, cut: Cut | None) -> Capture:
        head = self.response.head
        assert head
        self._body.seek(0)
        return Capture(
            self._url, self._asked_at, head.status, tuple(head.headers), self._body.read(size), cut
        )

    def _keep(self, piece: bytes) -> Cut | None:
        self._body.write(piece)
        before, self._size = self._size, self._size + len(piece)
        if before <= _WORTH_JUDGING < self._size:
            if not worth_reading(self.capture(_SAMPLE, "unspecified")):
                self._body.truncate(_WORTH_JUDGING)
                return "unspecified"
            self._body.seek(0, os.SEEK_END)
        return "length" if self._size > self._limit else None


class Fetcher:
    def __init__(self, settings: Settings, clock: PatientClock, scratch: Path | None) -> None:
        self._timeout = settings.timeout
        self._clock = clock
        self._scratch = str(scratch) if scratch else None
        self._certificates: dict[str, asyncio.Task[bytes]] = {}  # by URL

    async def get(self, route: Route, url: str, limit: int, options: RequestOptions = PLAIN) -> Capture:
        """The response, cut short if need be. Raises NoResponse when not even its headers came."""
        cut: Cut | None
        with SpooledTemporaryFile(_IN_MEMORY, dir=self._scratch) as body:
            exchange = _Exchange(url, body, limit)
            try:
                async with self._clock.timeout(self._timeout):
                    transport = _reused(route, exchange) or await self._open(route, exchange)
                    transport.write(route.request(url, options))
                    exchange.sent = True
                    cut = await exchange.response.ended
                    if options.keep_alive and not cut and exchange.response.leaves_connection_open:
                        route.connections.idle[route.origin].append(transport)
                        exchange.transport = None
            except Exception as error:  # whatever a server provokes in a library costs one document only
                if isinstance(error, OSError) and error.errno in _OUR_OWN_TROUBLE:
                    raise OSError(error.errno, os.strerror(error.errno)) from error
                if not exchange.response.head:
                    raise self._explained(error, route, exchange) from error
                cut = "time" if isinstance(error, TimeoutError) else "disconnect"
            finally:
                exchange.response.abandon()
                if exchange.transport:
                    exchange.transport.abort()
            return exchange.capture(limit, cut)

    async def _open(self, route: Route, exchange: _Exchange) -> asyncio.Transport:
        while True:
            exchange.transport = transport = await route.connect()
            if not route.secure:
                transport.set_protocol(exchange.response)
                if transport.is_closing():
                    exchange.response.connection_lost(None)
                return transport
            intermediates = route.connections.intermediates.get(route.origin, ())
            try:
                return await route.secured(transport, exchange.response, tls.verifying(intermediates))
            except ssl.SSLCertVerificationError as error:
                if not (
                    tls.lacks_an_issuer(error) and (issuer := await self._next_issuer(route, intermediates))
                ):
                    raise
                route.connections.intermediates[route.origin] = (*intermediates, issuer)

    async def _next_issuer(self, route: Route, intermediates: tuple[bytes, ...]) -> bytes | None:
        """Fetch a certificate that the server should have sent, as browsers do."""
        if len(intermediates) >= _MOST_INTERMEDIATES:
            return None
        last = intermediates[-1] if intermediates else await _certificate_of(route)
        if not (url := tls.issuer_url(last)):
            return None
        if url not in self._certificates:
            self._certificates[url] = asyncio.create_task(self._download(route, url))
        if not (download := await asyncio.shield(self._certificates[url])):
            self._certificates.pop(url, None)
        return tls.issuer_in(download, last)

    async def _download(self, wanted_by: Route, url: str) -> bytes:
        with suppress(NoResponse, WrongEncoding):
            for _ in range(_CERTIFICATE_REDIRECTS + 1):
                route = await wanted_by.connections.route(url)  # so it obeys --network
                capture = await self.get(route, url, _WORTH_JUDGING)
                if capture.status == 200:
                    return decode(capture)[:_WORTH_JUDGING]
                target = resolve(url, capture.header("location") or "")
                if not target or target == url or not target.startswith("http:"):
                    break
                url = target
        return b""

    def _explained(self, error: Exception, route: Route, exchange: _Exchange) -> NoResponse:
        if isinstance(error, ssl.SSLCertVerificationError):
            return NoResponse("failed", f"TLS: {error.verify_message}", connected=False)
        if isinstance(error, TimeoutError):
            cause = f"no answer in {self._timeout:g} s"
            if exchange.transport:
                return NoResponse("failed", cause, connected=False, lasting=False)
            return Unreachable(cause)
        if isinstance(error, NotHttp):
            return NoResponse("failed", f"not an HTTP response: {error}", connected=exchange.sent)
        if isinstance(error, ProxyRefusal):
            return Unreachable(str(error))
        if isinstance(error, ssl.SSLError):
            reason = (error.reason or "the handshake failed").lower().replace("_", " ")
            return NoResponse("failed", f"TLS: {reason}", connected=False)
        if isinstance(error, OSError) and not exchange.sent:
            reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "the connection failed"
            if exchange.transport:
                return NoResponse("failed", f"TLS: {reason}", connected=False, lasting=False)
            return Unreachable(f"cannot connect to {'the proxy' if route.proxy else 'the host'}: {reason}")
        cause = ascii(str(error)[:200])[1:-1] or type(error).__name__
        return NoResponse("failed", cause, connected=exchange.sent, lasting=False)


def _reused(route: Route, exchange: _Exchange) -> asyncio.Transport | None:
    idle = route.connections.idle.get(route.origin)
    while idle:
        if not (transport := idle.pop()).is_closing():
            transport.set_protocol(exchange.response)
            exchange.transport = transport
            return transport
    return None


async def _certificate_of(route: Route) -> bytes:
    transport = await route.connect()
    try:
        secured = await route.secured(transport, asyncio.Protocol(), tls.only_looking())
        return bytes(secured.get_extra_info("ssl_object").getpeercert(binary_form=True))
    finally:
        transport.abort()
