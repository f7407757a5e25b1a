"""The Prefect tasks: one for each shard of each pass, and inside it one for each site."""

from collections.abc import Awaitable, Callable
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.context import hydrated_context
from prefect.events.worker import EventsWorker

from survey.crawl.shard import Shard, crawl_shard

MOST_SITE_TASKS = 1200  # Prefect's SQLite server cannot keep up with many more

# Whatever a user's profile says: to store a result, a task would wait for the server.
_UNSTORED: dict[str, Any] = {"persist_result": False, "cache_policy": NO_CACHE, "retries": 0}

_crawls: dict[str, Callable[[], Awaitable[None]]] = {}  # by site, as Prefect walks every argument


@task(name="shard", task_run_name="{shard.name}", **_UNSTORED)
def shard_task(shard: Shard) -> None:
    crawl_shard(shard, _as_task if shard.survey_size <= MOST_SITE_TASKS else None)


@task(name="site", task_run_name="{site}", **_UNSTORED)
async def site_task(site: str) -> None:
    await _crawls.pop(site)()


async def _as_task(site: str, crawl: Callable[[], Awaitable[None]]) -> None:
    _crawls[site] = crawl
    await site_task(site)


def run_shard(shard: Shard, context: dict[str, Any] | None) -> None:
    """Crawl a shard as a task of the flow run that `context` came from, or with no record in Prefect."""
    if context is None:
        crawl_shard(shard)
        return
    with hydrated_context(context):
        shard_task(shard)


def send_events(patience: float) -> None:
    """Tasks report to the server from a background thread: wait a while for that to finish."""
    senders = list(EventsWorker._instances.values())
    EventsWorker.drain_all(timeout=patience)
    for sender in senders:
        if sender._done_event:
            sender._done_event.set()  # or Prefect waits at exit, without limit, for a server that hangs
