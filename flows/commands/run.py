"""`nssurvey run`: one survey."""

import sys
from datetime import UTC, datetime

from flows.engine.stopping import Stopped, stoppable
from flows.run.once import report_only, survey_once
from flows.run.options import Options
from flows.run.plan import check_disk, plan_lines, suggest_unit
from flows.run.start_or_resume import default_run, start_or_resume
from flows.terminal.output import notify
from survey.crawl.progress.estimate import estimate
from survey.errors import SurveyError
from survey.processes import cores
from survey.store.folder import run_date


def command(
    run: str | None = None,
    *,
    options: Options = Options(),  # noqa: B008 - it is frozen
    plan: bool = False,
    replace: bool = False,
) -> None:
    """Survey the sites once: crawl, seal, derive, render. The same command resumes an unfinished run.

    Parameters
    ----------
    run
        The name of the run, YYYY-MM or YYYY-MM-DD; by default, this month in UTC.
    plan
        Only print the sites, the busiest hosts, and the time and disk that the run would take.
    replace
        Start this run again. What it held is set aside, never deleted.
    """
    folder, settings = options.folder, options.settings
    run = default_run(folder, datetime.now(UTC)) if run is None else run
    run_date(run)
    sites = options.checked_sites()
    if plan:
        needs = estimate(sites, settings, options.workers or cores())
        print(*plan_lines(run, sites, needs, folder), sep="\n", flush=True)
        suggest_unit(sites, settings)
        try:
            check_disk(needs, folder)
        except SurveyError as refusal:
            notify(str(refusal))
        return
    try:
        with stoppable(), folder.locked():
            if work := start_or_resume(folder, run, settings, sites, replace=replace):
                survey_once(work, options)
            else:
                report_only(run, options)
    except Stopped as stop:
        notify(f"Stopped. The same command goes on with {run} from here.")
        sys.exit(stop.exit_code)
