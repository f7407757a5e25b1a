"""Read-only SQL over every run and the history."""

import duckdb

from survey.store.folder import DataFolder
from survey.store.snapshots import attach_all, connect, literal


def open_survey(folder: DataFolder) -> duckdb.DuckDBPyConnection:
    folder.sealed_run(None)
    db = connect()
    attach_all(db, folder, folder.sealed_runs())
    if folder.history.exists():
        db.execute(f"ATTACH {literal(folder.history)} AS history (READ_ONLY)")
        db.execute("SET search_path = 'memory.main,history.main'")
    db.execute("SET enable_external_access = false")
    return db
