"""The survey flow: crawl, seal, derive, render."""

from collections.abc import Sequence
from pathlib import Path

from flows.workers import Workers
from survey.crawl.work import Work


def run_survey(
    work: Work,
    *,
    workers: int,
    cluster: str | None = None,
    accept_incomplete: bool = False,
    watch: Sequence[str] = (),
    render: bool = True,
) -> Path:
    """Take a started run to its end, and return its snapshot.

    The caller holds the folder's lock, and is inside `prefect_server`.
    """
    with Workers(workers if workers > 1 else 0) as pool:
        # Imported only now, while the server and the workers are starting.
        from flows.recording import as_flow_run, task_context
        from flows.tasks import run_shard
        from survey.crawl.finish import finish
        from survey.crawl.shard import Shard
        from survey.crawl.stages import crawl

        def run_shards(shards: Sequence[Shard]) -> None:
            if workers == len(shards) == 1:
                run_shard(shards[0], task_context())
            else:
                pool.run(shards, task_context())

        def survey() -> Path:
            sites = crawl(work, workers, run_shards)
            pool.dismiss()
            snapshot = finish(work, sites, accept_incomplete=accept_incomplete)
            if render:
                from reports.publish import publish

                publish(work.folder, watch)
            return snapshot

        return as_flow_run(work.name, survey)
