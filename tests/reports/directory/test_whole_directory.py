from pathlib import Path
from urllib.parse import urldefrag

from lxml import etree

from reports.pages import addresses
from reports.publish import publish
from survey.records import Analysis
from tests.support.runs import having, seal_analyses


def test_no_noindex_document_is_named_anywhere(site):
    for path in site.rglob("*.*"):
        text = path.read_text("utf-8")
        assert "secret/" not in text and "http://shy.example/" not in text, path


def test_every_page_is_well_formed_and_links_only_to_files_that_exist(site):
    targets = set()
    for folder in ("vocabularies", "sites", "topics"):
        for path in (site / folder).iterdir():
            hrefs = etree.parse(path).xpath("//@href | //@src")
            targets.update(
                (folder, href) for href in hrefs if not href.startswith(("http://", "https://", "#"))
            )
    assert len(targets) > 300
    assert [href for folder, href in targets if not Path(site, folder, urldefrag(href).url).is_file()] == []


def test_junk_namespaces_are_listed_and_searchable_without_a_page_each(folder):
    junk = [f"urn:junk:{number}" for number in range(50_000)]
    analyses = {
        f"http://junk.example/{start}": having(*junk[start : start + 500])
        for start in range(0, len(junk), 500)
    }
    seal_analyses(folder, "2027-01", analyses)
    publish(folder)
    assert len(list((folder.site / "vocabularies").iterdir())) < 1000
    lists = (folder.site / "vocabularies").glob("index*.html")
    listed = {text for path in lists for text in etree.parse(path).getroot().itertext()}
    assert listed >= set(junk)
    assert '"urn:junk:9999"' in (folder.site / "search/index.js").read_text()


def test_a_survey_that_measured_nothing_still_has_a_directory(folder):
    for run in ("2026-12", "2027-01"):
        seal_analyses(folder, run, {"http://down.example/": Analysis("failed", "timed out")})
    publish(folder)
    assert "has met no vocabulary yet" in (folder.site / addresses.VOCABULARIES).read_text()
    assert "1 unreachable" in (folder.site / addresses.SITES).read_text()
