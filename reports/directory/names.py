"""Links to the pages of vocabularies, sites and platforms. A report holds very many, so they are kept."""

from functools import lru_cache

from markupsafe import Markup, escape

from reports.directory.profiles import Directory
from reports.pages import addresses
from reports.pages.wording import shortened

_LINK = Markup('<a href="../{}">{}</a>')
_KEPT = 20_000


class Names:
    """The links lead from any page that is one folder deep, as all the directory's are but the search."""

    def __init__(self, directory: Directory, platforms: frozenset[str]) -> None:
        self._profiles = directory.profiles
        self._platforms = platforms
        self.vocabulary = lru_cache(_KEPT)(self._vocabulary)
        self.site = lru_cache(_KEPT)(self._site)
        self.platform = lru_cache(_KEPT)(self._platform)

    def _vocabulary(self, uri: str) -> Markup:
        profile = self._profiles.get(uri)
        if profile and profile.entry.name != uri:
            return _LINK.format(addresses.vocabulary(uri), profile.entry.name)
        name = Markup('<span class="uri">{}</span>').format(shortened(uri, 120))
        return _LINK.format(addresses.vocabulary(uri), name) if profile else name

    def _site(self, site: str) -> Markup:
        return _LINK.format(addresses.site(site), shortened(site, 80))

    def _platform(self, platform: str) -> Markup:
        name = shortened(platform, 40)
        return (
            _LINK.format(addresses.platform(platform), name) if platform in self._platforms else escape(name)
        )
