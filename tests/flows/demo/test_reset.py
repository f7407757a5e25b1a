import pytest

from flows.demo.reset import clear_invented
from survey.crawl.run.finish import finish
from survey.errors import SurveyError
from survey.settings import Settings
from survey.store.work import Work


def started(folder, run, *, invented):
    work = Work(folder, run)
    work.start(Settings(), [], invented=invented)
    return work


def files(folder):
    return {path for path in folder.root.rglob("*") if path.is_file()}


def test_an_earlier_demo_is_removed_whether_sealed_or_not(folder):
    finish(started(folder, "2026-01", invented=True), [], accept_incomplete=True)
    started(folder, "2026-02", invented=True)
    (folder.root / "notes.txt").write_text("mine")
    clear_invented(folder)
    assert files(folder) == {folder.root / "notes.txt"}


@pytest.mark.parametrize("left", ["work", "archive", "replacement"])
def test_any_trace_of_a_real_run_leaves_the_folder_untouched(folder, left):
    started(folder, "2026-01", invented=True)
    if left == "replacement":
        finish(started(folder, "2026-02", invented=True), [], accept_incomplete=True)
    real = started(folder, "2026-02", invented=False)
    if left == "archive":
        finish(real, [], accept_incomplete=True).unlink()
    before = files(folder)
    with pytest.raises(SurveyError, match=r"real run \(2026-02\)"):
        clear_invented(folder)
    assert files(folder) == before
