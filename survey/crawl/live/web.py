"""The live web: robots.txt, the host's turn, the request and its retries."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from survey.analysis.limits import MAX_BYTES
from survey.crawl.live.connections import Connections
from survey.crawl.live.fetch import Fetcher
from survey.crawl.live.politeness import Host, Politeness
from survey.crawl.live.retries import retry_after, worth_retrying
from survey.crawl.live.robots_file import MAX_ROBOTS_REDIRECTS, robots_file_of, robots_url
from survey.crawl.messages import HostDelay, Note, RobotsFile
from survey.crawl.policy.clock import PatientClock
from survey.crawl.policy.network import LEAST_PUBLIC_DELAY, Network
from survey.crawl.policy.robots import MAX_ROBOTS_BYTES, Robots, parse_robots
from survey.crawl.visits.source import DISALLOWED, PLAIN, Domains, NoResponse, OtherDomain, RequestOptions
from survey.records import Analysis, Capture
from survey.settings import Settings
from survey.urls import domain_of, host_of


@dataclass(frozen=True)
class Recorder:
    """Where to leave what is learnt on the way to a capture. By default, nowhere."""

    note: Callable[[Note], object] = lambda note: None
    archive: Callable[[Capture], object] = lambda capture: None  # robots.txt, and answers that were retried
    scratch: Path | None = None


class LiveWeb:
    """A `CaptureSource`."""

    def __init__(
        self, settings: Settings, network: Network, clock: PatientClock, recorder: Recorder, quiet_for: float
    ) -> None:
        self.stopped: str | None = None  # why nothing more is to be requested
        self._settings = settings
        self._recorder = recorder
        self._politeness = Politeness(settings, clock, recorder.note, quiet_for)
        self._connections = Connections(network, settings.contact)
        self._fetcher = Fetcher(settings, clock, recorder.scratch)
        self._robots_files: dict[str, RobotsFile] = {}
        self._robots: dict[str, Robots] = {}
        self._robots_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def capture(
        self, url: str, domains: Domains, *, exempt: bool, options: RequestOptions = PLAIN
    ) -> Capture:
        if not (await self._fetch_robots(url, domains)).allows(url):
            raise NoResponse(DISALLOWED.outcome, DISALLOWED.detail)
        return await self._request(url, domains, MAX_BYTES, exempt=exempt)

    async def connects(self, url: str, domains: Domains) -> bool:
        await self._fetch_robots_file(robots_url(url), domains)
        return self._robots_files[robots_url(url)].connected

    async def barred(self, url: str) -> Analysis | None:
        try:
            if not self.stopped:
                await self._connections.route(url)
        except NoResponse as refusal:
            if refusal.analysis.outcome == "outside_network":
                return refusal.analysis
        return None

    def delay(self, host: str) -> float:
        return self._politeness.host(host).delay

    def recall(self, note: HostDelay | RobotsFile) -> None:
        if isinstance(note, HostDelay):
            self._politeness.recall(note)
        else:
            self._robots_files[note.url] = note

    async def close(self) -> None:
        await self._connections.close()

    def robots(self, url: str) -> Robots | None:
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
            if not (file := self._robots_files.get(url)):
                return url
            if not file.redirects_to:
                return file
            url = file.redirects_to
        return RobotsFile(url)  # RFC 9309 §2.3.1.2: as if there were none

    async def _fetch_robots(self, url: str, domains: Domains) -> Robots:
        while (robots := self.robots(url)) is None:
            file = self._last_robots_file(robots_url(url))
            if isinstance(file, RobotsFile):
                moved = "" if file.url == robots_url(url) else f"robots.txt redirects to {file.url}: "
                raise NoResponse(file.outcome or "failed", moved + file.detail)
            await self._fetch_robots_file(file, domains)
        self._politeness.slow_down(self._politeness.host(host_of(url)), delay=robots.crawl_delay)
        return robots

    async def _fetch_robots_file(self, url: str, domains: Domains) -> None:
        async with self._robots_locks[url]:
            if url not in self._robots_files:
                self._robots_files[url] = await self._ask_for_robots(url, domains)
                self._recorder.note(self._robots_files[url])

    async def _ask_for_robots(self, url: str, domains: Domains) -> RobotsFile:
        try:
            capture = await self._request(url, domains, 2 * MAX_ROBOTS_BYTES, exempt=True)
            self._recorder.archive(capture)
            return robots_file_of(capture)
        except NoResponse as failure:
            outcome, cause = failure.analysis.outcome, str(failure)
            detail = (
                f"robots.txt could not be read: {cause}"
                if outcome == "failed" and failure.connected
                else cause
            )
            return RobotsFile(url, outcome=outcome, detail=detail, connected=failure.connected)

    async def _request(self, url: str, domains: Domains, limit: int, *, exempt: bool) -> Capture:
        if self.stopped:
            raise NoResponse("out_of_time", self.stopped)
        if domains is not None and domain_of(host_of(url)) not in domains:
            raise OtherDomain(url)
        host = self._politeness.host(host_of(url))
        attempts = 0
        answer: Capture | NoResponse | None = None
        while answer is None or worth_retrying(answer, attempts, host, essential=exempt):
            earlier = answer
            try:
                answer = await self._attempt(
                    url, host, limit, exempt=exempt and not attempts, retry=attempts > 0
                )
            except NoResponse as failure:
                if earlier and failure.analysis.outcome == "out_of_time":
                    break  # the answer that was to be retried says more
                answer = failure
            if isinstance(earlier, Capture):
                self._recorder.archive(earlier)
            attempts += 1
        if isinstance(answer, Capture):
            return answer
        assert answer
        raise answer

    async def _attempt(self, url: str, host: Host, limit: int, *, exempt: bool, retry: bool) -> Capture:
        try:
            transport, public = await self._connections.route(url)
        except NoResponse as failure:
            if not failure.lasting and not retry:
                await asyncio.sleep(self._settings.delay)  # give a stumbling name server a moment
            raise
        self._politeness.slow_down(host, delay=LEAST_PUBLIC_DELAY if public else 0)
        async with self._politeness.turn(host, exempt=exempt, counted=not (exempt or retry)):
            capture = await self._fetcher.get(transport, url, limit)
            self._politeness.slow_down(host, retry_after=retry_after(capture))
            return capture


@asynccontextmanager
async def live_web(
    settings: Settings, network: Network, recorder: Recorder, quiet_for: float
) -> AsyncIterator[LiveWeb]:
    clock = PatientClock()
    web = LiveWeb(settings, network, clock, recorder, quiet_for)
    ticking = asyncio.create_task(clock.tick())
    try:
        yield web
    finally:
        ticking.cancel()
        await web.close()
