"""Which URLs belong to a site."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import force_setattr

from survey.records import FoundBy
from survey.settings import Unit
from survey.urls import authority_of, domain_of, host_of, path_and_query


class Scope(Struct, frozen=True, gc=False):
    """URL prefixes: where a site's pages are, and where their feeds, pictures and schemas may be."""

    pages: tuple[str, ...]
    others: tuple[str, ...]

    def __post_init__(self) -> None:
        if self.others == self.pages:  # as for most sites, of which a shard may hold 50,000
            force_setattr(self, "others", self.pages)

    def holds(self, url: str, found_by: FoundBy) -> bool:
        return url.startswith(self.pages if found_by == "page" else self.others)

    @property
    def hosts(self) -> set[str]:
        return set(map(host_of, self.others))

    @property
    def domains(self) -> set[str]:
        return set(map(domain_of, self.hosts))


def scope_of(arrivals: Iterable[tuple[str, str]], unit: Unit) -> Scope:
    """The scope of a site whose roots arrived like this, as (root, where it arrived)."""
    pages: set[str] = set()
    hosts: set[str] = set()
    for root, arrival in arrivals:
        written = _path(root)
        for url in (root, arrival):
            path = _path(url)
            if unit == "root" and not written.endswith("/"):
                confined = path.removesuffix("/") + "/"  # `/alice` holds `/alice/…`; a feed holds nothing
            elif written.endswith("/") and written != "/":
                confined = (
                    path[: path.rindex("/") + 1] if "." in path.rpartition("/")[2] else path.rstrip("/") + "/"
                )
            else:
                confined = "/"
            for scheme in ("http", "https"):
                hosts.add(f"{scheme}://{authority_of(url)}/")
                pages.add(f"{scheme}://{authority_of(url)}{confined}")
    ordered = tuple(sorted(pages))
    return Scope(ordered, tuple(sorted(hosts)) if unit == "host" else ordered)


def _path(url: str) -> str:
    return path_and_query(url).partition("?")[0]
