"""The clock that hosts are timed by. It stands still while this process is too busy to listen."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_TICK = 0.05


class PatientClock:
    def __init__(self) -> None:
        self.now = 0.0
        self._deadlines: dict[asyncio.Timeout, float] = {}

    async def tick(self) -> None:
        """Keep time until cancelled. A tick that comes late counts as one that came nearly on time."""
        while True:
            before = time.monotonic()
            await asyncio.sleep(_TICK)
            self.now += min(time.monotonic() - before, 2 * _TICK)
            for timeout in [timeout for timeout, due in self._deadlines.items() if due <= self.now]:
                del self._deadlines[timeout]
                timeout.reschedule(0)

    @asynccontextmanager
    async def timeout(self, seconds: float) -> AsyncIterator[None]:
        async with asyncio.timeout(None) as timeout:
            self._deadlines[timeout] = self.now + seconds
            try:
                yield
            finally:
                self._deadlines.pop(timeout, None)


class Pace:
    """Lets its callers go on one by one, `gap` seconds apart on average."""

    def __init__(self, gap: float) -> None:
        self.gap = gap
        self._next_at = 0.0
        self._lock = asyncio.Lock()

    async def turn(self) -> None:
        async with self._lock:
            await sleep_until(self._next_at)
            # Timers are late on a busy loop, so a little of the lost time may be made up.
            self._next_at = max(self._next_at, time.monotonic() - _TICK) + self.gap


async def sleep_until(moment: float) -> None:
    """Return no sooner than `moment` of `time.monotonic`. Event loops round to milliseconds, either way."""
    while (left := moment - time.monotonic()) > 0:
        await asyncio.sleep(left + 0.001)


async def yield_to_loop(holding: int = 0) -> None:
    """Let every other site that is ready get this far too, unless many bytes would be held meanwhile.

    A CPU that does one step for a hundred pages and then the next keeps that step's code in its caches,
    which makes a busy crawl a tenth faster.
    """
    if holding < 2**18:
        await asyncio.sleep(0)
