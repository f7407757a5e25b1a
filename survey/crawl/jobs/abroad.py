"""What a site links to beyond its own scope, kept for the off-site stage and for `--discover`."""

from itertools import chain, zip_longest

from survey.crawl.notes import Lead
from survey.settings import Settings
from survey.urls import authority_of

OWN_KINDS = ("feed", "metadata", "manifest", "sitemap")  # what a site announces as its own, wherever it is
_MOST_HOSTS = 1000


class Abroad:
    def __init__(self, settings: Settings) -> None:
        self._off_site = settings.off_site
        # Spare cross-links stand in for those that the other site's crawl reaches by itself.
        self._per_host = 4 * settings.cross_links or min(settings.discover, 1)
        self._own: dict[str, dict[str, Lead]] = {}
        self._outward: dict[str, dict[str, Lead]] = {}

    @property
    def follows_links(self) -> bool:
        return self._per_host > 0

    def add_own(self, lead: Lead) -> None:
        _add(self._own.setdefault(lead.found_by, {}), lead, self._off_site)

    def add_outward(self, lead: Lead) -> bool:
        """Returns whether the link is among those kept."""
        host = authority_of(lead.url)
        if host not in self._outward and len(self._outward) >= _MOST_HOSTS:
            return False
        return _add(self._outward.setdefault(host, {}), lead, self._per_host)

    def own(self) -> tuple[Lead, ...]:
        """The first found of each kind, then the second."""
        turns = zip_longest(*(self._own.get(kind, {}).values() for kind in (*OWN_KINDS, "redirect")))
        return tuple({lead.url: lead for lead in chain.from_iterable(turns) if lead}.values())[
            : self._off_site
        ]

    def outward(self) -> tuple[Lead, ...]:
        return tuple(lead for leads in self._outward.values() for lead in leads.values())


def _add(leads: dict[str, Lead], lead: Lead, most: int) -> bool:
    if len(leads) < most:
        leads.setdefault(lead.url, lead)
    return lead.url in leads
