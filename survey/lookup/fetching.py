"""Chooses what to look up, fetches it as the crawler would, and keeps the lookups."""

from collections.abc import Callable
from datetime import UTC, datetime

from msgspec.structs import replace

from survey.catalog import Catalog, load_catalog
from survey.catalog.files import shipped_catalog
from survey.catalog.lookups import ANSWERED, Lookup, Lookups, load_lookups, save_lookups
from survey.crawl.single import fetch_each
from survey.crawl.visits.visitor import Visit
from survey.errors import SurveyError
from survey.lookup.descriptions import with_description
from survey.lookup.news import with_news
from survey.records import Analysis, Capture
from survey.settings import Settings
from survey.store.folder import DataFolder
from survey.store.snapshots import open_runs
from survey.trends.history import derive
from survey.urls import normalise

NAMESPACES = 40

Reader = Callable[[Lookup, Capture, Analysis], Lookup]


def look_up(folder: DataFolder, settings: Settings, *, namespaces: int = NAMESPACES) -> Lookups:
    """Look up that many namespace URIs, and the news feeds. The caller holds `folder.locked()`.

    Returns what it found; `lookup.json` also keeps earlier answers. A URL that cannot be fetched is
    recorded as such, and is no error. The next `publish` puts them on the pages.
    """
    if namespaces < 0:
        raise SurveyError(f"--namespaces must be 0 or more, not {namespaces}.")
    held = _most_used(folder)
    uris = [uri for uri in held if normalise(uri)][:namespaces]
    feeds = _feeds(load_catalog(folder), set(held))
    urls = [*dict.fromkeys(uris + feeds)]
    # Namespace URIs are written by strangers: unlike seeds, they must not open a local address.
    chains = dict(zip(urls, fetch_each(urls, settings, folder, trusted=False), strict=True))
    kept = load_lookups(folder)
    found = Lookups(
        {uri: _lookup(chains[uri][-1][1], with_description, kept.namespaces.get(uri)) for uri in uris},
        {url: _lookup(chains[url][-1][1], with_news, kept.feeds.get(url)) for url in feeds},
    )
    save_lookups(folder, Lookups(kept.namespaces | found.namespaces, kept.feeds | found.feeds))
    return found


def _most_used(folder: DataFolder) -> list[str]:
    """The vocabularies that measured sites have in the latest run."""
    run = folder.sealed_run(None)
    derive(folder)
    with open_runs(folder, [], folder.history) as db:
        query = """
            SELECT vocabulary FROM history.adoption WHERE run = ?
            ORDER BY sites DESC, documents DESC, vocabulary
        """
        return [uri for (uri,) in db.execute(query, [run]).fetchall()]


def _feeds(catalog: Catalog, held: set[str]) -> list[str]:
    """The user's own feeds, and the shipped feeds of vocabularies that the user's sites have."""
    shipped = {url for entry in shipped_catalog().vocabularies for url in entry.news}
    wanted = (
        url for entry in catalog.vocabularies for url in entry.news if entry.uri in held or url not in shipped
    )
    return [url for url in dict.fromkeys(wanted) if normalise(url)]


def _lookup(visit: Visit, reader: Reader, earlier: Lookup | None) -> Lookup:
    today, analysis = datetime.now(UTC).date(), visit.analysis
    if visit.capture is None or analysis.outcome not in ANSWERED:
        # A bad day at the other end must not empty a page. Only "gone" and "keep out" do.
        if earlier is None or analysis.outcome in ("missing", "disallowed"):
            return Lookup(today, analysis.outcome, analysis.detail)
        return replace(earlier, checked=today, outcome=analysis.outcome, detail=analysis.detail)
    return reader(Lookup(today, analysis.outcome, read=today), visit.capture, analysis)
