import pytest

from reports.publish import publish
from survey.store.folder import DataFolder
from tests.support.directory import seal_podcasts, seal_survey


def published(tmp_path_factory, seal):
    folder = DataFolder(tmp_path_factory.mktemp("directory"))
    seal(folder)
    publish(folder)
    return folder.site


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    return published(tmp_path_factory, seal_survey)


@pytest.fixture(scope="session")
def podcasts(tmp_path_factory):
    return published(tmp_path_factory, seal_podcasts)
