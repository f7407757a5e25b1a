"""Tables as a `schema.sql` declares them. The line above a table and the remark by a column are comments."""

import re

from survey.store.database import literal, script

_TABLE = re.compile(
    r"^-- (.+)\nCREATE TABLE (\w+)(?: (?:AS FROM|LIKE) (\w+))?(?: \(((?:\n .+)+)\n\))?;", re.MULTILINE
)
_COLUMN = re.compile(r"(\w+) ([\w\[\]]+),? +-- (.+)")


class Schema:
    def __init__(self, package: str) -> None:
        self.summaries: dict[str, str] = {}  # what a row of each table is
        self.columns: dict[str, list[tuple[str, str, str]]] = {}  # each table's: name, type and meaning
        for summary, table, model, body in _TABLE.findall(script(package, "schema.sql")):
            own, self.summaries[table] = _COLUMN.findall(body), summary
            modelled = (
                own if own and each[0] == "vocabulary" else [each] for each in self.columns.get(model, ())
            )
            self.columns[table] = [column for columns in modelled for column in columns] or own
        self.tables = tuple(self.columns)

    def creation_script(self) -> str:
        steps = ["BEGIN"]
        for table, columns in self.columns.items():
            steps.append(f"CREATE TABLE {table} ({', '.join(f'{name} {kind}' for name, kind, _ in columns)})")
            steps.append(f"COMMENT ON TABLE {table} IS {literal(self.summaries[table])}")
            steps += [f"COMMENT ON COLUMN {table}.{name} IS {literal(text)}" for name, _, text in columns]
        return ";".join([*steps, "COMMIT"])


SNAPSHOT = Schema("survey.store")
