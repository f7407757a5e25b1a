"""What a chain of redirects carries along: its cookies, and the type that was announced."""

import pytest

from survey.crawl.policy.cookies import cookie_header
from survey.crawl.run.finish import finish
from survey.crawl.run.stages import crawl
from survey.store.parts import Part
from tests.support.crawling import Snapshot, in_threads, start, survey
from tests.support.web import page, redirect, reply, robots, xml


def gated(answer, via=None):
    """Serves only a client that takes a cookie and follows a redirect."""

    def gate(request):
        if request.headers.get("cookie") == "seen=1":
            return answer
        return reply(status=302, Location=via or request.target, Set_Cookie="seen=1; Path=/")

    return gate


def test_a_page_that_wants_its_cookie_back_is_read_and_the_cookie_is_not_kept(web, folder):
    site = web.site(
        "a", {"/": gated(page("/b", "/c")), "/b": gated(xml("urn:b"), "/check"), "/c": xml("urn:c")}
    )
    site["/check"] = redirect("/b")
    run = survey(folder, site)
    assert run.outcomes(site) == {"/": "analysed", "/b": "analysed", "/c": "analysed", "/check": "redirected"}
    assert run.column("found_by", site) == {"/": "root", "/b": "page", "/c": "page", "/check": "redirect"}
    assert [request.target for request in web.log if "cookie" in request.headers] == ["/", "/check", "/b"]
    assert web.shortest_gap() >= 0.005


def test_a_cookie_outlasts_a_step_into_another_domain_but_does_not_go_there(web, folder):
    site, other = web.site("a"), web.site("other")
    site["/"], other["/check"] = gated(xml("urn:a"), f"{other.url}/check"), redirect(f"{site.url}/")
    assert survey(folder, site, workers=2).namespaces(site) == {"urn:a"}
    assert [request.host for request in web.log if "cookie" in request.headers] == [site.host]


def test_rules_behind_a_cookie_are_obeyed(web, folder):
    site = web.site("a", {"/robots.txt": gated(robots("Disallow: /")), "/": gated(page())})
    assert survey(folder, site).status(site) == "blocked"


def test_a_loop_that_sets_cookies_is_still_a_loop(web, folder):
    site = web.site(
        "a", {"/": lambda request: reply(status=302, Location="/", Set_Cookie=f"n={len(web.log)}")}
    )
    assert survey(folder, site).column("detail", site) == {"/": "a redirect loop"}
    assert site.pages_asked == ["/", "/"]


def test_cookies_outlast_a_restart_in_mid_chain(web, folder, monkeypatch):
    site = web.site("a", {"/": gated(page("/b")), "/b": gated(page("/c")), "/c": xml("urn:c")})
    undisturbed = survey(folder, site).contents()
    web.log.clear()

    def append_and_die(part, record, append=Part.append):
        offset = append(part, record)
        if hasattr(record, "analysis"):
            raise InterruptedError
        return offset

    monkeypatch.setattr(Part, "append", append_and_die)
    work, sites = start(folder, site, run="2027-02"), None
    while not sites:
        try:
            sites = crawl(work, 1, in_threads)
        except InterruptedError:
            continue
    assert Snapshot(finish(work, sites)).contents() == undisturbed
    assert site.pages_asked == ["/", "/", "/b", "/b", "/c"]


@pytest.mark.parametrize(
    ("source", "value", "target", "sent"),
    [
        ("http://a.example.org/", "a=1", "https://a.example.org:8443/x", "a=1"),
        ("http://localhost:81/", 'a="x y"; HttpOnly; SameSite=Lax', "http://localhost:81/", 'a="x y"'),
        ("http://127.0.0.1/", "a=1", "http://127.0.0.1/", "a=1"),
        ("http://example.org/", "a=1", "http://www.example.org/", None),
        ("http://example.org/", "a=1; Domain=example.org", "http://www.example.org/", "a=1"),
        ("http://example.org/", "a=1; Domain=example.com", "http://example.com/", None),
        ("http://a.co.uk/", "a=1; Domain=.co.uk", "http://b.co.uk/", None),
        ("http://a.github.io/", "a=1; Domain=github.io", "http://b.github.io/", None),
        ("http://a.localhost/", "a=1; Domain=localhost", "http://b.localhost/", None),
        ("http://127.0.0.1/", "a=1; Domain=.0.1", "http://127.1.0.1/", None),
        ("https://example.org/", "a=1; Secure", "http://example.org/", None),
        ("http://example.org/in/x", "a=1", "http://example.org/out", None),
        ("http://example.org/in/x", "a=1; Path=/", "http://example.org/out", "a=1"),
        ("http://example.org/", "a=1; Max-Age=0", "http://example.org/", None),
        ("http://example.org/", "=;;=; Expires=x; Max-Age=x; Version=x", "http://example.org/", None),
    ],
)
def test_a_cookie_goes_only_where_a_browser_would_send_it(source, value, target, sent):
    assert cookie_header([(source, value)], target) == sent


def test_what_negotiates_is_asked_for_with_the_announced_type_first(web, folder):
    def negotiate(request):
        wanted = request.headers["accept"].startswith("application/rdf+xml,")
        return xml(f"urn:{request.host}") if wanted else page(body="for people")

    other = web.site("other", {"/id": negotiate})
    links = "".join(
        f'<link rel="alternate" type="application/rdf+xml" href="{href}">'
        for href in ("/id", f"{other.url}/id")
    )
    site = web.site("a", {"/": page(head=links), "/id": redirect("/data", 303), "/data": negotiate})
    assert survey(folder, site).namespaces(site) == {"urn:a.localhost", "urn:other.localhost"}


def test_a_root_that_only_a_script_leads_on_from_is_followed(web, folder):
    site = web.site("a", {"/": '<script>window.location.href = "/home/";</script>', "/home/": xml("urn:a")})
    assert survey(folder, site).outcomes(site) == {"/": "redirected", "/home/": "analysed"}
