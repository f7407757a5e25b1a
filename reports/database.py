"""The database that the report is rendered from."""

from collections import namedtuple
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import duckdb

from reports.unlisted import conceal
from survey.errors import SurveyError
from survey.store.database import bounded
from survey.store.folder import DataFolder
from survey.store.snapshots import open_runs

Row = Any  # a named tuple, whose fields are the columns of its query


@contextmanager
def opened(folder: DataFolder, runs: Sequence[str] = ()) -> Iterator[duckdb.DuckDBPyConnection]:
    """The history, and the union of these snapshots or else of all, as the report may show them."""
    runs = runs or folder.sealed_runs()
    config = bounded(folder.root / ".spill", *map(folder.snapshot, runs))
    with open_runs(folder, runs, folder.history, **config) as db:
        try:
            conceal(db)
            yield db
        except duckdb.IOException as error:
            raise SurveyError(f"The report could not be rendered: {error}") from error


def rows(db: duckdb.DuckDBPyConnection, query: str) -> list[Row]:
    row = namedtuple("Row", [column[0] for column in db.execute(query).description])  # type: ignore[misc]
    return list(map(row._make, db.fetchall()))
