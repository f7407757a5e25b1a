"""Where a run stands, for `status` and the progress display."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from survey.crawl.progress.tallies import ERRORS, SiteProgress, State, read_progress
from survey.store.folder import DataFolder
from survey.store.work import Work

_ORDER = {"running": 0, "waiting": 1, "done": 2}


@dataclass(frozen=True)
class RunProgress:
    """Where an unfinished run stands."""

    run: str
    stage: str
    sites: dict[str, SiteProgress]
    completed: float  # from 0 to 1
    seconds_left: float | None  # at most; unknown between passes

    @cached_property
    def states(self) -> Counter[State]:
        return Counter(site.state for site in self.sites.values())

    @property
    def pages(self) -> int:
        return sum(site.pages for site in self.sites.values())

    @property
    def errors(self) -> int:
        return sum(site.errors for site in self.sites.values())

    @property
    def time_left(self) -> str | None:
        """Rounded up: `40 s`, `25 min`, `3 h 05 min`."""
        if not self.seconds_left:
            return None
        if self.seconds_left <= 59:
            return f"{math.ceil(self.seconds_left)} s"
        hours, minutes = divmod(math.ceil(self.seconds_left / 60), 60)
        return f"{hours} h {minutes:02} min" if hours else f"{minutes} min"

    def by_interest(self) -> list[tuple[str, SiteProgress]]:
        """The sites that are running, then waiting, then done; in each, those with most errors first."""
        return sorted(self.sites.items(), key=lambda item: (_ORDER[item[1].state], -item[1].errors, item[0]))


def progress_of(work: Work) -> RunProgress | None:
    """None when the run has no work folder, which sealing may remove at any moment."""
    try:
        tally = read_progress(work.progress)
        budget = work.settings().pages_per_site
        sites = tally.sites or {site.site: SiteProgress("waiting") for site in work.seeds()}
    except FileNotFoundError:
        return None
    spent = sum(budget if site.state == "done" else min(site.pages, budget - 1) for site in sites.values())
    return RunProgress(
        work.name, tally.stage, sites, spent / (budget * len(sites) or 1), tally.seconds_left or None
    )


def final_progress(folder: DataFolder, run: str) -> RunProgress:
    """From the snapshot, since the last tallies can be gone before anyone has read them."""
    from survey.store.snapshots import open_runs  # DuckDB is slow to import, and `status` must be quick

    with open_runs(folder, [run]) as db:
        rows = db.execute(f"""
            SELECT site, count(fetched_at),
                   count(*) FILTER (outcome IN {ERRORS} AND (found_by <> 'sitemap' OR found_on IS NOT NULL))
            FROM sites LEFT JOIN documents USING (site) GROUP BY site
        """).fetchall()
    return RunProgress(
        run, "sealed", {site: SiteProgress("done", *counts) for site, *counts in rows}, 1, None
    )
