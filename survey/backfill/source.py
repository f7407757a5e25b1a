"""A web archive in one period, as a `CaptureSource`."""

from collections import defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager

from msgspec.structs import replace

from survey.backfill.cdx import host_key_of
from survey.backfill.client import open_client
from survey.backfill.endpoints import Endpoints
from survey.backfill.guest import Guest, Unanswered
from survey.backfill.holdings import Holdings
from survey.backfill.index import Excluded, Index
from survey.backfill.replay import Replay, worth_trying
from survey.crawl.live.robots_file import MAX_ROBOTS_REDIRECTS, robots_file_of, robots_url
from survey.crawl.messages import Candidate, HostDelay, RobotsFile, ShardInput
from survey.crawl.policy.locks import Locks
from survey.crawl.policy.robots import Robots, parse_robots
from survey.crawl.shard import Shard
from survey.crawl.visits.source import DISALLOWED, NOT_ARCHIVED, Domains, NoResponse, RequestOptions
from survey.records import Analysis, Capture
from survey.store.parts import Part
from survey.store.periods import Period
from survey.urls import authority_of, host_of, path_and_query


class ArchivedWeb:
    def __init__(self, index: Index, replay: Replay, period: Period, budget: int, part: Part) -> None:
        self._index = index
        self._replay = replay
        self._period = period
        self._part = part
        self._holdings: defaultdict[str, Holdings] = defaultdict(lambda: Holdings(index, period, budget))
        self._hosts: set[str] = set()
        self._robots: dict[str, Robots] = {}
        self._robots_locks = Locks()

    async def capture(self, url: str, domains: Domains, *, exempt: bool, options: RequestOptions) -> Capture:
        self._note_host(url)
        if exempt:  # a root, whose host will be crawled
            await self._index.list_host(url)
        capture = await self._first_good(url, obeying=True)
        if capture.status == 200 and (target := _true_address(url, capture.url, root=exempt)) != url:
            moved = NoResponse("redirected", "the archive holds it under another address")
            moved.analysis = replace(moved.analysis, redirects_to=target)
            raise moved
        return replace(capture, url=url)

    async def holdings(self, site: str, candidates: Sequence[Candidate]) -> Mapping[str, int]:
        return await self._holdings[site].of(candidates)

    async def connects(self, url: str, domains: Domains) -> bool:
        self._note_host(url)
        return True  # an index tells neither http from https nor a host from its `www.` twin

    async def barred(self, url: str) -> Analysis | None:
        return None

    def robots(self, url: str) -> Robots | None:
        return self._robots.get(host_key_of(url))

    def delay(self, host: str) -> float:
        return 0

    def recall(self, note: HostDelay | RobotsFile) -> None:
        if isinstance(note, HostDelay):
            self._hosts.add(note.host)
        else:
            self._robots[host_key_of(note.url)] = parse_robots(note.text)

    def _note_host(self, url: str) -> None:
        """A site's budget follows from its hosts' delays, and these have none."""
        if (host := host_of(url)) not in self._hosts:
            self._hosts.add(host)
            self._part.append(HostDelay(host, 0, 0))

    async def _first_good(self, url: str, *, obeying: bool) -> Capture:
        index = self._index
        try:
            if not (index.excludes(url) or self._is_settled(url)):
                await index.look_up(url)
            if index.excludes(url):
                raise Excluded
            entries = index.captures(url).get(self._period, [])
            if obeying and worth_trying(entries, url) and not (await self._rules_for(url)).allows(url):
                raise NoResponse(DISALLOWED.outcome, DISALLOWED.detail)
            if capture := await self._replay.first_good(url, entries):
                return capture
        except Excluded:
            raise NoResponse("disallowed", "it is excluded from the archive") from None
        except Unanswered as failure:
            raise NoResponse("not_archived", f"the archive could not give it: {failure}") from None
        raise NoResponse(NOT_ARCHIVED.outcome, NOT_ARCHIVED.detail)

    def _is_settled(self, url: str) -> bool:
        """Rows come oldest first, so the rest of a listing cannot have an earlier document."""
        entries = self._index.captures(url).get(self._period, [])
        found = any(entry.status == 200 for entry in entries)
        return found or self._index.knows(url, self._index.listing(url))

    async def _rules_for(self, url: str) -> Robots:
        host, first = host_key_of(url), robots_url(url)
        async with self._robots_locks[host]:
            if host not in self._robots:
                self.recall(file := RobotsFile(first, await self._robots_text(first)))
                self._part.append(file)
        return self._robots[host]

    async def _robots_text(self, url: str) -> str:
        """The period's own robots.txt. One that the archive lacks has no rules."""
        for _ in range(MAX_ROBOTS_REDIRECTS + 1):
            try:
                capture = await self._first_good(url, obeying=False)
            except NoResponse:
                break
            self._part.archive(capture)
            if not (file := robots_file_of(capture)).redirects_to:
                return file.text
            url = file.redirects_to
        return ""


def _true_address(url: str, captured: str, *, root: bool) -> str:
    """What a capture of another spelling has to be read as.

    A closing slash moves its relative links, and a root's host decides what belongs to the site. Otherwise
    the address that was asked for is kept, so that a document has the same one in every period.
    """
    path, captured_path = (path_and_query(each).partition("?")[0] for each in (url, captured))
    same_folder = path.endswith("/") == captured_path.endswith("/")
    scheme, authority = url.partition(":")[0], authority_of(captured if root else url)
    return f"{scheme}://{authority}{path_and_query(url if same_folder else captured)}"


@asynccontextmanager
async def open_source(
    shard: Shard,
    given: ShardInput,
    part: Part,
    *,
    guest: Guest,
    endpoints: Endpoints,
    periods: Sequence[Period],
) -> AsyncIterator[ArchivedWeb]:
    """An `OpenSource`, given the keywords. The shard's run names its period."""
    period = next(period for period in periods if period.run == shard.work.name)
    async with open_client(guest) as client:
        index = Index(client, guest.cache, endpoints, periods)
        replay = Replay(client, guest.cache, endpoints, period)
        yield ArchivedWeb(index, replay, period, guest.settings.pages_per_site, part)
