import pytest

from survey.crawl.jobs.frontier import Frontier
from survey.crawl.messages import Candidate

ARTICLES = [f"/news/story-number-{number}" for number in range(5)]


def order(*paths):
    frontier = Frontier(50)
    frontier.offer([Candidate(f"http://site{path}", "page", None) for path in paths])
    return [candidate.url.removeprefix("http://site") for candidate in iter(frontier.take, None)]


@pytest.mark.parametrize(
    "path",
    [
        "/page/2/",
        "/news?page=2",
        "/index3.html",
        "/user/login",
        "/w/?title=A&action=edit",
        "/hats?sort_by=price",
    ],
)
def test_further_pages_of_a_list_and_forms_come_after_the_content(path):
    assert order(path, *ARTICLES)[-1] == path


@pytest.mark.parametrize(
    "path", ["/research", "/cartography/", "/page/about", "/search/plugin.xml", "/feed?page=2"]
)
def test_what_only_resembles_those_takes_its_turn(path):
    assert path in order(path, *ARTICLES)[:2]


@pytest.mark.parametrize(
    "path",
    [
        "/open-data",
        "/Downloads/index.html",
        "/_layouts/listfeed.aspx?List=7",
        "/news-rss.pl",
        "/a.xml.gz",
        "/?f=rss2",
    ],
)
def test_what_promises_files_or_feeds_comes_first(path):
    assert order(*(f"/{name}" for name in "abcdefgh"), path)[0] == path


def test_a_title_that_mentions_data_promises_nothing():
    assert order("/who-owns-our-data", "/how-to-feed", "/downloads")[0] == "/downloads"


def test_stories_take_a_small_share_however_many_sections_hold_them():
    stories = [f"/{section}/2026/05/{n}" for section in "abcdefgh" for n in range(3)]
    pages = [f"/topics/{name}" for name in "abcdefgh"]
    assert set(pages) < set(order(*stories, *pages)[:12])
