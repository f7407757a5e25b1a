"""Which of the URLs that a site's documents link to are worth offering to its frontier.

A small site's listing answers for nearly every link. On a large one each answer costs a query, so those are
rationed, and go to what is announced and then to the shallowest pages, which live longest.
"""

import math
from collections.abc import Sequence
from contextlib import suppress

from survey.backfill.guest import Unanswered
from survey.backfill.index import Index, Listing
from survey.backfill.replay import worth_trying
from survey.crawl.jobs.external_links import OWN_KINDS
from survey.crawl.jobs.url_classes import looks_like_feed
from survey.crawl.messages import Candidate
from survey.store.periods import Period

ANNOUNCED_LOOK_UPS = 10  # for a site in a period
_CHECKS = 3  # look-ups that a listing must survive to pass for whole
_LATER_SHARE = 5  # after a budget's worth of look-ups, each period adds one in this many
_MOST_ANNOUNCED_ROWS = 1000  # a sitemap index may name 50,000


def later_look_ups(budget: int) -> int:
    return math.ceil(budget / _LATER_SHARE)


class Holdings:
    """Of one site in one period."""

    def __init__(self, index: Index, period: Period, budget: int) -> None:
        self._index = index
        self._period = period
        self._budget = budget
        self._look_ups_left = {True: ANNOUNCED_LOOK_UPS, False: later_look_ups(budget)}  # by `announced`
        self._most_lacking = {True: _MOST_ANNOUNCED_ROWS, False: budget}
        self._lacking: dict[bool, set[str]] = {True: set(), False: set()}
        self._held: set[str] = set()  # no more than the budget

    async def of(self, candidates: Sequence[Candidate]) -> dict[str, int]:
        """As `CaptureSource.holdings`."""
        answer = {}
        for candidate in sorted(candidates, key=_promise):
            url, announced = candidate.url, candidate.found_by in OWN_KINDS
            periods = self._periods_holding(url)
            if not periods:
                listing = self._index.listing(url)
                known = self._index.knows(url, listing)
                if not known and self._may_look_up(listing, announced):
                    with suppress(Unanswered):
                        await self._index.look_up(url)
                    periods = self._periods_holding(url)
                elif not (known or listing.seems_whole or announced):
                    continue
            if periods or self._may_record(url, announced):
                answer[url] = periods
            if periods and len(self._held) < self._budget:
                self._held.add(url)
        return answer

    def _periods_holding(self, url: str) -> int:
        """None, unless this period is one of them."""
        captures = self._index.captures(url)
        return len(captures) if worth_trying(captures.get(self._period, ()), url) else 0

    def _may_look_up(self, listing: Listing, announced: bool) -> bool:
        if not announced:
            if listing.seems_whole:
                return listing.look_ups < _CHECKS
            if len(self._held) >= self._budget:
                return False
            if listing.look_ups < self._budget:
                return True
        self._look_ups_left[announced] -= 1
        return self._look_ups_left[announced] >= 0

    def _may_record(self, url: str, announced: bool) -> bool:
        lacking = self._lacking[announced]
        if len(lacking) < self._most_lacking[announced]:
            lacking.add(url)
        return url in lacking


def _promise(candidate: Candidate) -> tuple[bool, bool, bool, int, int, str]:
    url = candidate.url
    ordinary = candidate.found_by == "page" and not looks_like_feed(url)
    return (
        candidate.found_by not in OWN_KINDS,
        ordinary,
        "?" in url,
        url.rstrip("/").count("/"),
        len(url),
        url,
    )
