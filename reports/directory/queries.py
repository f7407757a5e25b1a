"""Runs the directory's SQL files. Each query serves all pages of a kind at once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import msgspec

from reports.database import Row, rows
from survey.catalog import Catalog
from survey.catalog.entries import ROOT_ELEMENTS
from survey.store.database import Database, literal, script

Grouped = defaultdict[str, list[Row]]

_QUERY = re.compile(r"^-- (\w+): .+?;$", re.MULTILINE | re.DOTALL)
_BATCH = 4000


@contextmanager
def scope(
    db: Database, catalog: Catalog, vocabularies: Iterable[str], platforms: Iterable[str]
) -> Iterator[None]:
    """While this lasts, the schema `directory` holds the tables of `scope.sql` for these pages."""
    pages = [
        {"vocabulary": uri, "catalogued": catalog.find(uri) is not None, "root": ROOT_ELEMENTS.get(uri)}
        for uri in vocabularies
    ]
    db.execute("CREATE SCHEMA memory.directory")
    try:
        db.execute(script(__package__, "scope.sql", pages=_json(pages), platforms=_json([*platforms])))
        yield
    finally:
        db.execute("DROP SCHEMA memory.directory CASCADE")


def _json(value: object) -> str:
    return literal(msgspec.json.encode(value).decode())


def grouped_results(db: Database, name: str) -> dict[str, Grouped]:
    """The rows of each query that a `-- name:` comment introduces, grouped by their first column."""
    return {query[1]: _grouped(db, query[0]) for query in _QUERY.finditer(script(__package__, name))}


def results_by_site(db: Database, name: str, sites: Sequence[str]) -> Iterator[dict[str, list[Row]]]:
    """Each query's rows for each of these sorted sites in turn. Python holds only a batch of them."""
    tables = []
    for query in _QUERY.finditer(script(__package__, name)):
        db.execute(f"CREATE TABLE directory.site_{query[1]} AS\n{query[0]}")
        tables.append(query[1])
    for start in range(0, len(sites), _BATCH):
        batch = sites[start : start + _BATCH]
        within = f"site BETWEEN {literal(batch[0])} AND {literal(batch[-1])}"
        results = {table: _grouped(db, f"FROM directory.site_{table} WHERE {within}") for table in tables}
        for site in batch:
            yield {table: groups[site] for table, groups in results.items()}


def _grouped(db: Database, query: str) -> Grouped:
    groups: Grouped = defaultdict(list)
    for row in rows(db, query):
        groups[row[0]].append(row)
    return groups
