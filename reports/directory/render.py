"""Renders the whole directory, as of the latest run."""

import duckdb

from reports.directory.names import Names
from reports.directory.profiles import Directory
from reports.directory.queries import scope
from reports.directory.search import render_search
from reports.directory.selection import vocabularies_with_pages
from reports.directory.sites import render_sites
from reports.directory.topics import render_topics
from reports.directory.vocabularies import render_vocabularies
from reports.pages.writer import Writer
from survey.catalog import Catalog
from survey.catalog.lookups import Lookups
from survey.urls import normalise


def render_directory(
    db: duckdb.DuckDBPyConnection, catalog: Catalog, lookups: Lookups, latest: str, writer: Writer
) -> None:
    """`db` shows the tables of every snapshot and of the history."""
    with_pages = vocabularies_with_pages(db, catalog, latest)
    with scope(db, with_pages):
        directory = Directory(db, catalog, with_pages)
        names = Names(directory)
        hidden = _hidden(db, catalog, lookups)
        render_vocabularies(directory, lookups, lambda url: url not in hidden, names, writer)
        sites = render_sites(db, directory, names, writer)
    render_topics(directory, names, writer)
    render_search(directory, sites, writer)


def _hidden(db: duckdb.DuckDBPyConnection, catalog: Catalog, lookups: Lookups) -> set[str]:
    """The URLs of the catalogue and the look-ups that the crawl knows to be `noindex`."""
    urls = {entry.specification for entry in catalog.vocabularies}
    urls.update(material.url for entry in catalog.vocabularies for material in entry.resources)
    for lookup in [*lookups.namespaces.values(), *lookups.feeds.values()]:
        urls.update([lookup.url], [it.url for it in lookup.references], [it.url for it in lookup.items])
    crawled_as = {url: normalise(url) or url for url in urls if url}
    query = "SELECT url FROM unnest(?::VARCHAR[]) known(url) WHERE NOT directory.listed(url)"
    hidden = {url for (url,) in db.execute(query, [list(crawled_as.values())]).fetchall()}
    return {url for url, crawled in crawled_as.items() if crawled in hidden}
