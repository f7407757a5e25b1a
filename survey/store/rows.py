"""Rows from Python as SQL. DuckDB takes one JSON string far more quickly than many parameters."""

from collections.abc import Sequence

import msgspec

from survey.store.database import literal


def rows_query(rows: Sequence[Sequence[str | None]], *columns: str) -> str:
    cells = ", ".join(f"cells[{number}] AS {name}" for number, name in enumerate(columns, 1))
    text = literal(msgspec.json.encode(rows).decode())
    return f"SELECT {cells} FROM unnest({text}::JSON::VARCHAR[][]) listed(cells)"
