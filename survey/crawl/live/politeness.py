"""When a host may be asked next, and for how long it is waited on.

Every request passes through `Politeness.turn`, robots.txt, redirects and retries included.
"""

import asyncio
import math
import resource
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from survey.crawl.messages import HostDelay
from survey.crawl.policy.allowance import domain_gap, requests_allowed, time_allowed
from survey.crawl.policy.clock import PatientClock, sleep_until
from survey.crawl.policy.locks import Locks
from survey.crawl.policy.network import LEAST_PUBLIC_DELAY
from survey.crawl.visits.source import NoResponse
from survey.settings import Settings
from survey.urls import domain_of

_STALLS_ALLOWED = 3  # responses in a row that run into the deadline
_MOST_AT_ONCE = 1000
_SPARE_FILES = 160


@dataclass(slots=True)
class Host:
    name: str
    delay: float
    free_at: float = -math.inf  # when its last response ended
    retry_at: float = -math.inf  # when its last Retry-After ends
    requests: int = 0
    retries: int = 0
    stalls: int = 0
    spent: float = 0
    noted: bool = False


class Politeness:
    """The clocks of one shard's hosts, for one pass."""

    def __init__(
        self, settings: Settings, clock: PatientClock, note: Callable[[HostDelay], object], quiet_for: float
    ) -> None:
        """`quiet_for` is how long no host has been asked for anything, as far as is known."""
        self._settings = settings
        self._clock = clock
        self._note = note
        self._quiet_since = time.monotonic() - quiet_for
        self._hosts: dict[str, Host] = {}
        self._domain_free_at: dict[str, float] = {}
        self._host_locks, self._domain_locks = Locks(), Locks()
        self._slots = asyncio.Semaphore(_connections_allowed())

    def host(self, name: str) -> Host:
        if name not in self._hosts:
            self._hosts[name] = Host(name, self._settings.delay, self._quiet_since)
        return self._hosts[name]

    def recall(self, note: HostDelay) -> None:
        """Take over a host that an earlier process asked, perhaps a moment ago."""
        host = self.host(note.host)
        host.delay = max(host.delay, note.delay)
        idle = max(0, time.time() - note.idle_since) if note.idle_since else 0
        host.free_at = max(host.free_at, time.monotonic() - idle)
        host.retry_at = max(host.retry_at, time.monotonic() + note.retry_at - time.time())

    def asked(self) -> Iterator[HostDelay]:
        """The hosts of this pass, as it leaves them."""
        unix = time.time() - time.monotonic()
        for host in self._hosts.values():
            if host.noted:
                yield HostDelay(host.name, host.delay, unix + host.retry_at, max(1, unix + host.free_at))

    def excuse(self, host: Host) -> None:
        """Its last attempt fell in an outage of our own."""
        host.stalls = 0
        host.spent = max(0, host.spent - host.delay - self._settings.timeout)

    def slow_down(self, host: Host, *, delay: float = 0, retry_after: float = 0) -> None:
        if delay > host.delay or retry_after or not host.noted:
            host.delay = max(host.delay, delay)
            host.retry_at = max(host.retry_at, time.monotonic() + retry_after)
            host.noted = True
            self._note(HostDelay(host.name, host.delay, time.time() + host.retry_at - time.monotonic()))

    @asynccontextmanager
    async def turn(self, host: Host, *, exempt: bool, counted: bool) -> AsyncIterator[None]:
        """Wait until `host` may be asked, and hold it for one request.

        An `exempt` request is not charged our delay or the time of its response, and adds one delay to
        the allowance, as many roots meet more pauses and retries than one. A `counted` request is among
        those that the stage plans for.
        """
        async with self._host_locks[host.name]:
            self._charge(host, exempt=exempt, counted=counted)
            await sleep_until(max(host.free_at + host.delay, host.retry_at))
            await self._take_slot(host)
            began = self._clock.now
            try:
                yield
            finally:
                self._slots.release()
                host.free_at = time.monotonic()
                took = self._clock.now - began
                host.stalls = host.stalls + 1 if took >= self._settings.timeout and not exempt else 0
                host.spent += -self._settings.delay if exempt else took

    def _charge(self, host: Host, *, exempt: bool, counted: bool) -> None:
        allowed = time_allowed(self._settings)
        asked_for = max(0, host.retry_at - max(host.free_at + host.delay, time.monotonic()))
        charge = asked_for if exempt else asked_for + host.delay
        if host.delay > allowed and host.free_at + host.delay > time.monotonic():
            cause = f"its Crawl-delay of {host.delay:g} s is longer than a host is waited for"
        elif asked_for and host.spent + charge > allowed:
            cause = "it asked with Retry-After for a longer wait than a host is given"
        elif exempt:
            cause = None
        elif host.stalls >= _STALLS_ALLOWED:
            cause = f"{_STALLS_ALLOWED} responses in a row took over {self._settings.timeout:g} s"
        elif counted and host.requests >= requests_allowed(self._settings, host.delay):
            cause = f"more documents were wanted than {host.name} can be asked for in one stage"
        else:
            cause = f"{host.name} used up its {allowed:.0f} s" if host.spent + charge > allowed else None
        if cause:
            raise NoResponse("out_of_time", cause)
        host.spent += charge
        host.requests += counted

    async def _take_slot(self, host: Host) -> None:
        """Wait for the host's domain and for a free connection. Neither wait is the host's fault."""
        domain = domain_of(host.name)
        async with self._domain_locks[domain]:
            await sleep_until(self._domain_free_at.get(domain, 0))
            await self._slots.acquire()
            self._domain_free_at[domain] = time.monotonic() + domain_gap(
                min(host.delay, max(self._settings.delay, LEAST_PUBLIC_DELAY))
            )


def _connections_allowed() -> int:
    """As many as the limit on open files leaves room for, at two files each: a socket and a long body."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * _MOST_AT_ONCE + _SPARE_FILES
    if 0 <= soft < wanted:
        soft = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
        return max(8, (soft - _SPARE_FILES) // 2)
    return _MOST_AT_ONCE
