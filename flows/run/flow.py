"""The survey flow: crawl, seal, derive, render."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from uuid import UUID

from flows.engine.children import importing
from flows.engine.workers import local_workers
from survey.processes import cores
from survey.store.folder import DataFolder
from survey.store.work import Work


def run_survey(
    work: Work,
    *,
    workers: int | None,
    cluster: str | None = None,
    accept_incomplete: bool = False,
    watch: Sequence[str] = (),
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
            from flows.run.reporting import report
            from flows.run.sealing import close_earlier_runs, seal
            from flows.run.summary import summary_of
            from flows.status.display import showing_progress
            from survey.crawl.run.stages import crawl

        folder = DataFolder(work.folder.root)

        def survey() -> Path:
            sites = crawl(work, pool.count, pool.run)
            pool.dismiss()
            seal(work, sites, accept_incomplete=accept_incomplete, to_report=render)
            if render:
                report(folder, watch)
            attach_summary(summary_of(folder, work.name))
            return folder.snapshot(work.name)

        close_earlier_runs(folder, work.name)
        with showing_progress(work) if render else nullcontext():
            return as_flow_run(work.name, survey, scheduled)
