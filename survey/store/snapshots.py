"""Opening the sealed snapshots and the history, read-only."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from survey.errors import SurveyError
from survey.store.folder import DataFolder

FORMAT_VERSION = 1
TABLES = ("runs", "sites", "documents", "observations", "terms", "resources", "links", "statements")


def connect(**config: str) -> duckdb.DuckDBPyConnection:
    """An in-memory database that never downloads an extension."""
    db = duckdb.connect(config={"autoinstall_known_extensions": "false", **config})
    db.execute("SET enable_progress_bar = false")
    return db


def literal(text: str | Path) -> str:
    """`text` as an SQL string, for the statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def database_of(run: str) -> str:
    """The name that a run's snapshot is attached under."""
    return f"run_{run.replace('-', '_')}"


def attach(db: duckdb.DuckDBPyConnection, folder: DataFolder, run: str) -> str:
    """Attach one snapshot and return its database name. One that can't be trusted is named, never skipped."""
    path, name = folder.snapshot(run), database_of(run)
    try:
        _attach_file(db, path, name)
        [(held, version)] = db.execute(f"SELECT run, format_version FROM {name}.runs").fetchall()
    except (duckdb.Error, ValueError) as error:
        raise SurveyError(
            f"{path} cannot be read: {error}\nRestore it from a backup, or move it away and rebuild it "
            f"with `nssurvey import {folder.archive(run)} --run {run}`."
        ) from error
    if version > FORMAT_VERSION:
        raise SurveyError(f"{path} was written by a newer nssurvey (format {version}): upgrade to read it.")
    if held != run:
        raise SurveyError(f"{path} holds the run {held}: name it {held}.duckdb, or move it elsewhere.")
    return name


def _attach_file(db: duckdb.DuckDBPyConnection, path: Path, name: str) -> None:
    try:
        db.execute(f"ATTACH {literal(path)} AS {name} (TYPE duckdb, READ_ONLY)")
    except duckdb.IOException as error:
        if "Conflicting lock" not in str(error):
            raise
        # Root's DuckDB client opens even a read-only file for writing, which locks every reader out.
        with TemporaryDirectory(prefix="nssurvey-") as scratch:
            _attach_file(db, Path(shutil.copy(path, scratch)), name)


def attach_all(db: duckdb.DuckDBPyConnection, folder: DataFolder, runs: Sequence[str]) -> None:
    """Show each snapshot table as the union of these runs, of which there is at least one."""
    for run in runs:
        attach(db, folder, run)
    for table in TABLES:
        db.execute(f"CREATE OR REPLACE VIEW {table} AS {union_of(table, runs)}")


def union_of(table: str, runs: Sequence[str]) -> str:
    """The query for one table of these attached snapshots."""
    return " UNION ALL BY NAME ".join(f"FROM {database_of(run)}.{table}" for run in runs)


def attach_history(db: duckdb.DuckDBPyConnection, path: Path) -> None:
    """Attach it as `history`. It may be out of date: `survey.trends.history` can tell."""
    db.execute(f"ATTACH {literal(path)} AS history (TYPE duckdb, READ_ONLY)")
