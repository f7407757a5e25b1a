from reports.database import with_database
from reports.directory.selection import LEADING_VOCABULARIES, vocabularies_with_pages
from survey.catalog import load_catalog
from survey.trends.history import derive
from tests.support.histories import ATOM
from tests.support.runs import having, seal_analyses


def test_the_long_tail_has_no_pages_and_no_page_is_lost_later(folder):
    junk = [f"urn:junk{n}" for n in range(2000)]
    seal_analyses(folder, "2027-01", {"http://a.org/": having("urn:once")})
    seal_analyses(
        folder,
        "2027-02",
        {"http://a.org/": having("urn:shared", *junk), "http://b.org/": having("urn:shared")},
    )
    derive(folder)
    runs, catalog = folder.sealed_runs(), load_catalog(folder)
    first, latest = with_database(
        folder, runs, lambda db: [vocabularies_with_pages(db, catalog, run) for run in runs]
    )
    assert {"urn:once", ATOM} <= first < latest
    assert "urn:shared" in latest - first
    assert len(latest - first) == LEADING_VOCABULARIES
