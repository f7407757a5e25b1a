"""The schedule's Prefect deployment, whose flow runs the scheduler collects and carries out."""

import hashlib
from datetime import datetime
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas import filters
from prefect.client.schemas.actions import DeploymentScheduleCreate
from prefect.client.schemas.objects import FlowRun, State, StateType
from prefect.client.schemas.schedules import CronSchedule
from prefect.states import Completed, Crashed, Failed

from flows.engine.recording import await_server, survey_flow
from survey.store.folder import DataFolder


class Deployment:
    """It has no parameters and no entrypoint, so Prefect's API can say when to survey, and nothing more."""

    def __init__(self, client: SyncPrefectClient, folder: DataFolder, cron: str) -> None:
        await_server(client)
        self._client = client
        # Several data folders may share a server.
        self.id = client.create_deployment(
            client.create_flow(survey_flow),
            name=f"nssurvey-{hashlib.sha256(bytes(folder.root)).hexdigest()[:8]}",
            description=f"Carried out by `nssurvey schedule`, for the data folder {folder.root}",
            schedules=[DeploymentScheduleCreate(schedule=CronSchedule(cron=cron, timezone="UTC"))],
        )

    def firings(self, now: datetime) -> list[FlowRun]:
        """The flow runs whose time has come, oldest first."""
        due = self._client.get_scheduled_flow_runs_for_deployments([self.id], scheduled_before=now)
        return [FlowRun.model_validate(firing.model_dump()) for firing in due]

    def paused(self) -> bool:
        deployment = self._client.read_deployment(self.id)
        return deployment.paused or not any(schedule.active for schedule in deployment.schedules)

    def fire(self) -> UUID:
        """A flow run outside the schedule, to catch up or to try again."""
        return self._client.create_flow_run_from_deployment(self.id).id

    def skip(self, firing: UUID, reason: str) -> None:
        self._client.set_flow_run_state(firing, Completed(name="Skipped", message=reason), force=True)

    def settle(self, firing: UUID, succeeded: bool) -> None:
        """End a flow run that its survey never took up, having stopped short of a crawl."""
        state = self._client.read_flow_run(firing).state
        if state and not state.is_final():
            ending: State[None] = (
                Completed() if succeeded else Failed(message="The scheduler's output says why.")
            )
            self._client.set_flow_run_state(firing, ending, force=True)

    def mark_crashed(self) -> None:
        """End the flow runs that a killed scheduler left running."""
        running = filters.FlowRunFilterStateType(any_=[StateType.RUNNING, StateType.CANCELLING])
        for run in self._client.read_flow_runs(
            deployment_filter=filters.DeploymentFilter(id=filters.DeploymentFilterId(any_=[self.id])),
            flow_run_filter=filters.FlowRunFilter(state=filters.FlowRunFilterState(type=running)),
        ):
            self._client.set_flow_run_state(run.id, Crashed(message="The scheduler was stopped."), force=True)
