import pytest

from survey.errors import SurveyError
from survey.records import Capture
from survey.store.archive import info_record, response_record
from survey.store.captures import read_capture
from tests.support.runs import WHEN

HEADERS = (("server", "caf\xe9: 1"), ("x-empty", ""))
CAPTURE = Capture("http://a.org/", WHEN, 200, HEADERS, b"<a>\r\n\r\n</a>\r\n\r\n", "time")


@pytest.fixture
def archived(folder):
    path = folder.archive("2027-01") / "a.warc.gz"
    path.parent.mkdir(parents=True)
    first = info_record()
    path.write_bytes(first + response_record(CAPTURE) + info_record())
    return path, len(first)


def test_a_response_comes_back_as_it_was_written(folder, archived):
    assert read_capture(folder, "2027-01", "a.warc.gz", archived[1]) == CAPTURE


def test_a_deleted_archive_is_named(folder):
    with pytest.raises(SurveyError, match="archive of 2027-01 was deleted"):
        read_capture(folder, "2027-01", "a.warc.gz", 0)


def test_a_damaged_archive_is_named(folder, archived):
    path, offset = archived
    path.write_bytes(path.read_bytes()[: offset + 50])
    for place in (0, 7, offset):
        with pytest.raises(SurveyError, match=f"damaged at byte {place}"):
            read_capture(folder, "2027-01", "a.warc.gz", place)
