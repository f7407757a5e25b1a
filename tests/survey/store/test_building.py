import tempfile
from collections import namedtuple

import duckdb
import psutil
import pytest

from survey.errors import SurveyError
from survey.store.building import build_database
from survey.trends.history import derive
from tests.support.runs import having, seal_analyses

Mount = namedtuple("Mount", "mountpoint fstype")


@pytest.fixture
def local(folder, tmp_path, monkeypatch):
    """The temporary folder, while the data folder seems to be on NFS."""
    mounts = [Mount("/", "ext4"), Mount(str(folder.root.resolve()), "nfs4")]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "local"))
    (tmp_path / "local").mkdir()
    return tmp_path / "local"


def test_duckdb_writes_no_file_on_network_storage(folder, local, monkeypatch):
    written, execute = [], duckdb.DuckDBPyConnection.execute

    def spy(db, query, *arguments):
        written.extend([query.split("'")[1]] if "STORAGE_VERSION" in query else [])
        return execute(db, query, *arguments)

    monkeypatch.setattr(duckdb.DuckDBPyConnection, "execute", spy)
    snapshot = seal_analyses(folder, "2027-01", {"http://a/": having("urn:a")})
    derive(folder)
    assert len(written) == 2 and all(path.startswith(str(local)) for path in written)
    assert snapshot.stat().st_mode & 0o222 == 0 and list(local.iterdir()) == []
    with duckdb.connect(folder.history, read_only=True) as db:
        assert db.execute("SELECT vocabulary FROM adoption").fetchall() == [("urn:a",)]


@pytest.mark.parametrize(
    "error", [OSError("No space left on device"), duckdb.OutOfMemoryException("no room")]
)
def test_a_temporary_folder_that_is_too_small_costs_nothing(folder, local, error):
    def fill(draft, scratch, memory):
        draft.write_text("half")
        if draft.is_relative_to(local):
            raise error
        draft.write_text("whole")

    build_database(folder.history, fill)
    assert folder.history.read_text() == "whole"
    assert list(folder.root.iterdir()) == [folder.history] and list(local.iterdir()) == []


def test_a_refusal_is_not_tried_again(folder, local):
    tries = []

    def fill(draft, scratch, memory):
        tries.append(draft)
        raise SurveyError("too few sites")

    with pytest.raises(SurveyError):
        build_database(folder.history, fill)
    assert len(tries) == 1 and not folder.history.exists()
