"""The like-for-like lines of the directory's charts and sparklines."""

from reports.charts.timeline import Shares
from survey.store.database import Database
from survey.trends.kinds import Kind, columns_of
from survey.trends.like_for_like import like_for_like

_CHOSEN: dict[Kind, str] = {
    "vocabulary": "vocabulary IN (SELECT vocabulary FROM directory.paged)",
    "term": "(vocabulary, term) IN (SELECT vocabulary, term FROM directory.terms WHERE drawn)",
    "family": "true",
}


class Lines:
    """The plain and the like-for-like shares of one kind of subject, kept as lists until one is drawn."""

    def __init__(self, db: Database, run: str, kind: Kind) -> None:
        subject = columns_of(kind)
        db.execute(f"CREATE OR REPLACE TABLE directory.points AS\n{like_for_like(run, kind, _CHOSEN[kind])}")
        self._runs = [
            run for (run,) in db.execute("SELECT DISTINCT run FROM directory.points ORDER BY run").fetchall()
        ]
        query = f"""
            SELECT [{subject}], list(share ORDER BY run), list(like_for_like ORDER BY run)
            FROM directory.points GROUP BY {subject}
        """
        self._shares = {tuple(key): shares for key, *shares in db.execute(query).fetchall()}

    def of(self, *subject: str) -> tuple[Shares, Shares]:
        plain, chained = self._shares.get(subject) or ([0.0] * len(self._runs), [])
        return dict(zip(self._runs, plain, strict=True)), dict(zip(self._runs, chained, strict=False))
