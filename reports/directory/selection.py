"""Which vocabularies have a page of their own."""

import duckdb

from survey.catalog import Catalog

LEADERS_WITH_PAGES = 300
SHARED_WITH_PAGES = 3000


def vocabularies_with_pages(db: duckdb.DuckDBPyConnection, catalog: Catalog, run: str) -> frozenset[str]:
    """As of `run`; none loses its page in a later one.

    They are the catalogued ones, each run's leaders, and those of the next that are on more than one site.
    """
    met = db.execute(f"""
        SELECT DISTINCT vocabulary FROM census
        WHERE run <= '{run}' AND position <= if(sites > 1, {SHARED_WITH_PAGES}, {LEADERS_WITH_PAGES})
    """).fetchall()
    return frozenset([entry.uri for entry in catalog.vocabularies] + [uri for (uri,) in met])
