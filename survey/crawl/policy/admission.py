"""When a shard starts each of its jobs: evenly, and no more at once than keeps a CPU busy."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterator, Sequence
from typing import TypeVar

from survey.crawl.policy.clock import Pace
from survey.urls import domain_of

_Job = TypeVar("_Job")

_PAGES_A_SECOND = 330  # about what one core gets through
_AWAITING_ANSWERS = 500  # hosts
_HOSTS_OF_A_DOMAIN = 100  # more would only wait for the domain's turn
_SPREAD = 0.75  # of a delay; the rest leaves time to change from one pass to the next
_LONGEST_GAP = 0.1


def hosts_at_once(hosts: int, delay: float) -> int:
    """In waves of equal size, since a small last one would take as long as the others."""
    enough = _AWAITING_ANSWERS + _PAGES_A_SECOND * delay
    return -(-hosts // max(1, round(hosts / enough)))


async def admit(
    jobs: Sequence[_Job],
    host_of: Callable[[_Job], str],
    run: Callable[[_Job], Coroutine[None, None, None]],
    delay: float,
) -> None:
    """Run them all. The jobs of one host start together, in their order, and take turns there."""
    by_domain: defaultdict[str, dict[str, list[_Job]]] = defaultdict(dict)
    for job in jobs:
        by_domain[domain_of(host := host_of(job))].setdefault(host, []).append(job)
    at_once = hosts_at_once(sum(map(len, by_domain.values())), delay)
    room, pace = asyncio.Semaphore(at_once), Pace(min(_SPREAD * delay / max(at_once, 1), _LONGEST_GAP))

    async def work_through(hosts: Iterator[list[_Job]]) -> None:
        for own in hosts:
            await asyncio.wait([group.create_task(run(job)) for job in own])
        room.release()

    # The domains with most to do come first, and the order is the same in each pass.
    order = sorted(by_domain, key=lambda domain: (-sum(map(len, by_domain[domain].values())), domain))
    async with asyncio.TaskGroup() as group:
        for domain in order:
            hosts = sorted(by_domain.pop(domain).values(), key=len, reverse=True)
            left = iter(hosts)
            for _ in hosts[:_HOSTS_OF_A_DOMAIN]:
                await room.acquire()
                await pace.turn()
                group.create_task(work_through(left))
