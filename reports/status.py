"""`site/status.html`: a run's progress, as a page that refreshes itself."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from reports.pages import addresses
from reports.pages.environment import environment, printable
from reports.pages.writer import Writer
from survey.crawl.progress.run_progress import RunProgress
from survey.store.folder import replacing

PAGE = "status.html"
REFRESH_SECONDS = 5
_MOST_ROWS = 500

Phase = Literal["running", "finished", "stopped"]


def write_status(site: Path, progress: RunProgress, phase: Phase, *, invented: bool = False) -> None:
    if not (site / "static").exists():  # the first run has no report yet
        Writer(site).write_static()
    page = environment().get_template(PAGE)
    text = page.render(
        path=PAGE,
        root="",
        invented=invented,
        progress=progress,
        phase=phase,
        rows=progress.by_interest()[:_MOST_ROWS],
        now=datetime.now(UTC),
        refresh=REFRESH_SECONDS,
        has_report=phase == "finished" or (site / addresses.HOME).exists(),
    )
    # Not through a Writer, whose draft the report may be using at this moment.
    with replacing(site / PAGE) as draft:
        draft.write_text(printable(text), "utf-8")
