"""Writing a table as Parquet, with every column as text."""

import tempfile
from pathlib import Path

import duckdb
import msgspec

from survey.errors import SurveyError
from survey.export.table.extract import Table
from survey.store.database import connect, literal

_GROUP_BYTES = 2**23  # a row group is in memory whole, several times over


def write_parquet(table: Table, path: Path) -> None:
    if not table.columns:
        raise SurveyError("There are no columns to write, and a Parquet file needs one.")
    names = (name.replace('"', '""') for name in table.columns)
    selected = ", ".join(f'cells[{number}] AS "{name}"' for number, name in enumerate(names, 1))
    with tempfile.TemporaryDirectory() as scratch:
        spool, longest = Path(scratch, "rows.jsonl"), 2**20
        with spool.open("wb") as lines:
            count = 0
            for row in table.rows:
                longest = max(longest, lines.write(b'{"cells":%b}\n' % msgspec.json.encode(row)))
                count += 1
            group = max(2048, min(100_000, count * _GROUP_BYTES // (lines.tell() + 1)))
        try:
            with connect(threads="1", temp_directory=scratch) as db:
                db.execute(
                    f"""COPY (SELECT {selected} FROM read_json(
                            {literal(spool)}, format = 'newline_delimited', columns = {{cells: 'VARCHAR[]'}},
                            maximum_object_size = {longest}, hive_partitioning = false))
                        TO {literal(path.absolute())}
                        (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE {group})"""
                )
        except duckdb.IOException as error:
            raise SurveyError(f"The Parquet file cannot be written: {error}") from error
