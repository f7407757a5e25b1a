"""The like-for-like line: shares with the changes of sample taken out."""

from survey.store.database import literal, script
from survey.trends.outlines import Kind


def like_for_like(run: str, kind: Kind = "vocabulary", chosen: str = "true") -> str:
    """A query over the history, up to `run`, for the subjects that meet the SQL condition `chosen`."""
    prefix = "" if kind == "vocabulary" else f"{kind}_"
    return script(
        __package__,
        "like_for_like.sql",
        run=literal(run),
        subject="vocabulary, term" if kind == "term" else kind,
        shares=f"{prefix}adoption",
        changes=f"{prefix}changes",
        chosen=f"({chosen})",
    )
