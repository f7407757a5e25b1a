"""Runs the directory's SQL files. Each query serves all pages of a kind at once."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from reports.database import Row, rows
from survey.store.database import script

Grouped = defaultdict[str, list[Row]]

_QUERY = re.compile(r"^-- (\w+): .+?;$", re.MULTILINE | re.DOTALL)


@contextmanager
def scope(db: duckdb.DuckDBPyConnection, with_pages: frozenset[str]) -> Iterator[None]:
    """While this lasts, the schema `directory` holds the tables of `scope.sql`."""
    db.execute("CREATE SCHEMA memory.directory")
    try:
        db.execute(
            "CREATE TABLE directory.paged AS SELECT unnest(?::VARCHAR[]) AS vocabulary", [sorted(with_pages)]
        )
        db.execute(script(__package__, "scope.sql"))
        yield
    finally:
        db.execute("DROP SCHEMA memory.directory CASCADE")


def grouped_results(db: duckdb.DuckDBPyConnection, name: str) -> dict[str, Grouped]:
    """The rows of each query that a `-- name:` comment introduces, grouped by their first column."""
    results: dict[str, Grouped] = {}
    for query in _QUERY.finditer(script(__package__, name)):
        groups = results[query[1]] = defaultdict(list)
        for row in rows(db, query[0]):
            groups[row[0]].append(row)
    return results
