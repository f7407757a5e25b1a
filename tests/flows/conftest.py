import pytest

from tests.support.prefect import prefect, shared_server  # noqa: F401 - fixtures
from tests.support.receiver import Receiver
from tests.support.surveying import Surveyor


@pytest.fixture
def surveyor(web, tmp_path):
    with Surveyor(web, tmp_path) as surveyor:
        yield surveyor


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver
        receiver.shutdown()
