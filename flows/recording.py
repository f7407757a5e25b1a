"""Doing a job as a Prefect flow run. Prefect only keeps the record: its failure never fails the job."""

import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, TypeVar
from uuid import UUID

from prefect import flow, get_client
from prefect.artifacts import create_markdown_artifact
from prefect.context import FlowRunContext, serialize_context
from prefect.exceptions import Abort, Pause
from prefect.flow_engine import run_flow

from flows.tasks import send_events
from flows.workers import SENDING_TIME

T = TypeVar("T")

_STARTING_TIME = 90  # seconds for a private server

# Neither a parameter nor a closure: Prefect sends the one to its server and the other to every task.
_job: ContextVar[Callable[[], None]] = ContextVar("job")


def _survey() -> None:
    """Crawl the sites, seal the run, derive the history and render the report."""
    _job.get()()


# Not as a decorator, under which the function would be pickled whole instead of by name.
survey_flow = flow(name="survey", persist_result=False, retries=0)(_survey)


def as_flow_run(name: str, job: Callable[[], T], scheduled: UUID | None = None) -> T:
    """Do `job` once, in a new flow run or in the `scheduled` one, or else without Prefect."""
    outcome: Future[T] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(job())
        except BaseException as error:
            outcome.set_exception(error)
            raise

    token = _job.set(attempt)
    try:
        with get_client(sync_client=True) as client:
            client._client.get("/health", timeout=_STARTING_TIME)
            named = survey_flow.with_options(flow_run_name=name)
            run_flow(named, client.read_flow_run(scheduled) if scheduled else None)
    except (Exception, Abort, Pause) as error:
        if not outcome.done() or not outcome.exception():
            print(
                f"Prefect could not record {name} ({error!r}), which does the survey no harm.",
                file=sys.stderr,
            )
    finally:
        _job.reset(token)
        send_events(SENDING_TIME if outcome.done() and not outcome.exception() else 1)
    return outcome.result() if outcome.done() else job()


def task_context() -> dict[str, Any] | None:
    """What a task in another process needs, to be part of the current flow run."""
    return serialize_context() if FlowRunContext.get() else None


def attach_summary(markdown: str) -> None:
    if FlowRunContext.get():
        with suppress(Exception):
            create_markdown_artifact(markdown, key="survey-summary")
