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
