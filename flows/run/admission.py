"""Before a crawl: which run is meant, and whether it starts, goes on or is refused."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from pathlib import Path

from flows.run.plan import check_disk, suggest_unit
from flows.run.replacement import Replacing
from flows.terminal.output import notify
from reports.wording import counted, listed
from survey.crawl.estimate import estimate
from survey.crawl.work import Work
from survey.errors import SurveyError
from survey.records import Site
from survey.settings import Settings
from survey.store.folder import DataFolder

_GRACE = timedelta(days=2)


def default_run(folder: DataFolder, now: datetime) -> str:
    """This month; or last month, if its run began just before the month turned and is unfinished."""
    month, just_before = f"{now:%Y-%m}", f"{now - _GRACE:%Y-%m}"
    if just_before != month and just_before in folder.unfinished_runs():
        started = Work(folder, just_before).run().started_at
        if f"{started:%Y-%m}" == just_before and now - started < _GRACE:
            notify(f"{just_before} is unfinished, so it comes first. For {month}, run this again afterwards.")
            return just_before
    return month


def unfinished(folder: DataFolder, run: str) -> Work | None:
    """The run's crawl, if it was started and not sealed. Tidies up after a kill that followed sealing."""
    work, replacing = Work(folder, run), Replacing(folder.root, run)
    if replacing.snapshot(run).exists():
        work.remove()
        replacing.move_in()
    if not work.started:
        return None
    if not folder.snapshot(run).exists():
        return work
    if replacing.stage.exists():
        return Work(replacing, run)
    work.remove()
    return None


def report_mark(folder: DataFolder, run: str) -> Path:
    """A file that is there from just before a run is sealed until its report is whole."""
    return folder.work(f"{run}.unreported")


def lacks_only_report(folder: DataFolder, run: str) -> bool:
    return not unfinished(folder, run) and folder.snapshot(run).exists() and report_mark(folder, run).exists()


def start(folder: DataFolder, run: str, settings: Settings, sites: Sequence[Site]) -> Work:
    """Freeze a run. An unfinished one of that name is set aside now, a sealed one when this is sealed."""
    suggest_unit(sites, settings)
    check_disk(estimate(sites, settings, 1), folder)
    if folder.snapshot(run).exists():
        folder = Replacing(folder.root, run)
        folder.stage.mkdir(parents=True, exist_ok=True)
    work = Work(folder, run)
    work.start(settings, sites)
    return work


def changes(work: Work, settings: Settings, sites: Sequence[Site]) -> list[str]:
    """How an unfinished run differs from these settings and seeds."""
    frozen, frozen_sites = asdict(work.settings()), work.seeds()
    found = [
        f"--{name.replace('_', '-')} {_shown(frozen[name])} (now {_shown(value)})"
        for name, value in asdict(settings).items()
        if value != frozen[name]
    ]
    if differing := sorted({site.site for site in set(frozen_sites) ^ set(sites)}):
        found.append(f"other seeds (for {counted(len(differing), 'site')}, such as {differing[0]})")
    return found


def admit(folder: DataFolder, run: str, settings: Settings, sites: Sequence[Site], *, replace: bool) -> Work:
    """The work of the run that a user asked for: a new one, or the unfinished one to go on with."""
    work = unfinished(folder, run)
    if work is None:
        if folder.snapshot(run).exists() and not replace:
            raise SurveyError(
                f"Run {run} is already sealed. To survey again, give another name with --run, or use "
                "--replace, which sets the old run aside. `nssurvey report` renders the report again."
            )
        return start(folder, run, settings, sites)
    if replace:
        # An interrupted replacement is resumed by the same command, like any other run.
        if not isinstance(work.folder, Replacing) or changes(work, settings, sites):
            return start(folder, run, settings, sites)
    elif changed := changes(work, settings, sites):
        raise SurveyError(
            f"Run {run} is unfinished, and was started with {listed(changed)}. "
            "Go back to those to finish it, or start it again with --replace."
        )
    notify(f"Going on with the unfinished run {run}.")
    return work


def _shown(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(value) or "unset"
    return "unset" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
