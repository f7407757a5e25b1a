import asyncio
import time

import pytest

from survey.crawl.policy import admission
from survey.crawl.policy.admission import admit, hosts_at_once


def run_all(hosts, delay, takes=0.0):
    """For each job in the order that they start: its number, the time, and how many were running."""
    starts, running = [], set()

    async def run(job):
        running.add(job)
        starts.append((job, time.monotonic(), len(running)))
        await asyncio.sleep(takes)
        running.remove(job)

    asyncio.run(admit(list(range(len(hosts))), hosts.__getitem__, run, delay))
    return starts


def test_hosts_are_admitted_as_others_finish():
    jobs, _, running = zip(*run_all([f"s{n}.localhost" for n in range(3000)], 0, takes=0.02), strict=True)
    assert (sorted(jobs), max(running)) == (list(range(3000)), 500)


def test_starts_are_spread_over_most_of_a_delay():
    times = [moment for _, moment, _ in run_all([f"s{n}.localhost" for n in range(200)], 0.8)]
    assert min(after - before for before, after in zip(times, times[100:], strict=False)) > 0.2


def test_a_crowded_domain_starts_first_and_leaves_room_for_the_others(monkeypatch):
    monkeypatch.setattr(admission, "_AWAITING_ANSWERS", 120)
    hosts = ["a.localhost", *(f"blog{n}.example.org" for n in range(599))]
    assert [job for job, _, _ in run_all(hosts, 0, takes=0.01)].index(0) == 100


def test_the_jobs_of_one_host_keep_their_order():
    assert [job for job, _, _ in run_all(["a.localhost"] * 900, 0)] == list(range(900))


@pytest.mark.parametrize(("hosts", "at_once"), [(0, 0), (2000, 2000), (15_000, 15_000), (50_000, 10_000)])
def test_at_the_default_delay_only_what_a_core_cannot_keep_up_with_is_held_back(hosts, at_once):
    assert hosts_at_once(hosts, 30) == at_once
