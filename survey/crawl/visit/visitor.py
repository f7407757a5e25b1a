"""A visit to one URL: robots.txt, the host's turn, retries, the archive and the analysis."""

import asyncio
import math
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Container
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from survey.analysis.limits import MAX_BYTES
from survey.analysis.response import read
from survey.crawl.network import LEAST_PUBLIC_DELAY, Network
from survey.crawl.notes import Note, RobotsFile
from survey.crawl.visit.clock import PatientClock, in_step
from survey.crawl.visit.connections import Connections, NoResponse
from survey.crawl.visit.fetch import Fetcher
from survey.crawl.visit.politeness import Host, Politeness
from survey.crawl.visit.retries import retry_after, worth_retrying
from survey.crawl.visit.robots import MAX_ROBOTS_BYTES, Robots, parse_robots
from survey.crawl.visit.robots_file import MAX_ROBOTS_REDIRECTS, robots_file_of, robots_url
from survey.records import Capture, Place, Reading
from survey.settings import Settings
from survey.urls import domain_of, host_of

DISALLOWED = Reading("disallowed", "robots.txt disallows it")


class Visit(NamedTuple):
    reading: Reading
    capture: Capture | None = None
    place: Place | None = None


class OtherDomain(Exception):
    """The next request would be to a domain whose clock another shard may own."""

    def __init__(self, url: str) -> None:
        self.url = url


@dataclass(frozen=True)
class Recorder:
    """Where a visitor leaves what it learns. By default, nowhere."""

    note: Callable[[Note], object] = lambda note: None
    archive: Callable[[Capture], Place | None] = lambda capture: None
    scratch: Path | None = None


class Visitor:
    def __init__(
        self, settings: Settings, network: Network, clock: PatientClock, recorder: Recorder, quiet_for: float
    ) -> None:
        self.settings = settings
        self.politeness = Politeness(settings, clock, recorder.note, quiet_for)
        self.connections = Connections(network, settings.contact)
        self.robots_files: dict[str, RobotsFile] = {}
        self.stopped: str | None = None  # why nothing more is to be requested
        self._recorder = recorder
        self._fetcher = Fetcher(settings, clock, recorder.scratch)
        self._robots: dict[str, Robots] = {}
        self._robots_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def visit(self, url: str, domains: Container[str] | None, *, exempt: bool = False) -> Visit:
        """Request `url` if that is allowed. Raises OtherDomain rather than ask a host outside `domains`."""
        try:
            if not (await self._fetch_robots(url, domains)).allows(url):
                return Visit(DISALLOWED)
            capture, place = await self._request(url, domains, MAX_BYTES, exempt=exempt)
        except NoResponse as failure:
            return Visit(failure.reading)
        await in_step(len(capture.body))
        reading = read(capture, handle_proxy=self.settings.handle_proxy)
        await in_step(len(capture.body))
        return Visit(reading, capture, place)

    async def connects(self, url: str, domains: Container[str]) -> bool:
        """Whether a connection to the URL's origin can be made, as shown by asking for its robots.txt."""
        await self._fetch_robots_file(robots_url(url), domains)
        return self.robots_files[robots_url(url)].connected

    def robots(self, url: str) -> Robots | None:
        """The rules for `url`, when they are known without a request."""
        first = robots_url(url)
        if first not in self._robots:
            file = self._last_robots_file(first)
            if isinstance(file, str) or file.outcome:
                return None
            self._robots[first] = parse_robots(file.text)
        return self._robots[first]

    def _last_robots_file(self, url: str) -> RobotsFile | str:
        """The end of a chain of redirects, or else its first URL that is still to be requested."""
        for _ in range(MAX_ROBOTS_REDIRECTS + 1):
            if not (file := self.robots_files.get(url)):
                return url
            if not file.redirects_to:
                return file
            url = file.redirects_to
        return RobotsFile(url)  # RFC 9309 §2.3.1.2: as if there were none

    async def _fetch_robots(self, url: str, domains: Container[str] | None) -> Robots:
        while (robots := self.robots(url)) is None:
            file = self._last_robots_file(robots_url(url))
            if isinstance(file, RobotsFile):
                moved = "" if file.url == robots_url(url) else f"robots.txt redirects to {file.url}: "
                raise NoResponse(file.outcome or "failed", moved + file.detail)
            await self._fetch_robots_file(file, domains)
        self.politeness.slow_down(self.politeness.host(host_of(url)), delay=robots.crawl_delay)
        return robots

    async def _fetch_robots_file(self, url: str, domains: Container[str] | None) -> None:
        async with self._robots_locks[url]:
            if url not in self.robots_files:
                self.robots_files[url] = await self._ask_for_robots(url, domains)
                self._recorder.note(self.robots_files[url])

    async def _ask_for_robots(self, url: str, domains: Container[str] | None) -> RobotsFile:
        try:
            capture, _ = await self._request(url, domains, 2 * MAX_ROBOTS_BYTES, exempt=True)
            return robots_file_of(capture)
        except NoResponse as failure:
            outcome, cause = failure.reading.outcome, str(failure)
            detail = (
                f"robots.txt could not be read: {cause}"
                if outcome == "failed" and failure.connected
                else cause
            )
            return RobotsFile(url, outcome=outcome, detail=detail, connected=failure.connected)

    async def _request(
        self, url: str, domains: Container[str] | None, limit: int, *, exempt: bool
    ) -> tuple[Capture, Place | None]:
        if self.stopped:
            raise NoResponse("out_of_time", self.stopped)
        if domains is not None and domain_of(host_of(url)) not in domains:
            raise OtherDomain(url)
        host = self.politeness.host(host_of(url))
        attempts = 0
        answer: Capture | NoResponse | None = None
        place = None
        while answer is None or worth_retrying(answer, attempts, host, essential=exempt):
            try:
                answer = await self._attempt(
                    url, host, limit, exempt=exempt and not attempts, retry=attempts > 0
                )
                if not exempt:  # a robots.txt must slow its host down before the next request gets its turn
                    await in_step(len(answer.body))
                place = self._recorder.archive(answer)
            except NoResponse as failure:
                if answer and failure.reading.outcome == "out_of_time":
                    break  # the answer that was to be retried says more
                answer = failure
            attempts += 1
        if isinstance(answer, NoResponse):
            raise answer
        return answer, place

    async def _attempt(self, url: str, host: Host, limit: int, *, exempt: bool, retry: bool) -> Capture:
        try:
            transport, public = await self.connections.route(url)
        except NoResponse as failure:
            if not failure.lasting and not retry:
                await asyncio.sleep(self.settings.delay)  # give a stumbling name server a moment
            raise
        self.politeness.slow_down(host, delay=LEAST_PUBLIC_DELAY if public else 0)
        async with self.politeness.turn(host, exempt=exempt, counted=not (exempt or retry)):
            capture = await self._fetcher.get(transport, url, limit)
            self.politeness.slow_down(host, retry_after=retry_after(capture))
            return capture


@asynccontextmanager
async def visiting(
    settings: Settings, network: Network, recorder: Recorder, quiet_for: float = math.inf
) -> AsyncIterator[Visitor]:
    clock = PatientClock()
    visitor = Visitor(settings, network, clock, recorder, quiet_for)
    ticking = asyncio.create_task(clock.tick())
    try:
        yield visitor
    finally:
        ticking.cancel()
        await visitor.connections.close()
