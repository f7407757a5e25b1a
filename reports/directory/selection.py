"""Which vocabularies and platforms have a page of their own.

A run adds only so many, whatever sites serve, and takes none away: earlier editions link to them.
"""

from collections.abc import Iterable

from survey.catalog import Catalog
from survey.store.database import Database, literal

LEADING_VOCABULARIES = 300
SHARED_VOCABULARIES = 3000
LEADING_PLATFORMS = 100
SHARED_PLATFORMS = 1000


def vocabularies_with_pages(db: Database, catalog: Catalog, run: str) -> frozenset[str]:
    """As of `run`: the catalogued ones, each run's leaders, and those of the next that several sites have."""
    ranked = "SELECT run, vocabulary AS name, sites, position FROM census"
    catalogued = [entry.uri for entry in catalog.vocabularies]
    return _granted(db, ranked, run, catalogued, LEADING_VOCABULARIES, SHARED_VOCABULARIES)


def platforms_with_pages(db: Database, run: str) -> frozenset[str]:
    """As of `run`: each run's largest, and those of the next that several sites are on."""
    ranked = """
        SELECT *, row_number() OVER (PARTITION BY run ORDER BY sites DESC, name) AS position
        FROM (SELECT DISTINCT run, platform AS name, platform_sites AS sites FROM platform_adoption)
    """
    return _granted(db, ranked, run, (), LEADING_PLATFORMS, SHARED_PLATFORMS)


def _granted(
    db: Database, ranked: str, run: str, given: Iterable[str], leading: int, shared: int
) -> frozenset[str]:
    """A run has room for `leading` new pages, or for one to each site that joined it."""
    names = set(given)
    query = f"""
        SELECT list(name ORDER BY position), greatest({leading}, coalesce(joined_sites, {shared}))
        FROM ({ranked}) ranked JOIN totals USING (run)
        WHERE run <= {literal(run)} AND position <= if(ranked.sites > 1, {shared}, {leading})
        GROUP BY run, joined_sites ORDER BY run
    """
    for candidates, room in db.execute(query).fetchall():
        names.update([name for name in candidates if name not in names][:room])
    return frozenset(names)
