"""What `nssurvey status` knows: the unfinished run, if there is one, and the sealed runs."""

from dataclasses import dataclass

from flows.terminal.cells import Row
from flows.terminal.output import notify
from reports.pages.wording import counted
from survey.crawl.progress.run_progress import RunProgress, progress_of
from survey.store.folder import DataFolder
from survey.store.lifecycle import runs_that_are, state_of
from survey.store.work import Work

SITE_COLUMNS = ("site", "state", "pages", "errors")
RUN_COLUMNS = ("run", "source", "finished_at", "sites", "measured_sites", "documents")
_SEALED_RUN = """
    SELECT run, source, finished_at::TIMESTAMP_S, counted.*, (SELECT count(*) FROM {snapshot}.documents)
    FROM {snapshot}.runs,
        (SELECT count(*), count(*) FILTER (status = 'measured') FROM {snapshot}.sites) counted
"""


def counts(progress: RunProgress) -> str:
    return (
        f"{progress.states['done']:,}/{counted(len(progress.sites), 'site')} done, "
        f"{counted(progress.pages, 'page')}, {counted(progress.errors, 'error')}"
    )


def counts_and_time(progress: RunProgress) -> str:
    return counts(progress) + (f", up to {progress.time_left} left" if progress.time_left else "")


@dataclass(frozen=True)
class Unfinished:
    progress: RunProgress
    running: bool
    replacing: bool  # a sealed run of its name

    def summary(self) -> str:
        progress, states = self.progress, self.progress.states
        if self.running:
            return (
                f"Run {progress.run} is running (stage: {progress.stage}; {states['waiting']:,} waiting, "
                f"{states['running']:,} running): {counts_and_time(progress)}."
            )
        return (
            f"Run {progress.run} was interrupted (stage: {progress.stage}): {counts(progress)}. "
            f"`nssurvey run {progress.run}{' --replace' * self.replacing}` goes on from there."
        )

    def rows(self) -> list[Row]:
        shown = {} if self.running else {"running": "interrupted"}
        return [
            (name, shown.get(site.state, site.state), site.pages, site.errors)
            for name, site in self.progress.by_interest()
        ]


def unfinished_run(folder: DataFolder) -> Unfinished | None:
    """The run that is running, else the latest that was interrupted."""
    if not (works := [Work(folder, run) for run in runs_that_are(folder, "unfinished", "replacing")]):
        return None
    live = next(filter(Work.is_running, works), None)
    progress = progress_of(live or works[-1])
    if not progress:
        return None
    return Unfinished(progress, live is not None, state_of(folder, progress.run) == "replacing")


def sealed_rows(folder: DataFolder) -> list[Row]:
    # DuckDB is slow to import, and progress needs none.
    from survey.query.tables import open_tables
    from survey.store.snapshots import database_of

    if not (runs := folder.sealed_runs()):
        return []
    # Counted in each snapshot, where the number of documents is known without reading them.
    query = " UNION ALL ".join(_SEALED_RUN.format(snapshot=database_of(run)) for run in runs)
    with open_tables(folder, None, {"runs"}, notify) as db:
        return [*db.execute(f"{query} ORDER BY run").fetchall()]
