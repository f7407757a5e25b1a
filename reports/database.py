"""The database that the report is rendered from."""

from collections import namedtuple
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import duckdb

from survey.errors import SurveyError
from survey.store.folder import DataFolder
from survey.store.snapshots import attach_all, attach_history, connect

Row = Any  # a named tuple, whose fields are the columns of its query


@contextmanager
def opened(folder: DataFolder, runs: Sequence[str] = ()) -> Iterator[duckdb.DuckDBPyConnection]:
    """The history, and the union of these snapshots or else of all, under their tables' plain names."""
    with connect(temp_directory=str(folder.root / ".spill")) as db:
        attach_all(db, folder, runs or folder.sealed_runs())
        attach_history(db, folder.history)
        db.execute("SET search_path = 'memory.main,history.main'")
        try:
            yield db
        except duckdb.IOException as error:
            raise SurveyError(f"The report could not be rendered: {error}") from error


def rows(db: duckdb.DuckDBPyConnection, query: str) -> list[Row]:
    row = namedtuple("Row", [column[0] for column in db.execute(query).description])  # type: ignore[misc]
    return list(map(row._make, db.fetchall()))
