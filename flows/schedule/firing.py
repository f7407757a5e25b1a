"""What the scheduler does when a run is owed. It has a process of its own, which takes its memory with it."""

import sys
from contextlib import suppress
from uuid import UUID

from flows.engine.stopping import Stopped, stoppable
from flows.run.once import report_only, survey_once
from flows.run.options import Options
from flows.run.start_or_resume import changes, start
from flows.terminal.output import notify
from reports.pages.wording import listed
from survey.errors import SurveyError
from survey.store.lifecycle import recover, state_of


def fire(run: str, options: Options, scheduled: UUID | None, lookup: bool) -> None:
    """Exits with 0 if the run is sealed and reported."""
    try:
        with stoppable(), options.folder.locked():
            _survey(run, options, scheduled)
            if lookup:
                _look_up(options)
    except Stopped as stop:
        sys.exit(stop.exit_code)
    except (SurveyError, OSError) as error:
        notify(f"nssurvey: {error}")
        sys.exit(1)


def _survey(run: str, options: Options, scheduled: UUID | None) -> None:
    folder = options.folder
    if work := recover(folder, run):
        notify(f"Going on with the unfinished run {run}.")
        with suppress(SurveyError, OSError):  # the seed file is not needed before the next run
            if changed := changes(work, options.settings, options.checked_sites()):
                notify(f"It keeps what it was started with: {listed(changed)}.")
        survey_once(work, options, scheduled)
    elif state_of(folder, run) == "unreported":
        report_only(run, options)
    elif state_of(folder, run) == "absent":
        survey_once(start(folder, run, options.settings, options.checked_sites()), options, scheduled)


def _look_up(options: Options) -> None:
    from reports.publish import publish
    from survey.lookup import look_up

    notify("Looking up namespace documents and news feeds for the directory.")
    try:
        look_up(options.folder, options.settings)
        publish(options.folder, options.watch)
    except (SurveyError, OSError) as error:  # the survey itself has succeeded
        notify(f"The look-up failed: {error}")
