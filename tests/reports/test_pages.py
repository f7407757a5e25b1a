"""One report with hostile text in it, read as files and in a browser."""

import csv
import json
from urllib.parse import unquote, urlsplit

import msgspec
import pytest
from lxml import etree

from reports.pages import addresses, paging
from reports.publish import publish
from survey.query.tables import NAMES, open_tables
from survey.records import Document, Site
from survey.store.folder import DataFolder
from tests.support.browser import PHONE, browser_page, scrolls_sideways
from tests.support.command import nssurvey
from tests.support.histories import ATOM, DC, files_of, text_of
from tests.support.runs import having, seal_documents

SCRIPT = "</title></text><script>alert(1)</script><img src=x onerror=alert(2)>"
HOSTILE = [
    SCRIPT,
    "javascript:alert(3)",
    "../../escape",
    "$x^{$ $run",
    "=cmd()",
    "it's\0\x0b\n日本",
    "x" * 3000,
]


def documents(month):
    for n in range(12):
        site = f"site{n}.org"
        facts = {"kind": "rss", "title": SCRIPT, "generator": SCRIPT, "well_formed": True}
        namespaces = [ATOM, *HOSTILE * (n < 5 * month), *[DC] * (n >= month)]
        yield Document(site, f"http://{site}/?a=1&b='{'y' * 200}", 0, "root", having(*namespaces, **facts))
        yield Document(
            site, f"http://{site}/private", 1, "feed", having(f"urn:month{month}", indexable=False)
        )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = DataFolder(tmp_path_factory.mktemp("data"))
    sites = [Site(f"site{n}.org", (f"http://site{n}.org/",), HOSTILE[n % 5]) for n in range(12)]
    for month in range(3):
        seal_documents(folder, f"2027-0{month + 1}", [*documents(month)], sites)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(paging, "PAGE_ROWS", 10)
        publish(folder, ["dc", "urn:it's<b>"])
    return folder


def test_every_page_is_well_formed_and_every_link_leads_somewhere(folder):
    pages = {
        path: etree.parse(path) for path in folder.site.rglob("*") if path.suffix in (".html", ".svg", ".xml")
    }
    assert folder.site / "2027-03/movements-2.html" in pages
    for path, tree in pages.items():
        ids = tree.xpath("//@id")
        assert len(ids) == len(set(ids)), path
        for address in map(urlsplit, tree.xpath("//@href | //@src")):
            assert address.scheme in ("", "http", "https")
            if not address.scheme:
                target = (path.parent / unquote(address.path)).resolve() if address.path else path
                assert target.is_file(), (path, address)
                assert not address.fragment or pages[target].xpath("//*[@id=$id]", id=address.fragment)


def test_no_noindex_document_is_named(folder):
    assert [path for path, content in files_of(folder.site).items() if b"/private" in content] == []


def test_each_published_query_gives_the_published_rows(folder):
    queries = sorted(folder.site.glob("2027-0[23]/data/*.sql"))
    assert len(queries) > 20
    with open_tables(folder, None, set(NAMES), print) as db:
        for query in queries:
            rows = json.loads(msgspec.json.encode(db.execute(query.read_text("utf-8")).fetchall()))
            assert rows == [[*row.values()] for row in json.loads(query.with_suffix(".json").read_bytes())]


def test_a_published_query_runs_in_the_sql_command(folder):
    query = folder.site / "2027-03/data/trends.sql"
    result = nssurvey("sql", "--data", folder.root, "--format", "json", input=query.read_text("utf-8"))
    assert json.loads(result.stdout) == json.loads(query.with_suffix(".json").read_bytes())


def test_a_formula_stays_text_in_csv_and_a_negative_number_stays_a_number(folder):
    with (folder.site / "2027-03/data/shares.csv").open(encoding="utf-8", newline="") as file:
        rows = {row["vocabulary"]: row for row in csv.DictReader(file)}
    assert "'=cmd()" in rows
    assert float(rows[DC]["change"]) == pytest.approx(-1 / 12)


def test_every_chart_has_a_text_alternative(folder):
    charts = etree.parse(folder.site / addresses.HOME).xpath("//*[@class='chart']")
    assert len(charts) > 5
    assert all("%" in chart[0].text or "gained" in chart[0].text for chart in charts)
    assert "invented" not in text_of(folder.site / addresses.HOME, "//body")


def test_a_browser_shows_hostile_text_as_text_on_a_phone_and_sorts_tables(folder):
    with browser_page(viewport=PHONE) as page:
        for path in [*folder.site.glob("*.html"), *folder.site.glob("2027-03/*.html")]:
            page.goto(path.as_uri())
            assert not scrolls_sideways(page), path
            assert page.locator("main img, main script:not([src])").count() == 0

        page.goto((folder.site / addresses.edition("2027-03", "shares.html")).as_uri())
        assert SCRIPT in page.locator("tbody th").all_inner_texts()
        for first in ("urn:month2", "Dublin Core"):
            page.get_by_role("button", name="Like for like").click()
            assert page.locator("tbody th").first.inner_text() == first
