"""The like-for-like line: shares with the changes of sample taken out."""

from survey.store.database import literal, script
from survey.trends.kinds import Kind, columns_of, prefix_of


def like_for_like(run: str, kind: Kind = "vocabulary", chosen: str = "true") -> str:
    """A query over the history, up to `run`, for the subjects that meet the SQL condition `chosen`."""
    prefix = prefix_of(kind)
    return script(
        __package__,
        "like_for_like.sql",
        run=literal(run),
        subject=columns_of(kind),
        shares=f"{prefix}adoption",
        changes=f"{prefix}changes",
        chosen=f"({chosen})",
    )
