"""What a site links to beyond its own scope, kept for the off-site stage and for `--discover`."""

from itertools import chain, zip_longest

from survey.crawl.messages import Candidate
from survey.settings import Settings
from survey.urls import authority_of

OWN_KINDS = ("feed", "metadata", "manifest", "sitemap")  # what a site announces as its own, wherever it is
_MOST_HOSTS = 1000


class ExternalLinks:
    def __init__(self, settings: Settings) -> None:
        self._off_site = settings.off_site
        # Spare cross-links stand in for those that the other site's crawl reaches by itself.
        self._per_host = 4 * settings.cross_links or min(settings.discover, 1)
        self._own: dict[str, dict[str, Candidate]] = {}
        self._outward: dict[str, dict[str, Candidate]] = {}

    @property
    def follows_links(self) -> bool:
        return self._per_host > 0

    def add_own(self, candidate: Candidate) -> None:
        _add(self._own.setdefault(candidate.found_by, {}), candidate, self._off_site)

    def add_outward(self, candidate: Candidate) -> bool:
        """Returns whether the link is among those kept."""
        host = authority_of(candidate.url)
        if host not in self._outward and len(self._outward) >= _MOST_HOSTS:
            return False
        return _add(self._outward.setdefault(host, {}), candidate, self._per_host)

    def own(self) -> tuple[Candidate, ...]:
        """The first found of each kind, then the second."""
        turns = zip_longest(*(self._own.get(kind, {}).values() for kind in (*OWN_KINDS, "redirect")))
        return tuple(
            {candidate.url: candidate for candidate in chain.from_iterable(turns) if candidate}.values()
        )[: self._off_site]

    def outward(self) -> tuple[Candidate, ...]:
        return tuple(candidate for candidates in self._outward.values() for candidate in candidates.values())


def _add(candidates: dict[str, Candidate], candidate: Candidate, most: int) -> bool:
    if len(candidates) < most:
        candidates.setdefault(candidate.url, candidate)
    return candidate.url in candidates
