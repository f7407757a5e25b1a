"""The order in which a site's URLs are requested.

The order depends on nothing but the URLs offered and taken so far. A newcomer can only push the others
back, so a URL that is further back than the budget reaches will never be requested, and is forgotten
at once. That bounds the frontier by the budget, however many links a site has.
"""

import math
from array import array
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from zlib import crc32

from msgspec import Struct

from survey.crawl.jobs.variety import NODE_BITS, PAGE, Appetite, Branch, branch_in, section_of
from survey.crawl.notes import Lead

_FRACTION = 2.0**-NODE_BITS  # a node counts as part of a turn, which breaks ties and sorts faster than a pair


class _Candidate(Struct, gc=False):
    lead: Lead
    appetite: Appetite
    branch: Branch
    lot: float  # decides among the URLs of one branch
    turn: float = 0  # among the sections of its kind
    due: float = 0  # among all


class Frontier:
    def __init__(self, budget: int) -> None:
        self.budget = budget  # what is left of it
        self.language = ""  # the site's main one: pages in another are translations
        self.chosen: set[str] = set()
        self._waiting: dict[str, _Candidate] = {}  # in the order that they are due
        self._taken = array("Q")  # the nodes of every branch taken
        # The turn of the first ordinary page that was forgotten. No later one can be reached either,
        # until a URL that waits gives up its place.
        self._horizon = math.inf

    def known(self) -> set[str]:
        """The URLs that were chosen, or still may be."""
        return self.chosen.union(self._waiting)

    def offer(self, leads: Sequence[Lead], *, from_root: bool = False) -> None:
        if not leads:
            return
        pool, taken, changed = self._waiting, dict(Counter(self._taken)), False
        if any(lead.url in pool for lead in leads if lead.found_by != "page"):  # it may change its kind
            self._horizon = math.inf
        for lead in leads:
            if (url := lead.url) in self.chosen:
                continue
            section, below = section_of(url, lead.found_by, self.language, from_root)
            appetite, _, node = section
            if appetite is PAGE and taken.get(node, 0) + node * _FRACTION >= self._horizon:
                continue
            if url not in pool or appetite.first_due < pool[url].appetite.first_due:
                pool[url] = _Candidate(lead, appetite, branch_in(section, below), float(crc32(url.encode())))
                changed = True
        if changed:
            ordered = _in_order(list(pool.values()), taken)
            self._waiting = {candidate.lead.url: candidate for candidate in ordered[: self.budget]}
            forgotten = (page.turn for page in ordered[self.budget :] if page.appetite is PAGE)
            self._horizon = next(forgotten, self._horizon)

    def take(self) -> Lead | None:
        """The next URL to request, paid for from the budget."""
        if not (self.budget and self._waiting):
            return None
        candidate = next(iter(self._waiting.values()))
        self._taken.extend(candidate.branch)
        self._pay_for(candidate.lead.url)
        return candidate.lead

    def claim(self, url: str) -> None:
        """Pay for a URL out of turn, as for the target of a redirect."""
        self._horizon = math.inf
        self._pay_for(url)

    def _pay_for(self, url: str) -> None:
        self._waiting.pop(url, None)
        self.chosen.add(url)
        self.budget -= 1


def _in_order(candidates: list[_Candidate], turns: dict[int, int]) -> list[_Candidate]:
    """From the leaves up: one URL from each node of a level, then a second from each, and so on.

    `turns` counts those that each node has had. A node's URLs take theirs in the order of the level below.
    """
    candidates.sort(key=attrgetter("lot"))
    for level in (3, 2, 1):
        for candidate in candidates:
            node = candidate.branch[level]
            turn = turns.get(node, 0)
            turns[node] = turn + 1
            candidate.turn = turn + node * _FRACTION
        candidates.sort(key=attrgetter("turn"))
    for candidate in candidates:
        kind = candidate.branch[0]
        turn = turns.get(kind, 0)
        turns[kind] = turn + 1
        candidate.due = candidate.appetite.due(turn) + kind * _FRACTION
    return sorted(candidates, key=attrgetter("due"))
