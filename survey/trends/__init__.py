"""Trends: the SQL that derives `history.duckdb` from the snapshots. `docs/trends.md` gives the method."""

from survey.store.schema import Schema

HISTORY = Schema("survey.trends")
HISTORY_TABLES = HISTORY.tables
