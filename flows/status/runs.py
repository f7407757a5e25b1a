"""What `nssurvey status` knows: the unfinished run, if there is one, and the sealed runs."""

from dataclasses import dataclass

from flows.run.replacement import Replacing
from flows.terminal.cells import Row
from flows.terminal.output import notify
from reports.wording import counted
from survey.crawl.progress.running import is_running
from survey.crawl.progress.standing import Standing, standing_of
from survey.crawl.work import Work
from survey.store.folder import DataFolder

SITE_COLUMNS = ("site", "state", "pages", "errors")
RUN_COLUMNS = ("run", "source", "finished_at", "sites", "measured_sites", "documents")
_SEALED_RUN = """
    SELECT run, source, finished_at::TIMESTAMP_S, counted.*, (SELECT count(*) FROM {snapshot}.documents)
    FROM {snapshot}.runs,
        (SELECT count(*), count(*) FILTER (status = 'measured') FROM {snapshot}.sites) counted
"""


def counts(standing: Standing) -> str:
    return (
        f"{standing.states['done']:,}/{counted(len(standing.sites), 'site')} done, "
        f"{counted(standing.pages, 'page')}, {counted(standing.errors, 'error')}"
    )


def counts_and_time(standing: Standing) -> str:
    return counts(standing) + (f", up to {standing.time_left} left" if standing.time_left else "")


@dataclass(frozen=True)
class Unfinished:
    standing: Standing
    running: bool
    replacing: bool  # a sealed run of its name

    def summary(self) -> str:
        standing, states = self.standing, self.standing.states
        if self.running:
            return (
                f"Run {standing.run} is running (stage: {standing.stage}; {states['waiting']:,} waiting, "
                f"{states['running']:,} running): {counts_and_time(standing)}."
            )
        return (
            f"Run {standing.run} was interrupted (stage: {standing.stage}): {counts(standing)}. "
            f"`nssurvey run {standing.run}{' --replace' * self.replacing}` goes on from there."
        )

    def rows(self) -> list[Row]:
        shown = {} if self.running else {"running": "interrupted"}
        return [
            (name, shown.get(site.state, site.state), site.pages, site.errors)
            for name, site in self.standing.by_interest()
        ]


def unfinished_run(folder: DataFolder) -> Unfinished | None:
    """The run that is running, else the latest that was interrupted."""
    replacing = [run for run in folder.sealed_runs() if Replacing(folder.root, run).stage.exists()]
    works = [Work(folder, run) for run in sorted(folder.unfinished_runs() + replacing)]
    if not (works := [work for work in works if work.started]):
        return None
    live = next(filter(is_running, works), None)
    standing = standing_of(live or works[-1])
    return Unfinished(standing, live is not None, standing.run in replacing) if standing else None


def sealed_rows(folder: DataFolder) -> list[Row]:
    # DuckDB is slow to import, and progress needs none.
    from survey.store.query import open_tables
    from survey.store.snapshots import database_of

    if not (runs := folder.sealed_runs()):
        return []
    # Counted in each snapshot, where the number of documents is known without reading them.
    query = " UNION ALL ".join(_SEALED_RUN.format(snapshot=database_of(run)) for run in runs)
    with open_tables(folder, None, {"runs"}, notify) as db:
        return [*db.execute(f"{query} ORDER BY run").fetchall()]
