"""An edition's tables: each is a query of `queries/`, published with its rows as CSV and JSON."""

import csv
from collections import namedtuple
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from io import StringIO
from string import Template
from typing import Any

import duckdb
import msgspec

from survey.store.snapshots import literal

Row = Any  # a named tuple, whose fields are the columns of its query

_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Table:
    sql: str
    columns: Sequence[str]
    rows: Sequence[Row]

    @property
    def summary(self) -> str:
        return self.sql.partition("\n")[0].removeprefix("-- ")

    def as_json(self) -> str:
        return msgspec.json.encode([dict(zip(self.columns, row, strict=True)) for row in self.rows]).decode()

    def as_csv(self) -> str:
        """An apostrophe keeps a spreadsheet from reading text as a formula."""
        text = StringIO()
        writer = csv.writer(text)
        writer.writerow(self.columns)
        writer.writerows(
            [
                f"'{cell}" if type(cell) is str and cell.lstrip().startswith(_FORMULA_STARTS) else cell
                for cell in row
            ]
            for row in self.rows
        )
        return text.getvalue()


def query(db: duckdb.DuckDBPyConnection, name: str, **values: str | Sequence[str]) -> Table:
    """Run `queries/NAME.sql`. The values are written into it, so that its text runs as it stands."""
    template = Template(files(__package__).joinpath("queries", f"{name}.sql").read_text("utf-8"))
    sql = template.substitute({key: _written(value) for key, value in values.items()})
    columns = [column[0] for column in db.execute(sql).description]
    row = namedtuple("Row", columns)  # type: ignore[misc]
    return Table(sql, columns, list(map(row._make, db.fetchall())))


def _written(value: str | Sequence[str]) -> str:
    if not isinstance(value, str):
        return f"[{', '.join(map(_written, value))}]::VARCHAR[]"
    # A character that a page or a clipboard would lose is spelt out.
    return "".join(c if c.isprintable() else f"' || chr({ord(c)}) || '" for c in literal(value))
