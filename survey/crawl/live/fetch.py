"""One request, within a deadline and a size limit."""

import errno
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

import aiohttp
import httpx
from msgspec.structs import replace

from survey.analysis.http.body import worth_reading
from survey.crawl.live.connections import request_for
from survey.crawl.policy.clock import PatientClock
from survey.crawl.visits.source import NoResponse
from survey.records import Capture, Cut
from survey.settings import Settings

_WORTH_JUDGING = 32 * 1024  # a shorter body is read whatever it is
_SAMPLE = 2048
_IN_MEMORY = 2**20  # the rest of a body waits on disk, so that many endless ones can't exhaust the memory
_OUR_OWN_TROUBLE = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EMFILE, errno.ENFILE}


class Fetcher:
    def __init__(self, settings: Settings, clock: PatientClock, scratch: Path | None) -> None:
        self._timeout = settings.timeout
        self._clock = clock
        self._scratch = str(scratch) if scratch else None

    async def get(self, transport: httpx.AsyncBaseTransport, url: str, limit: int) -> Capture:
        """The response, cut short if need be. Raises NoResponse when not even its headers came.

        httpx's client is left out: redirects, cookies and decoding are not wanted from it.
        """
        asked_at = datetime.now(UTC)
        head = None
        cut: Cut | None
        with SpooledTemporaryFile(_IN_MEMORY, dir=self._scratch) as body:
            try:
                async with self._clock.timeout(self._timeout):
                    response = await transport.handle_async_request(request_for(url))
                    try:
                        headers = (
                            (k.decode("latin-1").lower(), v.decode("latin-1"))
                            for k, v in response.headers.raw
                        )
                        head = Capture(url, asked_at, response.status_code, tuple(headers), b"")
                        cut = await _receive(response, head, body, limit)
                    finally:
                        await response.stream.aclose()  # type: ignore[union-attr]
            except (
                Exception
            ) as error:  # whatever a server provokes in three libraries costs one document only
                for cause in _causes(error):
                    if isinstance(cause, OSError) and cause.errno in _OUR_OWN_TROUBLE:
                        raise OSError(cause.errno, os.strerror(cause.errno)) from error
                if head is None:
                    raise self._explained(error) from error
                cut = "time" if isinstance(error, TimeoutError) else "disconnect"
            body.seek(0)
            return replace(head, body=body.read(limit), cut=cut)

    def _explained(self, error: Exception) -> NoResponse:
        if isinstance(error, TimeoutError):
            return NoResponse("failed", f"no answer in {self._timeout:g} s", connected=False, lasting=False)
        for cause in _causes(error):
            if isinstance(cause, aiohttp.ClientConnectorCertificateError):
                reason = getattr(cause.certificate_error, "verify_message", cause.certificate_error)
                return NoResponse("failed", f"TLS: {reason}", connected=False)
            if isinstance(cause, aiohttp.ClientSSLError):
                reason = getattr(cause.os_error, "reason", None) or "the handshake failed"
                return NoResponse("failed", f"TLS: {reason.lower().replace('_', ' ')}", connected=False)
            if isinstance(cause, aiohttp.ClientConnectorError):
                reason = os.strerror(cause.errno) if (cause.errno or 0) > 0 else "the connection was closed"  # type: ignore[arg-type]
                whom = "the proxy" if isinstance(cause, aiohttp.ClientProxyConnectionError) else "the host"
                return NoResponse(
                    "failed", f"cannot connect to {whom}: {reason}", connected=False, lasting=False
                )
            if isinstance(cause, aiohttp.ClientHttpProxyError):
                # Its own words would give away the proxy's URL, password and all.
                return NoResponse(
                    "failed", f"the proxy answered {cause.status}", connected=False, lasting=False
                )
            if isinstance(cause, aiohttp.ClientResponseError):
                return NoResponse("failed", f"not an HTTP response: {cause.message.splitlines()[0][:200]!a}")
        return NoResponse("failed", ascii(str(error)[:200])[1:-1] or type(error).__name__, lasting=False)


async def _receive(response: httpx.Response, head: Capture, body: IO[bytes], limit: int) -> Cut | None:
    size = 0
    async for chunk in response.stream:  # type: ignore[union-attr]
        body.write(chunk)
        if size <= _WORTH_JUDGING < size + len(chunk):
            body.seek(0)
            if not worth_reading(replace(head, body=body.read(_SAMPLE), cut="unspecified")):
                body.truncate(_WORTH_JUDGING)
                return "unspecified"
            body.seek(0, os.SEEK_END)
        size += len(chunk)
        if size > limit:
            return "length"
    return None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__
