"""`example.org` and `www.example.org`."""

import socket

import pytest

from tests.support.crawling import survey
from tests.support.web import page, redirect, robots, xml


@pytest.fixture(params=["a.localhost", "example.org"], ids=["two domains", "one domain"])
def twins(request, web, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", ("127.0.0.1", 0))])
    return web.site(request.param), web.site(f"www.{request.param}")


def fill(front, back):
    front["/"] = back["/"] = page(*(back.url + path for path in ("/", "/b", "/private")))
    back |= {"/robots.txt": robots("Disallow: /private", "Sitemap: /map"), "/map": xml("urn:map")}
    back |= {"/b": page("/c.xml"), "/c.xml": xml("urn:c")}


@pytest.mark.parametrize("order", [1, -1], ids=["to www", "from www"])
def test_a_site_whose_links_go_to_its_twin_is_crawled_in_full(folder, twins, order):
    front, back = twins[::order]
    fill(front, back)
    run = survey(folder, front, workers=2)
    assert (run.status(front), run.namespaces(front)) == ("measured", {"urn:c", "urn:map"})
    assert "/private" not in back.asked


def test_twins_that_are_both_seeded_count_once(folder, twins):
    fill(*twins)
    run = survey(folder, *twins)
    assert list(map(run.status, twins)) == ["duplicate", "measured"]
    assert len(twins[1].asked) == len(set(twins[1].asked))


def test_twins_that_link_to_each_other_are_not_both_lost(folder, twins):
    for front, back in (twins, twins[::-1]):
        front["/"] = page(f"{back.url}/b")
    assert "measured" in map(survey(folder, *twins).status, twins)


def test_a_twin_that_redirects_back_leads_back(folder, twins):
    bare, www = twins
    bare |= {"/": page(f"{www.url}/b"), "/b": xml("urn:b")}
    www["*"] = lambda request: redirect(bare.url + request.target)
    assert survey(folder, bare, www).namespaces(bare) == {"urn:b"}


def test_a_passing_link_to_the_twin_does_not_make_it_part_of_the_site(folder, twins):
    twins[0]["/"] = page("/a", "/b", f"{twins[1].url}/c")
    survey(folder, twins[0])
    assert twins[1].asked == []
