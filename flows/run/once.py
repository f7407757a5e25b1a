"""One survey from the command line or the schedule, with the data folder's lock held by the caller."""

from uuid import UUID

from flows.engine.server import prefect_server
from flows.run.flow import run_survey
from flows.run.options import Options
from flows.terminal.output import notify
from survey.errors import SurveyError
from survey.store.work import Work


def survey_once(work: Work, options: Options, scheduled: UUID | None = None) -> None:
    with work.running(), prefect_server(work.folder):
        from survey.crawl.run.finish import try_again

        if not options.accept_incomplete and (failed := try_again(work)):
            notify(f"Trying again the sites that failed: {failed:,}.")
        try:
            run_survey(
                work,
                workers=options.workers,
                cluster=options.cluster,
                accept_incomplete=options.accept_incomplete,
                watch=options.watch,
                scheduled=scheduled,
            )
        except OSError as error:  # such as a full disk
            raise SurveyError(
                f"Run {work.name} stopped: {error}\nOnce that is put right, the same command goes on."
            ) from error
        _conclude(work.name, options)


def report_only(run: str, options: Options) -> None:
    from reports.publish import publish

    notify(f"Run {run} was sealed, but its report was not finished.")
    publish(options.folder, options.watch)
    _conclude(run, options)


def _conclude(run: str, options: Options) -> None:
    from flows.run.summary import summary_of
    from reports.pages.addresses import HOME

    print(
        summary_of(options.folder, run), f"The report is {options.folder.site / HOME}", sep="\n", flush=True
    )
