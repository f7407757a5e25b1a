"""Says how a term is used: where it sits, which attributes it has, and what they and it hold."""

from collections import defaultdict
from collections.abc import Sequence

from markupsafe import Markup

from reports.database import Row
from reports.pages.wording import counted, listed, shortened


def habits_by_term(rows: Sequence[Row]) -> dict[str, Markup]:
    """`rows` are one vocabulary's, of the query `habits`."""
    by_term = defaultdict(list)
    for row in rows:
        by_term[row.term].append(row)
    return {term: _told(habits) for term, habits in by_term.items()}


def _told(rows: Sequence[Row]) -> Markup:
    parents, attributes = ([row for row in rows if row.aspect == it] for it in ("parent", "attribute"))
    values = defaultdict(list)
    for row in rows:
        if row.aspect == "value":
            values[row.name].append(row)
    sentences = []
    if parents := [row for row in parents if row.name]:
        where = listed(_items(parents, "name")) if parents[1:] else _code(parents[0].name)
        sentences.append(f"Sits in {where}.")
    if (text := values[None]) and _are_typical(text, text[0].elements):
        sentences.append(f"Its text {_values(text, text[0].elements)}.")
    if attributes:
        sentences.append(f"Has {listed(_items(attributes, 'name'))}.")
    sentences += [
        f"Its {_code(row.name)} {_values(values[row.name], row.occurrences)}."
        for row in attributes
        if _are_typical(values[row.name], row.occurrences)
    ]
    return Markup(" ".join(sentences))


def _are_typical(rows: Sequence[Row], occurrences: int | None) -> bool:
    """Titles and dates vary freely, and the few that sites happen to share say nothing of the term."""
    return bool(rows) and sum(row.occurrences for row in rows) * 10 >= (occurrences or 0)


def _values(rows: Sequence[Row], occurrences: int | None) -> str:
    """A value is the usual one when it leads in sites, and makes up over half of the occurrences."""
    items = _items(rows, "value")
    leads = not rows[1:] or rows[0].sites > rows[1].sites
    if not (leads and occurrences and rows[0].occurrences * 2 > occurrences):
        return f"is sometimes {listed(items)}"
    usual = f"is {'always' if rows[0].occurrences == occurrences else 'mostly'} {items[0]}"
    return f"{usual}, but also {listed(items[1:])}" if items[1:] else usual


def _items(rows: Sequence[Row], column: str) -> list[str]:
    items = [f"{_code(getattr(row, column))} ({counted(row.sites, 'site')})" for row in rows]
    more = rows[0].total - len(rows)
    return [*items, f"{more:,} more"] if more else items


def _code(text: str) -> str:
    return str(Markup("<code>{}</code>").format(shortened(text)))
