"""Links to the pages of vocabularies and sites, made once each, since a report holds very many."""

from functools import cache

from markupsafe import Markup

from reports.directory.profiles import Directory
from reports.pages import addresses
from reports.pages.wording import shortened

_LINK = Markup('<a href="../{}">{}</a>')


class Names:
    """The links lead from any page that is one folder deep, as all the directory's are but the search."""

    def __init__(self, directory: Directory) -> None:
        self._profiles = directory.profiles
        self.vocabulary = cache(self._vocabulary)
        self.site = cache(self._site)

    def _vocabulary(self, uri: str) -> Markup:
        profile = self._profiles.get(uri)
        if profile and profile.entry.name != uri:
            return _LINK.format(addresses.vocabulary(uri), profile.entry.name)
        name = Markup('<span class="uri">{}</span>').format(shortened(uri, 120))
        return _LINK.format(addresses.vocabulary(uri), name) if profile else name

    def _site(self, site: str) -> Markup:
        return _LINK.format(addresses.site(site), shortened(site, 80))
