"""Fetching a few URLs outside any run, as politely as in one: for `inspect` and `lookup`."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple

import uvloop

from survey.crawl.network import Network, network_for
from survey.crawl.quiet import crawling
from survey.crawl.visit.redirects import dead_end
from survey.crawl.visit.visitor import Recorder, Visit, visiting
from survey.errors import SurveyError
from survey.records import Capture, Reading, Site
from survey.settings import Settings
from survey.store.folder import DataFolder
from survey.urls import normalise


class Hop(NamedTuple):
    url: str
    capture: Capture | None
    reading: Reading


def fetch_each(
    urls: Sequence[str], settings: Settings, folder: DataFolder | None = None, *, trusted: bool = True
) -> list[list[Hop]]:
    """The chain of redirects that each URL leads through.

    URLs are `trusted` when the user typed them: like seeds, they may then name a local address, and
    are not bound by the hosts' time allowance. With `folder`, the delay since its last crawl is kept.
    """
    targets = [normalise(url) or _refuse(url) for url in urls]
    network = network_for(settings, [Site("", tuple(targets))] if trusted else [])
    with crawling(folder) if folder else nullcontext(0.0) as quiet_since:
        return uvloop.run(_fetch(targets, settings, network, max(0, time.time() - quiet_since), trusted))


def _refuse(url: str) -> str:
    raise SurveyError(f"{url!r} is not an http or https URL.")


async def _fetch(
    urls: Sequence[str], settings: Settings, network: Network, quiet_for: float, exempt: bool
) -> list[list[Hop]]:
    visits: dict[str, asyncio.Task[Visit]] = {}

    async def follow(url: str) -> list[Hop]:
        hops: list[Hop] = []
        while True:
            if url not in visits:
                visits[url] = asyncio.create_task(visitor.visit(url, None, exempt=exempt))
            reading, capture, _ = await visits[url]
            reading = dead_end(reading, [*(hop.url for hop in hops), url]) or reading
            hops.append(Hop(url, capture, reading))
            if reading.outcome != "redirected" or not reading.redirects_to:
                return hops
            url = reading.redirects_to

    async with visiting(settings, network, Recorder(), quiet_for) as visitor:
        return await asyncio.gather(*map(follow, urls))
