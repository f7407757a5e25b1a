"""Before a crawl: which run is meant, and whether it starts, goes on or is refused."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from hashlib import sha256

import msgspec

from flows.run.plan import check_disk, suggest_unit
from flows.run.replacement import Replacing
from flows.terminal.output import notify
from reports.pages.wording import counted, listed
from survey.crawl.progress.estimate import estimate
from survey.errors import SurveyError
from survey.records import Site
from survey.settings import Settings
from survey.store.folder import DataFolder
from survey.store.work import Work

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


def lacks_report(folder: DataFolder, run: str) -> bool:
    return folder.snapshot(run).exists() and folder.unreported(run).exists()


def mark_unreported(work: Work) -> None:
    """The mark outlasts the work folder, so it takes over the memory of a `--replace`."""
    work.folder.unreported(work.name).write_text(_replaced_with(work))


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


def start_or_resume(
    folder: DataFolder, run: str, settings: Settings, sites: Sequence[Site], *, replace: bool
) -> Work | None:
    """The work of the run that a user asked for, new or unfinished. None if only its report is left to do."""
    work = unfinished(folder, run)
    only_report = not work and lacks_report(folder, run)
    if replace:
        # An interrupted `--replace` goes on when it is repeated, like any other command.
        earlier = _replaced_with(work) if work else only_report and folder.unreported(run).read_text()
        if earlier != (wanted := _digest(settings, sites)):
            work = start(folder, run, settings, sites)
            work.write("replace", wanted)
            return work
    if work:
        if changed := changes(work, settings, sites):
            raise SurveyError(
                f"Run {run} is unfinished, and was started with {listed(changed)}. "
                "Go back to those to finish it, or start it again with --replace."
            )
        notify(f"Going on with the unfinished run {run}.")
        return work
    if only_report:
        return None
    if folder.snapshot(run).exists():
        raise SurveyError(
            f"Run {run} is already sealed. To survey again, give another name with --run, or use "
            "--replace, which sets the old run aside. `nssurvey report` renders the report again."
        )
    return start(folder, run, settings, sites)


def _replaced_with(work: Work) -> str:
    """The digest of its settings and seeds, if `--replace` started it."""
    return work.read("replace", str) if work.has("replace") else ""


def _digest(settings: Settings, sites: Sequence[Site]) -> str:
    typed = msgspec.convert(asdict(settings), Settings)  # so that a delay of 30 is one of 30.0
    return sha256(msgspec.json.encode((typed, sites))).hexdigest()


def _shown(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(value) or "unset"
    return "unset" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
