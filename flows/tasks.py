"""The Prefect tasks: one for each shard of each pass, and inside it one for each site."""

from collections.abc import Awaitable, Callable
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.context import FlowRunContext, hydrated_context, serialize_context
from prefect.events.worker import EventsWorker

from survey.crawl.shard import Shard, SiteWrapper, crawl_shard

MOST_SITE_TASKS = 1200  # Prefect's SQLite server cannot keep up with many more

# Whatever a user's profile says: to store a result, a task would wait for the server.
UNSTORED: dict[str, Any] = {"persist_result": False, "cache_policy": NO_CACHE, "retries": 0}

_crawls: dict[str, Callable[[], Awaitable[None]]] = {}  # by site, as Prefect walks every argument


@task(name="shard", task_run_name="{shard.name}", **UNSTORED)
def shard_task(shard: Shard) -> None:
    crawl_shard(shard, site_wrapper(shard))


@task(name="site", task_run_name="{site}", **UNSTORED)
async def site_task(site: str) -> None:
    await _crawls.pop(site)()


def site_wrapper(shard: Shard) -> SiteWrapper | None:
    return _as_task if FlowRunContext.get() and shard.survey_size <= MOST_SITE_TASKS else None


async def _as_task(site: str, crawl: Callable[[], Awaitable[None]]) -> None:
    _crawls[site] = crawl
    await site_task(site)


def task_context() -> dict[str, Any] | None:
    """What a task in another process needs, to be part of the current flow run."""
    return serialize_context() if FlowRunContext.get() else None


def run_shard(shard: Shard, context: dict[str, Any] | None) -> None:
    """Crawl a shard as a task of the flow run that `context` came from, or with no record in Prefect."""
    if context is None:
        crawl_shard(shard)
        return
    with hydrated_context(context):
        shard_task(shard)


def send_events(patience: float) -> None:
    """Tasks report to the server from a background thread: wait a while for that to finish."""
    senders = list(EventsWorker._instances.values())  # type: ignore[misc]
    EventsWorker.drain_all(timeout=patience)
    for sender in senders:
        if sender._done_event:
            sender._done_event.set()  # or Prefect waits at exit, without limit, for a server that hangs
