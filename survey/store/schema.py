"""Tables as a `schema.sql` declares them. The line above a table and the remark by a column are comments."""

import re

from survey.store.database import literal, script

_TABLE = re.compile(r"^-- (.+)\nCREATE TABLE (\w+) (?:AS FROM (\w+)|\(((?:\n .+)+)\n\));", re.MULTILINE)
_COLUMN = re.compile(r"(\w+) ([\w\[\]]+),? +-- (.+)")


class Schema:
    def __init__(self, package: str) -> None:
        self._statements = [script(package, "schema.sql")]
        self.columns: dict[str, dict[str, str]] = {}  # each table's, with their types
        bodies: dict[str, str] = {}
        for summary, table, model, body in _TABLE.findall(self._statements[0]):
            bodies[table] = body or bodies[model]
            self._statements.append(f"COMMENT ON TABLE {table} IS {literal(summary)}")
            for name, kind, text in _COLUMN.findall(bodies[table]):
                self.columns.setdefault(table, {})[name] = kind
                self._statements.append(f"COMMENT ON COLUMN {table}.{name} IS {literal(text)}")
        self.tables = tuple(self.columns)

    def creation_script(self) -> str:
        return ";".join(["BEGIN", *self._statements, "COMMIT"])


SNAPSHOT = Schema("survey.store")
