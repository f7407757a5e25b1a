"""The scheduler: stays up, and surveys whenever a run is owed.

What is owed follows from the clock and the data folder alone, so no state of Prefect's can lose a month.
"""

import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NoReturn
from uuid import UUID

from httpx import HTTPError
from prefect import get_client
from prefect.exceptions import PrefectException
from prefect.settings import get_current_settings

from flows.engine.children import start_child, stop_child
from flows.engine.recording import server_trouble
from flows.engine.server import Server
from flows.run.options import Options
from flows.schedule.cadence import Cadence
from flows.schedule.deployment import Deployment
from flows.schedule.firing import fire
from flows.terminal.output import notify

_POLLING = 5  # seconds
_FIRST_PAUSE = timedelta(seconds=30)  # after a failed run; each further one is four times as long
_LONGEST_PAUSE = timedelta(hours=12)
_STOPPING_TIME = 10  # seconds for a survey to record that it was stopped


@dataclass
class _Retry:
    run: str
    at: datetime
    pause: timedelta


@dataclass
class Scheduler:
    options: Options
    cadence: Cadence
    lookup: bool
    _retry: _Retry | None = None
    _trouble: str | None = None

    def serve(self, server: Server) -> None:
        """Returns only when the Prefect server has failed, having done without it what was owed."""
        try:
            with get_client(sync_client=True) as client:
                self._follow(Deployment(client, self.options.folder, self.cadence.cron), server)
        except (HTTPError, PrefectException, ValueError) as error:
            if (trouble := server_trouble(error)) != self._trouble:
                notify(f"{trouble} Surveys go on meanwhile.")
            self._trouble = trouble
        now = datetime.now(UTC)
        if (run := self.cadence.owed(self.options.folder, now)) and self._may_try(run, now):
            self._survey(run, None)

    def _follow(self, deployment: Deployment, server: Server) -> NoReturn:
        deployment.mark_crashed()
        self._trouble = None
        print(f"Prefect UI: {get_current_settings().ui_url}", flush=True)
        if server.home:
            print(f"Its password is in {server.home / 'password'}", flush=True)
        self._announce()
        while True:
            self._poll(deployment)
            time.sleep(_POLLING)

    def _poll(self, deployment: Deployment) -> None:
        folder, now = self.options.folder, datetime.now(UTC)
        firings = deployment.firings(now)
        run = self.cadence.owed(folder, now)
        by_hand = any(not firing.auto_scheduled for firing in firings)
        if by_hand and not run and not folder.snapshot(self.cadence.run_at(now)).exists():
            run = self.cadence.run_at(now)
        if run and (by_hand or (self._may_try(run, now) and not deployment.paused())):
            firing = firings.pop().id if firings else deployment.fire()
            deployment.settle(firing, self._survey(run, firing))
        for spare in firings:
            deployment.skip(spare.id, f"{run} is left to another flow run." if run else "Nothing is owed.")

    def _may_try(self, run: str, now: datetime) -> bool:
        return not self._retry or self._retry.run != run or now >= self._retry.at

    def _survey(self, run: str, firing: UUID | None) -> bool:
        notify(f"{datetime.now(UTC):%F %R} UTC: surveying {run}.")
        child = start_child(fire, run, self.options, firing, self.lookup)
        try:
            child.join()
        finally:
            child.terminate()
            stop_child(child, _STOPPING_TIME)
        if child.exitcode == 0:
            self._retry = None
            self._announce()
            return True
        again = self._retry and self._retry.run == run and self._retry.pause
        pause = min(4 * again, _LONGEST_PAUSE) if again else _FIRST_PAUSE
        self._retry = _Retry(run, datetime.now(UTC) + pause, pause)
        notify(f"Run {run} did not finish. It will be tried again at {self._retry.at:%F %T} UTC.")
        return False

    def _announce(self) -> None:
        print(f"Next run: {self.cadence.next_firing(datetime.now(UTC)):%F %R} UTC", flush=True)
