"""Trends: the SQL that derives `history.duckdb` from the snapshots. `docs/trends.md` gives the method."""
