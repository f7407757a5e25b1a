"""How long a shard still needs: as long as its busiest host or domain, or as its CPU, if that is longer."""

from collections import Counter
from collections.abc import Callable

from survey.crawl.messages import ShardInput
from survey.crawl.policy.allowance import requests_allowed
from survey.crawl.progress.estimate import CPU_PER_DOCUMENT, politeness_floor
from survey.crawl.progress.tallies import Tally
from survey.settings import Settings
from survey.urls import host_of

_ENOUGH_PAGES = 500  # to tell what a page costs here


class TimeLeft:
    def __init__(
        self,
        stage: str,
        settings: Settings,
        given: ShardInput,
        delay_of: Callable[[str], float],
        tally: Tally,
        worked: Callable[[], float],
    ) -> None:
        """`worked` is a clock that runs while the shard, or its analyser, is busy."""
        self._settings = settings
        self._delay_of = delay_of
        self._tally = tally
        self._off_site = stage == "off-site"
        self._still_to_crawl = settings.pages_per_site - 1 if stage == "settle" else 0  # pages of each site
        self._planned: Counter[tuple[str, str]] = Counter()
        self._planned.update((job.site, host_of(job.hop.url)) for job in given.fetch_jobs)
        for job in given.sites:
            self._planned[job.site, min(job.scope.hosts)] = job.budget
        self._pages_at_start = self._pages()
        self._worked, self._worked_at_start = worked, worked()

    def seconds(self) -> float:
        """An upper estimate: a site may have fewer pages than its budget."""
        requests: Counter[str] = Counter()
        for (name, host), planned in self._planned.items():
            site = self._tally.sites.get(name)
            if site is None or site.state != "done":
                requests[host] += max(0, planned - (site.pages if site else 0))
        if self._off_site:  # what a host has no time for is not waited for
            most = requests_allowed(self._settings, self._settings.delay)
            requests = Counter({host: min(count, most) for host, count in requests.items()})
        waiting = politeness_floor(requests, self._settings, self._delay_of)
        pages = self._pages() - self._pages_at_start
        cost = (self._worked() - self._worked_at_start) / pages if pages > _ENOUGH_PAGES else CPU_PER_DOCUMENT
        page_of_each_site = max(self._settings.delay, len(self._planned) * cost)
        return max(waiting, requests.total() * cost) + self._still_to_crawl * page_of_each_site

    def _pages(self) -> int:
        return sum(site.pages for site in self._tally.sites.values())
