"""An edition's tables: each is a query of `queries/`, published with its rows as CSV and JSON."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from io import StringIO
from string import Template

import duckdb
import msgspec

from reports.database import Row, rows
from survey.store.database import literal

_FORMULA_STARTS = ("=", "+", "-", "@")
_SHARED_QUERIES = {"yearly_changes": "changes"}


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
    file = files(__package__).joinpath("queries", f"{_SHARED_QUERIES.get(name, name)}.sql")
    written = {key: _written(value) for key, value in values.items()}
    sql = Template(file.read_text("utf-8")).substitute(written, table=name)
    found = rows(db, sql)
    return Table(sql, [column[0] for column in db.description], found)


def _written(value: str | Sequence[str]) -> str:
    if not isinstance(value, str):
        return f"[{', '.join(map(_written, value))}]::VARCHAR[]"
    # A character that a page or a clipboard would lose is spelt out.
    return "".join(c if c.isprintable() else f"' || chr({ord(c)}) || '" for c in literal(value))
