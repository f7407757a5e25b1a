"""A run's progress in words, and as `site/status.html`."""

import math
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from reports import addresses
from reports.environment import environment, printable
from reports.wording import counted
from reports.writer import Writer
from survey.crawl.progress import Standing
from survey.store.folder import replacing

PAGE = "status.html"
REFRESH_SECONDS = 5
_MOST_ROWS = 500

Phase = Literal["running", "finished", "stopped"]


def duration(seconds: float) -> str:
    """Rounded up: `40 s`, `25 min`, `3 h 05 min`."""
    if seconds <= 59:
        return f"{math.ceil(seconds)} s"
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    return f"{hours} h {minutes:02} min" if hours else f"{minutes} min"


def counts(standing: Standing) -> str:
    return (
        f"{standing.states['done']:,}/{counted(len(standing.sites), 'site')} done, "
        f"{counted(standing.pages, 'page')}, {counted(standing.errors, 'error')}"
    )


def counts_and_time(standing: Standing) -> str:
    left = f", up to {duration(standing.seconds_left)} left" if standing.seconds_left else ""
    return counts(standing) + left


def write_status(site: Path, standing: Standing, phase: Phase, *, invented: bool = False) -> None:
    if not (site / "static").exists():  # the first run has no report yet
        for file in Path(__file__).with_name("static").glob("[!.]*"):
            Writer(site).write(f"static/{file.name}", file.read_text("utf-8"))
    page = environment().get_template(PAGE)
    text = page.render(
        path=PAGE,
        root="",
        invented=invented,
        standing=standing,
        phase=phase,
        rows=standing.by_interest()[:_MOST_ROWS],
        time_left=standing.seconds_left and duration(standing.seconds_left),
        now=datetime.now(UTC),
        refresh=REFRESH_SECONDS,
        has_report=phase == "finished" or (site / addresses.HOME).exists(),
    )
    # Not through a Writer, whose draft the report may be using at this moment.
    with replacing(site / PAGE) as draft:
        draft.write_text(printable(text), "utf-8")
