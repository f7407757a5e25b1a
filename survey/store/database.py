"""DuckDB as the survey uses it: connections, and SQL kept in files."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from string import Template

import duckdb

from survey.records import ANALYSED, MENTION

Database = duckdb.DuckDBPyConnection
WRITE_ERRORS = (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException)

_RULES = f"""
    CREATE TEMP MACRO is_analysed(outcome) AS outcome IN {ANALYSED};
    CREATE TEMP MACRO is_mention(syntax) AS syntax = '{MENTION}';
"""


def connect(**config: str) -> Database:
    """An in-memory database that never downloads an extension."""
    return _prepared(duckdb.connect(config={"autoinstall_known_extensions": "false", **config}))


def another_connection(db: Database) -> Database:
    """For another thread. It shares the databases, and nothing temporary."""
    return _prepared(db.cursor())


def _prepared(db: Database) -> Database:
    db.execute(f"SET enable_progress_bar = false; {_RULES}")
    return db


@contextmanager
def writing(db: Database, path: Path, name: str) -> Iterator[None]:
    """Have this file be the default database, under `name`, and leave it whole in itself."""
    Path(f"{path}.wal").unlink(missing_ok=True)  # an earlier release may have left one
    # Only a version given here makes the file open in DuckDB 1.x too. A draft has no use for a log.
    options = "STORAGE_VERSION 'v1.0.0', RECOVERY_MODE 'no_wal_writes'"
    db.execute(f"ATTACH {literal(path)} AS {name} ({options}); USE {name}")
    yield
    db.execute(f"CHECKPOINT {name}; USE memory; DETACH {name}")


def literal(text: str | Path) -> str:
    """`text` as an SQL string, for the statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def script(package: str | None, name: str, /, **values: object) -> str:
    """A package's SQL file, with these values written in for each `$name`."""
    return Template(files(package or "").joinpath(name).read_text("utf-8")).safe_substitute(values)
