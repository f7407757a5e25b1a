import pytest

from survey.backfill import client, pace
from tests.support.archives import wayback_fixture  # noqa: F401


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(client, "RETRY_PAUSES", (0.01, 0.01))
    monkeypatch.setattr(client, "OUTAGE_PAUSES", (0.01, 0.01, 0.01))
    monkeypatch.setattr(pace, "PAUSE", 0.3)
