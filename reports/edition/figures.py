"""Gathers an edition's figures from the history."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import duckdb

from reports.database import Row
from reports.edition.tables import Table, query

CHARTED = 7
LISTED_CHANGES = 10
SPARKLINE_RUNS = 13
RIVALS = {
    "feed-vocabularies": (
        "http://www.w3.org/2005/Atom",
        "http://purl.org/dc/elements/1.1/",
        "http://search.yahoo.com/mrss/",
        "http://wellformedweb.org/CommentAPI/",
        "http://rssnamespace.org/feedburner/ext/1.0",
        "http://purl.org/rss/1.0/",
        "http://purl.org/rss/1.0/modules/content/",
        "http://purl.org/rss/1.0/modules/syndication/",
        "http://purl.org/rss/1.0/modules/slash/",
    ),
    "podcast-vocabularies": (
        "http://www.itunes.com/dtds/podcast-1.0.dtd",
        "https://podcastindex.org/namespace/1.0",
        "http://www.google.com/schemas/play-podcasts/1.0",
        "http://www.spotify.com/ns/rss",
        "http://podlove.org/simple-chapters",
        "http://www.rawvoice.com/rawvoiceRssModule/",
    ),
}


@dataclass(frozen=True)
class Figures:
    run: str
    tables: Mapping[str, Table]
    names: Mapping[str, str]  # of the vocabularies, by URI
    watched: Sequence[str]
    charted: Mapping[str, Sequence[str]]  # the vocabularies of each chart
    columns: Sequence[str]  # the vocabularies of the breakdowns
    recent_shares: Mapping[str, Sequence[float | None]]

    def rows(self, table: str) -> Sequence[Row]:
        return self.tables[table].rows if table in self.tables else ()

    @property
    def totals(self) -> Row:
        return self.rows("totals")[-1]

    @property
    def previous_totals(self) -> Row | None:
        return self.rows("totals")[-2] if self.totals.previous_run else None


def gather(db: duckdb.DuckDBPyConnection, run: str, watch: Mapping[str, str]) -> Figures:
    tables = {
        name: query(db, name, run=run)
        for name in ("shares", "totals", "census", "leaks", "features", "coverage", "unmeasured")
    }
    totals, shares = tables["totals"].rows[-1], tables["shares"].rows
    tables |= _comparisons(db, totals)
    changes = [row for name, table in tables.items() if name.endswith("changes") for row in table.rows]

    present = [row.vocabulary for row in shares if row.sites]
    charted = {
        "watched": [*watch],
        "trending": [*dict.fromkeys(row.vocabulary for row in changes if row.verdict)][:CHARTED],
        "leaders": present[:CHARTED],
        "followers": present[CHARTED : 2 * CHARTED] if len(present) > CHARTED + 2 else [],
    } | {name: [uri for uri in present if uri in rivals][:CHARTED] for name, rivals in RIVALS.items()}
    columns = [*dict.fromkeys([*watch, *charted["leaders"]])][:CHARTED]
    tables["trends"] = query(db, "trends", run=run, charted=sorted(set().union(*charted.values())))
    tables["breakdowns"] = query(db, "breakdowns", run=run, leading=columns)
    if watch:
        tables["watch"] = query(db, "watch", run=run, watched=[*watch])
    names = {row.vocabulary: row.name for row in (*shares, *changes)} | dict(watch)
    recent = _recent_shares(db, tables["totals"].rows[-SPARKLINE_RUNS:])
    return Figures(run, tables, names, [*watch], charted, columns, recent)


def _comparisons(db: duckdb.DuckDBPyConnection, totals: Row) -> dict[str, Table]:
    """The tables of the month, and of the year when that began at another run."""
    if not totals.previous_run:
        return {}
    tables = {
        name: query(db, name, run=totals.run, previous_run=totals.previous_run)
        for name in ("changes", "movements", "newcomers")
    }
    if totals.yearly_run not in (None, totals.previous_run):
        year = query(db, "yearly_changes", run=totals.run, previous_run=totals.yearly_run)
        listed = [row.vocabulary for n, row in enumerate(year.rows) if row.verdict or n < LISTED_CHANGES]
        tables["yearly_changes"] = year
        tables["yearly_movements"] = query(db, "yearly_movements", run=totals.run, listed=listed)
    return tables


def _recent_shares(db: duckdb.DuckDBPyConnection, totals: Sequence[Row]) -> dict[str, list[float | None]]:
    places = {row.run: place for place, row in enumerate(totals)}
    absent = [0.0 if row.measured_sites else None for row in totals]
    shares = defaultdict[str, list[float | None]](absent.copy)
    recent = f"run BETWEEN '{totals[0].run}' AND '{totals[-1].run}'"
    for vocabulary, run, share in db.execute(
        f"SELECT vocabulary, run, share FROM adoption WHERE {recent}"
    ).fetchall():
        shares[vocabulary][places[run]] = share
    return shares
