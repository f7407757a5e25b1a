"""One comparison, of any two runs, for any kind of subject that a document can carry."""

from survey.store.database import literal, script
from survey.store.snapshots import union_of

# Each gives a (run, site, url, subject) for every occurrence. `{table}` is that table of both snapshots.
VOCABULARIES = """
    SELECT run, site, url, vocabulary AS subject
    FROM ({observations}) JOIN vocabularies USING (namespace) WHERE NOT is_mention(syntax)
"""


def comparison(before: str, after: str, occurrences: str, *, comparable: bool) -> str:
    """The query. It needs both snapshots attached, the history's tables and `macros.sql`."""
    tables = {table: union_of(table, [before, after]) for table in ("sites", "documents", "observations")}
    return script(
        __package__,
        "comparison.sql",
        before=literal(before),
        after=literal(after),
        comparable=comparable,
        occurrences=occurrences.format_map(tables),
        **tables,
    )
