"""Child processes that start quickly and never outlive the command."""

import gc
import multiprocessing
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker, util
from multiprocessing.process import BaseProcess

from flows.engine.stopping import handling
from survey.processes import die_with_parent


def start_child(target: Callable[..., object], *arguments: object) -> BaseProcess:
    """Call `target` in a fresh interpreter. Its arguments travel by pipe, unseen by other users."""
    child = multiprocessing.get_context("spawn").Process(target=_child, args=(target, arguments))
    with handling(signal.SIGINT, signal.SIG_IGN):  # inherited, so Ctrl-C cannot hit a child still starting
        child.start()
    if multiprocessing.parent_process() is None:
        # Spawning starts a helper process, which would otherwise end a moment after the command.
        util.Finalize(None, resource_tracker._resource_tracker._stop, exitpriority=-1)  # type: ignore[attr-defined]
    return child


def _child(target: Callable[..., object], arguments: tuple[object, ...]) -> None:
    die_with_parent()
    target(*arguments)


def stop_child(child: BaseProcess, patience: float = 0) -> None:
    """Give a child that long to end by itself."""
    try:
        child.join(patience)
    finally:
        child.kill()
        child.join()


@contextmanager
def importing() -> Iterator[None]:
    """Prefect's import makes a million lasting objects, which the collector would walk again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
