"""The database that the report is rendered from."""

from collections import namedtuple
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import duckdb

from survey.errors import SurveyError
from survey.processes import cores
from survey.store.folder import DataFolder
from survey.store.snapshots import attach_all, attach_history, connect

Row = Any  # a named tuple, whose fields are the columns of its query

_BYTES_PER_CORE = 350_000_000


@contextmanager
def opened(folder: DataFolder, runs: Sequence[str] = ()) -> Iterator[duckdb.DuckDBPyConnection]:
    """The history, and the union of these snapshots or else of all, under their tables' plain names."""
    runs = runs or folder.sealed_runs()
    # DuckDB would keep all that it has read. Held to this, it is as fast, and spills the rest to disk.
    memory = max(_BYTES_PER_CORE * cores(), *(2 * folder.snapshot(run).stat().st_size for run in runs))
    with connect(memory_limit=f"{memory}B", temp_directory=str(folder.root / ".spill")) as db:
        attach_all(db, folder, runs)
        attach_history(db, folder.history)
        db.execute("SET search_path = 'memory.main,history.main'")
        try:
            yield db
        except duckdb.IOException as error:
            raise SurveyError(f"The report could not be rendered: {error}") from error


def rows(db: duckdb.DuckDBPyConnection, query: str) -> list[Row]:
    row = namedtuple("Row", [column[0] for column in db.execute(query).description])  # type: ignore[misc]
    return list(map(row._make, db.fetchall()))
