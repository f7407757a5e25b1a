"""Fetching a few URLs outside any run, as politely as in one: for `inspect` and `lookup`."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import nullcontext

import uvloop

from survey.crawl.live.last_request import crawling
from survey.crawl.live.resolver import Resolver, look_up_gap
from survey.crawl.live.web import Recorder, live_web
from survey.crawl.messages import Candidate, Hop
from survey.crawl.policy.network import Network, network_for
from survey.crawl.visits.redirects import follow, options_for
from survey.crawl.visits.source import RequestOptions
from survey.crawl.visits.visitor import Visit, Visitor
from survey.errors import SurveyError
from survey.records import Site
from survey.settings import Settings
from survey.store.folder import DataFolder
from survey.urls import normalise

Chain = list[tuple[str, Visit]]  # each URL of a chain of redirects, and what came of it


def fetch_each(
    urls: Sequence[str], settings: Settings, folder: DataFolder | None = None, *, trusted: bool = True
) -> list[Chain]:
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
) -> list[Chain]:
    visits: dict[tuple[str, RequestOptions], asyncio.Task[Visit]] = {}

    async def visit_once(hop: Hop) -> Visit:
        if (key := (hop.url, options := options_for(hop))) not in visits:
            visits[key] = asyncio.create_task(visitor.visit(hop.url, None, exempt=exempt, options=options))
        return await visits[key]

    async def chain_from(url: str) -> Chain:
        chain: Chain = []

        async def record(hop: Hop, visit: Visit, _: Hop | None) -> bool:
            chain.append((hop.url, visit))
            return True

        await follow(Hop(Candidate(url, "root", None)), visit_once, record)
        return chain

    resolver = Resolver(settings.delay, look_up_gap(settings.delay, len(urls)))
    async with live_web(settings, network, Recorder(), quiet_for, resolver) as web:
        visitor = Visitor(web, settings)
        return await asyncio.gather(*map(chain_from, urls))
