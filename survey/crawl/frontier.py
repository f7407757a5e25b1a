"""The order in which a site's URLs are requested.

The order depends on nothing but the URLs offered and taken so far. A newcomer can only push the others
back, so a URL that is further back than the budget reaches will never be requested, and is forgotten
at once. That bounds the frontier by the budget, however many links a site has.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from survey.crawl.notes import Lead
from survey.crawl.variety import LEVELS, Appetite, Branch, branch_of


class _Candidate(Struct, frozen=True, gc=False):
    branch: Branch
    appetite: Appetite
    lead: Lead


class Frontier:
    def __init__(self, budget: int) -> None:
        self.budget = budget  # what is left of it
        self.language = ""  # the site's main one: pages in another are translations
        self.chosen: set[str] = set()
        self._waiting: dict[str, _Candidate] = {}  # in the order that they are due
        self._taken = array("Q")  # the nodes of every branch taken

    def known(self) -> set[str]:
        """The URLs that were chosen, or still may be."""
        return self.chosen.union(self._waiting)

    def offer(self, leads: Iterable[Lead], *, from_root: bool = False) -> None:
        pool = self._waiting
        changed = False
        for lead in leads:
            if lead.url not in self.chosen:
                appetite, branch = branch_of(lead.url, lead.found_by, self.language, from_root=from_root)
                if lead.url not in pool or appetite.first_due < pool[lead.url].appetite.first_due:
                    pool[lead.url] = _Candidate(branch, appetite, lead)
                    changed = True
        if changed:
            self._waiting = {candidate.lead.url: candidate for candidate in self._in_order()[: self.budget]}

    def take(self) -> Lead | None:
        """The next URL to request, paid for from the budget."""
        if not (self.budget and self._waiting):
            return None
        candidate = next(iter(self._waiting.values()))
        self._taken.extend(candidate.branch[:LEVELS])
        self.claim(candidate.lead.url)
        return candidate.lead

    def claim(self, url: str) -> None:
        """Pay for a URL out of turn, as for the target of a redirect."""
        self._waiting.pop(url, None)
        self.chosen.add(url)
        self.budget -= 1

    def _in_order(self) -> list[_Candidate]:
        taken = Counter(self._taken)
        due = [
            (candidate.appetite.due(turn), kind, turn, candidate)
            for kind, group in _grouped(self._waiting.values(), 0).items()
            for turn, candidate in enumerate(_in_turns(group, 1, taken), taken[kind])
        ]
        return [entry[-1] for entry in sorted(due)]


def _in_turns(candidates: list[_Candidate], level: int, taken: Counter[int]) -> list[_Candidate]:
    """One from each node at this level, then a second from each, and so on."""
    if len(candidates) == 1:
        return candidates
    if level == LEVELS:
        return sorted(candidates, key=lambda candidate: (candidate.branch, candidate.lead.url))
    turns = [
        (turn, node, candidate)
        for node, group in _grouped(candidates, level).items()
        for turn, candidate in enumerate(_in_turns(group, level + 1, taken), taken.get(node, 0))
    ]
    return [entry[-1] for entry in sorted(turns)]


def _grouped(candidates: Iterable[_Candidate], level: int) -> dict[int, list[_Candidate]]:
    groups = defaultdict(list)
    for candidate in candidates:
        groups[candidate.branch[level]].append(candidate)
    return groups
