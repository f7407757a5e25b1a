import pytest

from benchmarks.focus import SETS, Finds, breadth_first, built, crawled, figures
from benchmarks.layouts.parts import RSS


def small(site):
    articles = site.names("/news/{name}", 20)
    site.page("/", [*articles, "/data"], "og", {site.feed("/feed", "atom"): RSS})
    site.pages(articles)
    site.page("/data", [site.oai("/oai", {"mods": "mods"}), site.manifest("/iiif/1/manifest", 3)])
    site.sitemaps = [site.sitemap("/sitemap.xml", [site.xml("/unlinked.xml", "tei")])]


def test_the_full_crawl_finds_just_what_the_crawler_does_when_its_budget_is_ample(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    site = built(small, 0)
    full = set().union(*breadth_first(site))
    assert {"urn:example:mods", "urn:example:tei"} < full
    assert crawled({"small": site}, budget=100) == {"small": full}


@pytest.mark.parametrize("layout", [layout for layouts in SETS.values() for layout in layouts])
def test_every_layout_is_large(layout):
    assert len(built(layout, 0).documents) >= 1000


def test_the_figures_are_means_over_sites():
    sites = [Finds("a", set("abc"), set("ab"), set("abcd")), Finds("b", set("ab"), set("a"), set("ab"))]
    assert figures(sites) == {"found": 0.875, "breadth_first_found": 0.5, "missed_ratio": 0.25}
