"""The survey flow: crawl, seal, derive, render."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from uuid import UUID

from flows.engine.children import importing
from flows.engine.workers import local_workers
from flows.terminal.output import notify
from reports.pages.masthead import UNNAMED, Masthead
from survey.processes import cores
from survey.store.folder import DataFolder
from survey.store.lifecycle import owe_report, runs_that_are
from survey.store.work import Work


def run_survey(
    work: Work,
    *,
    workers: int | None,
    cluster: str | None = None,
    accept_incomplete: bool = False,
    watch: Sequence[str] = (),
    masthead: Masthead = UNNAMED,
    render: bool = True,
    scheduled: UUID | None = None,
) -> Path:
    """Take a started run to its end, as a new flow run or as the `scheduled` one, and return its snapshot.

    The caller holds the folder's lock, and is inside `prefect_server`. Without `render` the run is one of a
    quick series: it shows no progress, and a single worker is this process itself.
    """
    if cluster:
        from flows.engine.cluster import dask_workers

        crew = dask_workers(cluster, work, workers)
    else:
        count = workers or cores()
        crew = local_workers(count, min(count, len(work.seeds())) if render or count > 1 else 0)
    with crew as pool:
        with importing():  # only now, so that the server and the workers start meanwhile
            from flows.engine.recording import as_flow_run, attach_summary
            from flows.run.summary import summary_of
            from flows.status.display import showing_progress
            from reports.publish import publish
            from survey.crawl.run.finish import finish
            from survey.crawl.run.stages import crawl

        folder = DataFolder(work.folder.root)

        def crawl_and_seal() -> Path:
            """Apart, so that the list of sites is freed before the report."""
            sites = crawl(work, pool.count, pool.run)
            pool.dismiss()
            if render:
                owe_report(work)
            return finish(work, sites, accept_incomplete=accept_incomplete, notify=notify)

        def survey() -> Path:
            snapshot = crawl_and_seal()
            if render:
                publish(folder, watch, masthead)
            attach_summary(summary_of(folder, work.name))
            return snapshot

        _close_earlier_runs(folder, work.name)
        with showing_progress(work, masthead) if render else nullcontext():
            return as_flow_run(work.name, survey, scheduled)


def _close_earlier_runs(folder: DataFolder, run: str) -> None:
    """Seal what unfinished earlier runs had measured, without a further request."""
    from survey.crawl.run.finish import finish
    from survey.crawl.run.stages import crawl, one_by_one

    for earlier in (Work(folder, name) for name in runs_that_are(folder, "unfinished") if name < run):
        try:
            finish(earlier, crawl(earlier, 1, one_by_one, closing=True), accept_incomplete=True)
        except Exception as error:  # whatever it is, the month that is due comes first
            notify(f"The unfinished run {earlier.name} could not be sealed, and is kept: {error}")
        else:
            notify(f"Run {earlier.name} was unfinished: what it had measured is now sealed.")
