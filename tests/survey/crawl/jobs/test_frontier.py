from hypothesis import given, settings
from hypothesis import strategies as st

from survey.crawl.jobs.frontier import Frontier
from survey.crawl.messages import Candidate

paths = st.lists(
    st.sampled_from(["a", "b", "2027", "feed", "x.xml", "y.svg", "?p=1", "data", "login"]), max_size=4
).map("/".join)
pages = st.lists(
    st.lists(paths.map(lambda path: Candidate(f"http://a/{path}", "page", None)), max_size=25), max_size=15
)


def taken(pages, budget, room):
    """The URLs taken when each page's links are offered in turn to a frontier of size `room`."""
    frontier, urls = Frontier(room), []
    for candidates in [*pages, *[[]] * budget]:
        frontier.offer(candidates)
        if len(urls) < budget and (candidate := frontier.take()):
            urls.append(candidate.url)
    return urls


@settings(max_examples=150)
@given(pages, st.integers(1, 12))
def test_forgetting_what_the_budget_cannot_reach_changes_nothing(pages, budget):
    assert taken(pages, budget, budget) == taken(pages, budget, 10_000)


@given(pages, st.randoms())
def test_the_order_of_links_on_a_page_does_not_matter(pages, random):
    assert taken(pages, 10, 10) == taken(
        [random.sample(candidates, len(candidates)) for candidates in pages], 10, 10
    )
