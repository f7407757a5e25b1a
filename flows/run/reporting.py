"""Rendering the report. Whichever command does it, no sealed run is owed one afterwards."""

from collections.abc import Sequence
from pathlib import Path

from reports.publish import publish
from survey.store.folder import DataFolder


def report(folder: DataFolder, watch: Sequence[str]) -> Path:
    """Returns the front page. The caller holds the folder's lock."""
    front_page = publish(folder, watch)
    for run in folder.sealed_runs():
        folder.unreported(run).unlink(missing_ok=True)
    return front_page
