"""Ctrl-C and SIGTERM: both unwind the command, which stops its children on the way."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any


class Stopped(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.exit_code = 128 + number


@contextmanager
def stoppable() -> Iterator[None]:
    """After either signal this raises Stopped, whatever DuckDB, asyncio or Prefect made of it."""
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        raise Stopped(number)

    with ExitStack() as handlers:
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) != signal.SIG_IGN:
                handlers.enter_context(handling(number, stop))
        try:
            yield
        except BaseException:
            if received:
                raise Stopped(received[0]) from None
            raise


@contextmanager
def handling(number: signal.Signals, handler: Any) -> Iterator[None]:
    before = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)
