"""From a crawl to its snapshot, in steps that the same command can take up after a kill."""

from collections.abc import Sequence

from flows.run.replacement import Replacing
from flows.run.start_or_resume import mark_unreported
from flows.terminal.output import notify
from survey.crawl.run.finish import finish
from survey.crawl.run.stages import crawl
from survey.crawl.shard import Shard, crawl_shard
from survey.errors import SurveyError
from survey.records import Site
from survey.store.folder import DataFolder
from survey.store.work import Work


def seal(work: Work, sites: Sequence[Site], *, accept_incomplete: bool, to_report: bool) -> None:
    if to_report:
        mark_unreported(work)
    finish(work, sites, accept_incomplete=accept_incomplete)
    if isinstance(work.folder, Replacing):
        work.folder.move_in()


def close_earlier_runs(folder: DataFolder, run: str) -> None:
    """Seal what unfinished earlier runs had measured, without a further request."""
    for earlier in (Work(folder, name) for name in folder.unfinished_runs() if name < run):
        try:
            finish(earlier, crawl(earlier, 1, _one_by_one, closing=True), accept_incomplete=True)
        except SurveyError as error:  # the month that is due comes first
            notify(f"The unfinished run {earlier.name} could not be sealed: {error}")
        else:
            notify(f"Run {earlier.name} was unfinished: what it had measured is now sealed.")


def _one_by_one(shards: Sequence[Shard]) -> None:
    for shard in shards:
        crawl_shard(shard)
