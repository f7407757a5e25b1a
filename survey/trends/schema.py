"""The history's tables as `schema.sql` declares them, with its remarks as their comments."""

import re
from importlib.resources import files

from survey.store.snapshots import literal

_SCHEMA = files(__package__).joinpath("schema.sql").read_text("utf-8")
_TABLE = re.compile(r"^-- (.+)\nCREATE TABLE (\w+) (?:AS FROM (\w+)|\(((?:\n .+)+)\n\));", re.MULTILINE)
_COLUMN = re.compile(r"(\w+) \w+,? +-- (.+)")

HISTORY_TABLES = tuple(table for _, table, _, _ in _TABLE.findall(_SCHEMA))


def creation_script() -> str:
    """The SQL that creates the tables and comments on them."""
    statements = ["BEGIN", _SCHEMA]
    columns: dict[str, list[tuple[str, str]]] = {}
    for summary, table, model, body in _TABLE.findall(_SCHEMA):
        columns[table] = _COLUMN.findall(body) if body else columns[model]
        statements.append(f"COMMENT ON TABLE {table} IS {literal(summary)}")
        statements += [
            f"COMMENT ON COLUMN {table}.{name} IS {literal(text)}" for name, text in columns[table]
        ]
    return ";".join([*statements, "COMMIT"])
