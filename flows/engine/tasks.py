"""The Prefect tasks: one for each shard of each pass, and inside it one for each site."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from uuid import UUID, uuid4

import cloudpickle
from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State, TaskRun
from prefect.context import FlowRunContext, hydrated_context, serialize_context
from prefect.events.worker import EventsWorker
from prefect.states import Completed, Crashed, Failed, Running
from prefect.utilities.engine import emit_task_run_state_change_event

from survey.crawl.shard import Shard, SiteWrapper, crawl_shard

MOST_SITE_TASKS = 1200  # Prefect's SQLite server cannot keep up with many more
# A site shows as running only after this many seconds for each site of the survey, so within a minute.
# A crawl that is over by then is short of CPU, and is spared half the cost of its record.
_QUIET_PER_SITE = 0.05

# Whatever a user's profile says: to store a result, a task would wait for the server.
UNSTORED: dict[str, Any] = {"persist_result": False, "cache_policy": NO_CACHE, "retries": 0}


@task(name="shard", task_run_name="{shard.name}", **UNSTORED)
def shard_task(shard: Shard) -> None:
    with site_tasks(shard) as as_task:
        crawl_shard(shard, as_task)


@contextmanager
def site_tasks(shard: Shard) -> Iterator[SiteWrapper | None]:
    """The way to crawl each of a shard's sites as a task, if Prefect is to record them."""
    context = FlowRunContext.get()
    if not (context and context.flow_run and 0 < shard.survey_size <= MOST_SITE_TASKS):
        yield None
        return
    yield partial(_site_task, context.flow_run.id, shard.survey_size * _QUIET_PER_SITE)


async def _site_task(flow_run: UUID, quiet: float, site: str, crawl: Callable[[], Awaitable[None]]) -> None:
    """Reports its own states, as Prefect's task engine would for four times the CPU."""
    running: State[None] = Running()
    start: Any = running.timestamp  # whose class differs between Python's versions
    run = TaskRun(
        id=uuid4(),
        name=site,
        flow_run_id=flow_run,
        task_key="site",
        dynamic_key=str(running.id),
        run_count=1,
        expected_start_time=start,
        start_time=start,
    )
    telling = asyncio.get_running_loop().call_later(
        quiet, emit_task_run_state_change_event, run, None, running
    )

    def end(state: State[None]) -> None:
        telling.cancel()
        times = {"end_time": state.timestamp, "total_run_time": state.timestamp - start}
        emit_task_run_state_change_event(run.model_copy(update=times), None, state)

    try:
        await crawl()
    except BaseException as error:
        end(Failed(message=str(error)) if isinstance(error, Exception) else Crashed())
        raise
    end(Completed())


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
