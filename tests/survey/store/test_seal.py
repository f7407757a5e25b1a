import duckdb
import pytest

from survey.errors import SurveyError
from survey.records import Analysis, Document, Link, Site, Statement, Term
from survey.store.folder import DataFolder
from survey.store.snapshots import open_runs
from tests.support.runs import having, seal_analyses, seal_documents


def rows(snapshot, query):
    with duckdb.connect(snapshot, read_only=True) as db:
        return db.execute(query).fetchall()


def link(target, kind="page"):
    return Link(target, target, kind)


def test_a_snapshot_is_read_only_and_every_column_has_a_comment(folder):
    snapshot = seal_analyses(folder, "2027-01", {"http://a/": having("urn:a")})
    assert snapshot.stat().st_mode & 0o222 == 0
    assert list(snapshot.parent.iterdir()) == [snapshot]
    assert (
        rows(snapshot, "SELECT column_name FROM duckdb_columns() WHERE NOT internal AND comment IS NULL")
        == []
    )
    assert rows(snapshot, "FROM observations") == [("2027-01", "a", "http://a/", "urn:a", "xml", "uses", [])]


def test_the_same_bytes_count_once_for_each_site(folder):
    page = having("urn:a", digest="d", terms=(Term("urn:a", "xml", "t", "element", 2),))
    snapshot = seal_analyses(folder, "2027-01", {"http://a/z": page, "http://a/b": page, "http://b/": page})
    assert rows(snapshot, "SELECT url, outcome, detail FROM documents") == [
        ("http://a/b", "duplicate", "same bytes as http://a/z"),
        ("http://a/z", "analysed", None),
        ("http://b/", "analysed", None),
    ]
    assert rows(snapshot, "SELECT url, occurrences FROM terms") == [("http://a/z", 2), ("http://b/", 2)]


def test_noindex_reaches_linked_metadata_through_redirects(folder):
    links = (link("http://a/lom", "metadata"), link("http://a/page"), link("http://a/never-fetched"))
    analyses = {
        "http://a/": having(indexable=False, links=links),
        "http://a/lom": Analysis("redirected", redirects_to="http://a/lom.xml"),
        "http://a/lom.xml": having("urn:lom"),
        "http://a/page": having(),
    }
    snapshot = seal_analyses(folder, "2027-01", analyses)
    assert rows(snapshot, "SELECT url FROM documents WHERE indexable") == [("http://a/page",)]
    assert rows(snapshot, "SELECT target FROM links") == [("http://a/lom",), ("http://a/page",)]


@pytest.mark.parametrize(
    ("outcomes", "status"),
    [
        ("analysed missing missing refused", "measured"),
        ("analysed analysed analysed failed", "measured"),
        ("analysed analysed failed disallowed", "partial"),
        ("analysed out_of_time", "partial"),
        ("redirected refused", "blocked"),
        ("disallowed", "blocked"),
        ("missing", "unreachable"),
        ("failed", "unreachable"),
        ("", "unreachable"),
    ],
)
def test_a_sites_status_follows_from_its_documents(folder, outcomes, status):
    analyses = {f"http://a/{n}": Analysis(outcome) for n, outcome in enumerate(outcomes.split())}
    snapshot = seal_analyses(folder, "2027-01", analyses, sites=[Site("a", ("http://a/",))])
    assert rows(snapshot, "SELECT status, detail IS NULL FROM sites") == [(status, status == "measured")]


def test_only_a_sites_last_round_counts(folder):
    documents = [
        Document("a", "http://a/", 0, "root", Analysis("failed")),
        Document("a", "http://a/", 0, "root", having(), round=1),
    ]
    snapshot = seal_documents(folder, "2027-01", documents, [Site("a", ("http://a/",), round=1)])
    assert rows(snapshot, "SELECT outcome FROM documents") == [("analysed",)]


def test_a_long_statement_with_a_nul_is_stored_and_a_huge_one_left_out(folder):
    statements = [Statement("urn:s", "urn:p", "\0" + "x" * size, "literal") for size in (20_000_000, 200_000)]
    snapshot = seal_analyses(folder, "2027-01", {"http://a/": having(statements=statements)})
    assert rows(snapshot, "SELECT length(object) FROM statements") == [(200_001,)]
    assert "statements are left out" in rows(snapshot, "SELECT detail FROM documents")[0][0]


def test_a_damaged_snapshot_is_named(folder):
    seal_analyses(folder, "2027-01", {"http://a/": having()})
    folder.snapshot("2027-02").write_bytes(b"not a database" * 1000)
    with (
        pytest.raises(SurveyError, match=r"2027-02\.duckdb cannot be read"),
        open_runs(folder, folder.sealed_runs()),
    ):
        pass


def test_a_folder_may_have_any_name_but_one_with_a_question_mark(tmp_path):
    seal_analyses(DataFolder(tmp_path / "it's a"), "2027-01", {"http://neighbour/": having()})
    snapshot = seal_analyses(DataFolder(tmp_path / "it's [a]"), "2027-01", {"http://a/": having()})
    assert rows(snapshot, "SELECT url FROM documents") == [("http://a/",)]
    with pytest.raises(SurveyError, match=r"with a \? in it"), DataFolder(tmp_path / "a?").locked():
        pass
