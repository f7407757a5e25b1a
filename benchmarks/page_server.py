"""Endless sites of real pages on loopback: gzipped, 50 ms away, on connections that close.

Every NAME.localhost is a site, and every path of it a page, chosen by a hash; `/podcast.xml` is a feed
of 1 to 5 MB. The server keeps the log.
"""

import asyncio
import gzip
import math
import multiprocessing
import re
import resource
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import cast
from zlib import crc32

import uvloop

from benchmarks.podcasts import podcast_feed

LATENCY = 0.05
NETWORK = "127.0.0.0/24"
_ELSEWHERE = b"http://127.0.1.1:9"  # on loopback, and outside NETWORK
_ABSOLUTE = re.compile(rb"""((?:href|src|data)\s*=\s*["']?\s*|url=)(?:https?:)?//([^/"'\s>?#]+)""", re.I)
_ROBOTS = b"User-agent: *\nDisallow: /wp-admin/\nDisallow: /search\nDisallow: /*?replytocom=\n"


@dataclass
class Log:
    pages: int = 0
    first: float = math.inf  # Unix time
    last: float = 0
    shortest_gap: float = math.inf
    requests: Counter[bytes] = field(default_factory=Counter)  # by host

    @property
    def seconds(self) -> float:
        return self.last - self.first

    def seconds_until_written(self, outputs: Iterable[Path]) -> float:
        """From the first request. A crawler may have many responses in hand after its last one."""
        return max(path.stat().st_mtime for path in outputs) - self.first


def _localised(page: bytes) -> bytes:
    """Links to the page's own host become links within the site; no other leaves this machine."""
    hosts = Counter(host.lower() for _, host in _ABSOLUTE.findall(page))
    own = hosts.most_common(1)[0][0] if hosts else None
    return _ABSOLUTE.sub(lambda link: link[1] + (b"" if link[2].lower() == own else _ELSEWHERE), page)


def _response(body: bytes, media_type: bytes) -> bytes:
    packed = gzip.compress(body, 6)
    head = b"HTTP/1.1 200 OK\r\nContent-Type: %b\r\nContent-Encoding: gzip\r\nContent-Length: %d\r\n"
    return head % (media_type, len(packed)) + b"Connection: close\r\n\r\n" + packed


class _Sites:
    def __init__(self, folder: Path) -> None:
        bodies = [_localised(path.read_bytes()) for path in sorted(folder.rglob("*.*htm*"))]
        self.pages, links = [], []
        for body in bodies:
            # Saved pages run small. Weighted so, a set that averages 107 KB is served at the web's 150.
            weight = round(len(body) ** (1 / 3))
            self.pages += [_response(body, b"text/html")] * weight
            links += [len(re.findall(rb"""<a [^>]*href=["']/\w""", body))] * weight
        self.feeds = [_response(podcast_feed(n, n * 500_000), b"application/rss+xml") for n in range(2, 11)]
        self.homes = [
            page for page, count in zip(self.pages, links, strict=True) if count >= 30
        ] or self.pages
        self.robots = _response(_ROBOTS, b"text/plain")
        self.log = Log()
        self.asked_at: dict[bytes, float] = {}

    def answer(self, request: bytes) -> bytes:
        path, host = request.split(b" ", 2)[1], request.split(b"\r\nHost: ")[1].partition(b"\r")[0]
        log, now = self.log, time.time()
        log.first, log.last = min(log.first, now), now
        log.shortest_gap = min(log.shortest_gap, now - self.asked_at.get(host, -math.inf))
        log.requests[host] += 1
        self.asked_at[host] = now
        if path == b"/robots.txt":
            return self.robots
        log.pages += 1
        choices = {b"/": self.homes, b"/podcast.xml": self.feeds}.get(path, self.pages)
        return choices[crc32(host.partition(b":")[0] + path) % len(choices)]


class _Exchange(asyncio.Protocol):
    def __init__(self, sites: _Sites) -> None:
        self.sites = sites
        self.request = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self.request += data
        if self.request.endswith(b"\r\n\r\n"):
            asyncio.get_running_loop().call_later(LATENCY, self.send, self.sites.answer(self.request))

    def send(self, response: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(response)
            self.transport.close()


def _serve(folder: Path, pipe: Connection) -> None:
    async def serve() -> None:
        sites, loop = _Sites(folder), asyncio.get_running_loop()
        server = await loop.create_server(lambda: _Exchange(sites), "127.0.0.1", 0, backlog=4096)
        pipe.send(server.sockets[0].getsockname()[1])
        while await asyncio.to_thread(pipe.recv):
            pipe.send(sites.log)
            sites.log, sites.asked_at = Log(), {}

    most = min(resource.getrlimit(resource.RLIMIT_NOFILE)[1], 10_000)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    uvloop.run(serve())


@dataclass(frozen=True)
class Server:
    port: int
    _pipe: Connection

    def seeds(self, count: int, root: str = "") -> list[str]:
        return [f"http://site{number}.localhost:{self.port}/{root}" for number in range(count)]

    def take_log(self) -> Log:
        """What was asked since the last call."""
        self._pipe.send(True)
        return cast(Log, self._pipe.recv())


@contextmanager
def serving(folder: Path) -> Iterator[Server]:
    if not any(folder.rglob("*.*htm*")):
        raise SystemExit(f"{folder} holds no HTML file.")
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_serve, args=(folder, theirs), daemon=True)
    process.start()
    try:
        yield Server(ours.recv(), ours)
    finally:
        process.kill()
