"""A sealed run in a few lines, for the terminal and for Prefect's UI."""

from reports.pages.wording import counted
from survey.query.tables import open_run
from survey.store.folder import DataFolder


def summary_of(folder: DataFolder, run: str) -> str:
    """Plain text that is Markdown too. It holds nothing that came from the web."""
    with open_run(folder, run) as db:
        statuses = db.execute("SELECT status, count(*) FROM sites GROUP BY 1 ORDER BY 2 DESC, 1").fetchall()
        [(documents, namespaces)] = db.execute("""
            SELECT (SELECT count(*) FROM documents WHERE is_analysed(outcome)),
                   (SELECT count(DISTINCT namespace) FROM observations WHERE NOT is_mention(syntax))
        """).fetchall()
    return (
        f"Run {run} is sealed.\n"
        f"- Sites: {', '.join(f'{count:,} {status}' for status, count in statuses)}\n"
        f"- Found: {counted(namespaces, 'namespace')} in {counted(documents, 'document')}"
    )
