import pytest

from reports.publish import publish
from survey.store.folder import DataFolder
from tests.support.directory import seal_survey


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = DataFolder(tmp_path_factory.mktemp("directory"))
    seal_survey(folder)
    publish(folder)
    return folder.site
