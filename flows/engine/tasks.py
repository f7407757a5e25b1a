"""The Prefect tasks: one for each shard of each pass, and inside it one for each site."""

import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import cloudpickle
from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.context import AsyncClientContext, FlowRunContext, hydrated_context, serialize_context
from prefect.events.worker import EventsWorker

from survey.crawl.shard import Shard, SiteWrapper, crawl_shard

MOST_SITE_TASKS = 1200  # Prefect's SQLite server cannot keep up with many more

# Whatever a user's profile says: to store a result, a task would wait for the server.
UNSTORED: dict[str, Any] = {"persist_result": False, "cache_policy": NO_CACHE, "retries": 0}

# Not an argument of the task, as Prefect walks every argument.
_crawl: ContextVar[Callable[[], Awaitable[None]]] = ContextVar("crawl")


@task(name="shard", task_run_name="{shard.name}", **UNSTORED)
def shard_task(shard: Shard) -> None:
    with site_tasks(shard) as as_task:
        crawl_shard(shard, as_task)


@task(name="site", task_run_name="{site}", **UNSTORED)
async def site_task(site: str) -> None:
    await _crawl.get()()


@contextmanager
def site_tasks(shard: Shard) -> Iterator[SiteWrapper | None]:
    """The way to crawl each of a shard's sites as a task, if Prefect is to record them."""
    if not FlowRunContext.get() or not 0 < shard.survey_size <= MOST_SITE_TASKS:
        yield None
        return

    async def as_task(site: str, crawl: Callable[[], Awaitable[None]]) -> None:
        if not shared.client.loop:
            await shared.client.__aenter__()  # which only ties it to the loop: it is never asked anything
        _crawl.set(crawl)
        await site_task(site)

    # Left alone, each task makes an API client of its own, which takes 30 ms and a megabyte.
    with AsyncClientContext() as shared:
        yield as_task


def task_context() -> bytes | None:
    """What a task in another process needs, to be part of the current flow run."""
    # Since Python 3.14 the flow in it has an `__annotate__` function, which plain pickle refuses.
    return cloudpickle.dumps(serialize_context()) if FlowRunContext.get() else None


def run_shard(shard: Shard, context: bytes | None) -> None:
    """Crawl a shard as a task of the flow run that `context` came from, or with no record in Prefect."""
    if context is None:
        crawl_shard(shard)
        return
    with hydrated_context(cloudpickle.loads(context)):
        shard_task(shard)


def send_events(patience: float) -> None:
    """Tasks report to the server from a background thread: wait a while for that to finish."""
    logging.getLogger("EventsWorker").disabled = True  # it is outside Prefect's own logging settings
    EventsWorker.drain_all(timeout=patience)
