"""Local worker processes for a run's shards. One that dies is replaced, and its shard goes on."""

import multiprocessing
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import TYPE_CHECKING, Any, Self

from flows.children import start_child, stop_child

from survey.errors import SurveyError

if TYPE_CHECKING:
    from survey.crawl.shard import Shard

SENDING_TIME = 10  # seconds for the last task states to reach Prefect
_MOST_DEATHS = 3  # for one shard


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Starts its processes at once, so that they import while Prefect's server starts."""

    def __init__(self, count: int) -> None:
        self._workers = [_Worker() for _ in range(count)]

    def run(self, shards: Sequence["Shard"], context: dict[str, Any] | None) -> None:
        """Crawl these shards side by side, as tasks of the flow run that `context` came from."""
        self._workers += [_Worker() for _ in shards[len(self._workers) :]]
        busy = {self._workers[index].give(shard, context): index for index, shard in enumerate(shards)}
        deaths: Counter[int] = Counter()
        while busy:
            ready = wait(list(busy))
            for pipe in [pipe for pipe in busy if pipe in ready]:
                index = busy.pop(pipe)
                try:
                    failure = pipe.recv()
                except (EOFError, ConnectionError):
                    deaths[index] += 1
                    self._replace(index, deaths[index])
                    busy[self._workers[index].give(shards[index], context)] = index
                else:
                    if failure:
                        raise failure

    def _replace(self, index: int, deaths: int) -> None:
        dead = self._workers[index].process
        stop_child(dead, 1)
        if deaths >= _MOST_DEATHS:
            raise SurveyError(
                f"A worker died {deaths} times (exit code {dead.exitcode}): is this machine short of memory? "
                "Nothing is lost: the same command goes on from here."
            )
        self._workers[index] = _Worker()

    def dismiss(self) -> None:
        """Let the workers end, once they have reported to Prefect."""
        for worker in self._workers:
            worker.pipe.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self.dismiss()
        for worker in self._workers:
            stop_child(worker.process, 0 if kind else SENDING_TIME)


class _Worker:
    def __init__(self) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        with theirs:
            self.process = start_child(_work, theirs)

    def give(self, shard: "Shard", context: dict[str, Any] | None) -> Connection:
        import cloudpickle

        with suppress(ConnectionError):  # its death is noticed when the answer is read
            self.pipe.send_bytes(cloudpickle.dumps((shard, context)))
        return self.pipe


def _work(pipe: Connection) -> None:
    from flows.tasks import run_shard, send_events

    with suppress(EOFError, ConnectionError):
        while True:
            shard, context = pipe.recv()
            try:
                run_shard(shard, context)
            except (SurveyError, OSError) as failure:
                pipe.send(failure)
            else:
                pipe.send(None)
    send_events(SENDING_TIME)
    os._exit(0)
