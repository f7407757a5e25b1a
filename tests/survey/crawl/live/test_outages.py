"""Our own trouble is waited out, and a site's is not."""

import socket
import threading
import time

import pytest

from survey.crawl.live import outages, resolver
from tests.support.crawling import survey
from tests.support.web import feed_link, page, xml


def down(web, count):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return [web.site(f"down{n}", port=unused.getsockname()[1]) for n in range(count)]


@pytest.fixture
def waits(monkeypatch):
    """The outages that were waited out or given up on."""
    waits = []

    async def inquire(self, inquire=outages.Outages._inquire):
        over = await inquire(self)
        waits.extend([over] if over or self.given_up else [])
        return over

    monkeypatch.setattr(outages.Outages, "_inquire", inquire)
    monkeypatch.setattr(outages, "LEAST_PATIENCE", 5)
    return waits


@pytest.mark.parametrize("begins_at", [None, "/robots.txt", "/a", "/c"])
def test_an_outage_at_any_stage_changes_nothing(web, folder, waits, begins_at):
    port = web.listen()
    sites = [web.site(f"s{n}", port=port) for n in range(6)]
    feeds = [web.site(f"feeds{n}", {"/feed": xml(f"urn:{n}")}, port=port) for n in range(6)]
    for site, feed in zip(sites, feeds, strict=True):
        home = page("/a", head=feed_link(f"{feed.url}/feed"), body=site.name)
        site |= {"/": home, "/a": page("/b"), "/b": page("/c"), "/c": xml("urn:c")}
    undisturbed = survey(folder, *sites).contents()

    def cut_off():
        web.stop_listening(port)
        threading.Timer(1, web.listen, kwargs={"port": port}).start()

    def last_answer(request):
        if sum(each.target == begins_at for each in web.log) == (6 if begins_at == "/c" else 3):
            cut_off()
        return answers[request.headers["host"]]

    answers = {site.name: site.get(begins_at, page()) for site in sites}
    web.log.clear()
    for site in sites:
        site[begins_at] = last_answer
    if not begins_at:
        cut_off()
    assert survey(folder, *sites, run="2027-02").contents() == undisturbed
    assert waits == [True]
    assert len(web.log) == len({(request.host, request.target) for request in web.log})


def test_sites_that_are_simply_down_are_not_waited_for(web, folder, waits):
    sites = [web.site(f"up{n}", {"/": xml("urn:a")}) for n in range(2)]
    run = survey(folder, *sites, *down(web, 12), *(f"http://{n}.invalid/" for n in range(12)))
    counts = run.rows("SELECT status, count(*) FROM sites GROUP BY ALL ORDER BY ALL")
    assert (counts, waits) == ([("measured", 2), ("unreachable", 24)], [])


def test_an_outage_without_end_is_given_up_on_once(web, folder, waits, monkeypatch):
    monkeypatch.setattr(outages, "LEAST_PATIENCE", 0.5)
    run = survey(folder, *down(web, 8))
    assert (run.rows("SELECT DISTINCT status FROM sites"), waits) == ([("unreachable",)], [False])


@pytest.mark.parametrize("refusal", [socket.EAI_AGAIN, socket.EAI_NONAME], ids=["Linux", "macOS"])
def test_a_resolver_with_a_rate_limit_costs_no_site(web, folder, waits, monkeypatch, refusal):
    answered = []

    def getaddrinfo(host, *_, **__):
        if sum(moment > time.monotonic() - 1 for moment, _ in answered) >= 50:
            raise socket.gaierror(refusal, "refused")
        answered.append((time.monotonic(), host))
        return [(0, 0, 0, "", ("127.0.0.1", 0))]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setattr(resolver, "GENTLE_GAP", 1 / 40)
    run = survey(folder, *(web.site(f"s{n}.example", {"/": xml(f"urn:{n}")}) for n in range(90)))
    assert run.rows("SELECT status, count(*) FROM sites GROUP BY ALL") == [("measured", 90)]
    assert len(answered) < 100  # the crawl stage looks up nothing again


def test_the_default_pace_stays_under_a_thousand_queries_a_minute():
    assert 2 * 60 / resolver.look_up_gap(delay=30, hosts=10_000) < 1000


def test_a_resolver_that_never_answers_is_given_up_on_for_all_names(web, folder, waits, monkeypatch):
    asked = []

    def getaddrinfo(host, *_, **__):
        asked.append(host)
        raise socket.gaierror(socket.EAI_AGAIN, "no answer")

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setattr(outages, "LEAST_PATIENCE", 0.5)
    run = survey(folder, *(f"http://s{n}.example/" for n in range(100)))
    assert (run.rows("SELECT DISTINCT status FROM sites"), waits) == ([("unreachable",)], [False])
    assert len(asked) < 300
