"""A batch of rows as columns, and the short way to them for plain records."""

from itertools import chain
from typing import Any, NamedTuple

from lxml import etree

from survey.export.table.cells import TEXT, Cells, Flattener
from survey.export.table.stream import Element

_FEWEST_RECORDS = 20  # fewer do not repay the queries


class Batch(NamedTuple):
    rows: int
    columns: dict[str, list[Any]]

    def after(self, skipped: int) -> "Batch":
        columns = {name: values[skipped:] for name, values in self.columns.items()}
        return Batch(max(0, self.rows - skipped), columns)


def batch_of(rows: list[Cells]) -> Batch:
    names = dict.fromkeys(chain.from_iterable(rows))
    return Batch(len(rows), {name: [cells.get(name) for cells in rows] for name in names})


def batch_of_records(rows: list[Element], flattener: Flattener) -> Batch | None:
    """If the rows are siblings with the same attributes and the same text-only children, as most tables' are.

    libxml2 then gives each column at once, without an object for each element.
    """
    count, first, parent = len(rows), rows[0], rows[0].getparent()
    if count < _FEWEST_RECORDS or parent is None or parent[:count] != rows or not len(first):
        return None
    if any(":" in name for name in first.attrib) or any(child.prefix for child in first):
        return None
    namespace = first[0].nsmap.get(None)
    names = [*first.attrib, *map(flattener.name, first)]
    if len(set(names)) < len(names) or any(":" in name for name in names):
        return None

    each = f"*[position() <= {count}]"

    def ask(path: str) -> Any:
        return etree.XPath(path, namespaces={"n": namespace} if namespace else {}, smart_strings=False)(
            parent
        )

    paths = [
        f"@{name}" if name in first.attrib else f"{'n:' * bool(namespace)}{name}/text()" for name in names
    ]
    if ask(f"{each}/*/* or {each}/*/@* or {each}/text()[normalize-space()]"):
        return None
    complete = ask(f"count({each}{''.join(f'[{path}]' for path in paths)})")
    if complete != count or ask(f"count({each}/*) + count({each}/@*)") != count * len(names):
        return None
    columns = {name: ask(f"{each}/{path}") for name, path in zip(names, paths, strict=True)}
    if any(len(values) != count for values in columns.values()):
        return None
    for name in () if flattener.text_as_attributes else names[len(first.attrib) :]:
        columns[name] = [[{TEXT: text}] for text in columns[name]]
    return Batch(count, columns)
