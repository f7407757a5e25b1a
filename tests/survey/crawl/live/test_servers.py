"""Whatever a server does, the URL gets an outcome and the run goes on."""

import gzip
import socket
import ssl
from datetime import UTC, datetime, timedelta

import pytest
import trustme

from tests.support.crawling import survey
from tests.support.web import drip, head, in_turn, page, redirect, reply, reset, robots, silence, xml


def test_a_small_site_is_crawled_whole(web, folder):
    site = web.site("a", {"/": page("/b", "/gone", "/data.xml"), "/b": page("/"), "/data.xml": xml("urn:a")})
    run = survey(folder, site, contact="https://example.org/survey")
    assert run.outcomes(site) == {
        "/": "analysed",
        "/b": "analysed",
        "/data.xml": "analysed",
        "/gone": "missing",
    }
    assert run.status(site) == "measured"
    assert run.namespaces(site) == {"urn:a"}
    assert run.rows("SELECT url FROM links WHERE target LIKE '%/gone'") == [(f"{site.url}/",)]
    assert site.asked[:4] == ["/robots.txt", "/", "/sitemap.xml", "/data.xml"]
    agent = web.log[0].headers["user-agent"]
    assert agent.startswith("nssurvey/") and "+https://example.org/survey" in agent


@pytest.mark.parametrize(
    ("answer", "status", "outcome"),
    [
        (reply("no", 403), "measured", "analysed"),
        (reply("oops", 500), "unreachable", "failed"),
        (reply("slow down", 429), "unreachable", "failed"),
        (silence, "unreachable", "failed"),
        (drip, "unreachable", "failed"),
        (reset, "unreachable", "failed"),
        (redirect("/rules"), "blocked", "disallowed"),
        (redirect("/robots.txt"), "measured", "analysed"),
        (page(body="Not found"), "measured", "analysed"),
        (reply("\ufeffUser-agent: *\nDisallow: /"), "blocked", "disallowed"),
        (reply("User-agent: *\nDisallow: /".encode("utf-16")), "blocked", "disallowed"),
        (
            reply(gzip.compress(b"User-agent: *\nDisallow: /"), Content_Encoding="gzip"),
            "blocked",
            "disallowed",
        ),
        (robots("Disallow: /", "#" * 2_000_000, "Allow: /$"), "blocked", "disallowed"),
        (robots("#" * (500 * 1024 - 26), "Disallow: /elsewhere"), "measured", "analysed"),
    ],
    ids=lambda value: value if value in ("measured", "blocked", "unreachable") else "",
)
def test_the_answer_for_robots_txt_decides_as_rfc_9309_says(web, folder, answer, status, outcome):
    site = web.site("a", {"/robots.txt": answer, "/rules": robots("Disallow: /"), "/": page()})
    run = survey(folder, site, timeout=0.3)
    assert (run.status(site), run.outcomes(site)) == (status, {"/": outcome})
    assert ("/" in site.asked) == (outcome == "analysed")


def test_robots_txt_is_followed_into_another_domain(web, folder):
    other = web.site("other", {"/robots.txt": robots("Disallow: /private"), "/": page()})
    site = web.site(
        "a", {"/robots.txt": redirect(f"{other.url}/robots.txt"), "/": page("/private", "/b"), "/b": "<p>"}
    )
    run = survey(folder, site, other, workers=2, delay=0.1)
    assert run.outcomes(site) == {"/": "analysed", "/b": "analysed", "/private": "disallowed"}
    assert other.asked == ["/robots.txt", "/", "/sitemap.xml"]


def test_a_failure_behind_a_redirected_robots_txt_is_not_put_down_to_the_site(web, folder):
    outside = web.site("127.0.1.1", port=web.listen("127.0.1.1"))
    site = web.site("a", {"/robots.txt": redirect(f"{outside.url}/robots.txt"), "/": page()})
    run = survey(folder, site, network=("127.0.0.0/24",))
    assert run.column("detail", site)["/"].startswith(f"robots.txt redirects to {outside.url}/robots.txt: ")


def test_redirects_that_lead_nowhere_are_recorded(web, folder):
    answers = {
        "/robots.txt": robots("Disallow: /private"),
        "/": page("/loop", "/bad", "/none", "/refresh", "/sneak", "/long/0", *(f"/ok{n}" for n in range(9))),
        "/loop": redirect("/loop2"),
        "/loop2": redirect("/loop"),
        "/bad": redirect("http://[bad"),
        "/none": reply(status=302),
        "/refresh": page(head='<meta http-equiv="refresh" content="0; url=/fresh">'),
        "/fresh": xml("urn:fresh"),
        "/sneak": redirect("/private"),
        **{f"/long/{n}": redirect(f"/long/{n + 1}") for n in range(30)},
    }
    site = web.site("a", answers)
    run = survey(folder, site)
    outcomes, details = run.outcomes(site), run.column("detail", site)
    assert [outcomes[path] for path in ("/loop", "/loop2", "/bad", "/none")] == ["redirected"] + [
        "failed"
    ] * 3
    assert (details["/loop2"], details["/long/10"]) == ("a redirect loop", "more than 10 redirects")
    assert (outcomes["/refresh"], outcomes["/fresh"], outcomes["/private"]) == (
        "redirected",
        "analysed",
        "disallowed",
    )
    assert "/private" not in site.asked
    assert len(site.asked) == len(set(site.asked))


def test_a_root_that_loops_between_domains_ends(web, folder):
    a, b = web.site("a"), web.site("b")
    a["/"], b["/x"] = redirect(f"{b.url}/x"), redirect(f"{a.url}/")
    run = survey(folder, a)
    assert run.rows("SELECT status, detail FROM sites") == [("unreachable", "failed: a redirect loop")]


def test_bodies_without_end_are_cut_and_never_called_ill_formed(web, folder):
    def endless(start, filler):
        async def send(writer):
            writer.write(head() + start)
            while True:
                writer.write(filler * 100_000)
                await writer.drain()

        return send

    answers = {
        "/": page("/drip", "/endless", "/bomb", "/video.html", "/short"),
        "/drip": drip,
        "/endless": endless(b'<feed xmlns="urn:endless">', b"endless "),
        "/bomb": reply(gzip.compress(b"<a xmlns='urn:bomb'>" + b" " * 10**7) * 300, Content_Encoding="gzip"),
        "/video.html": endless(b"\0\0\0\x18ftypmp42", b"\0\1\2\xff"),
        "/short": head(Content_Length=1000) + b'<a xmlns="urn:short"><b>',
    }
    site = web.site("a", answers)
    run = survey(folder, site, timeout=1)
    outcomes = run.outcomes(site)
    assert outcomes.pop("/bomb") in ("truncated", "over_limit")
    assert outcomes == {"/": "analysed", "/video.html": "not_markup"} | dict.fromkeys(
        ["/drip", "/endless", "/short"], "truncated"
    )
    assert False not in run.column("well_formed").values()
    assert {"urn:endless", "urn:short", "http://www.w3.org/1999/xhtml"} <= run.namespaces(site)


def test_odd_but_readable_responses_are_read(web, folder):
    body = b'<a xmlns="urn:a"/>'
    answers = {
        "/": page("/reason", "/chunked", "/policy", "/bare"),
        "/reason": b"HTTP/1.1 200 Tr\xe8s bien\r\n\r\n" + body + b" ",
        "/chunked": head(Transfer_Encoding="chunked") + b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body),
        "/policy": reply(body + b"  ", Content_Security_Policy="x" * 30_000, Set_Cookie="id=1"),
        "/bare": b"HTTP/1.0 200 OK\nServer: caf\xe9\n\n" + body + b"   ",
    }
    site = web.site("a", answers)
    assert survey(folder, site).outcomes(site) == dict.fromkeys(answers, "analysed")
    assert not any("cookie" in request.headers for request in web.log)


def test_each_failure_is_recorded_with_its_cause(web, folder, monkeypatch, tmp_path):
    def not_found(*arguments, **options):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("old.localhost", not_after=datetime.now(UTC) - timedelta(1)).configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    expired = web.site("old", port=web.listen(tls=tls), scheme="https")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        closed = web.site("closed", port=unused.getsockname()[1])
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    monkeypatch.setattr(socket, "getaddrinfo", not_found)
    causes = {
        f"{expired.url}/": "certificate has expired",
        f"{closed.url}/": "Connection refused",
        "http://nowhere.invalid/": "DNS: nowhere.invalid was not found",
        web.site("reset", {"/": reset}).url + "/": "closed the connection",
        web.site("mute", {"/": silence}).url + "/": "no answer in 0.3 s",
        web.site("junk", {"/": b"\x00\xff not HTTP\r\n\r\n"}).url + "/": "not an HTTP response",
    }
    well = web.site("well", {"/": page()})
    run = survey(folder, well, *causes, timeout=0.3)
    for url, cause in causes.items():
        assert (run.outcomes()[url], cause in run.column("detail")[url]) == ("failed", True), run.column(
            "detail"
        )[url]
    assert run.rows("SELECT site FROM sites WHERE status <> 'unreachable'") == [(well.name,)]


def test_header_names_are_sent_in_their_usual_case(web, folder):
    survey(folder, web.site("a"))
    assert sorted(web.log[0].header_names) == [
        "Accept",
        "Accept-Encoding",
        "Connection",
        "Host",
        "User-Agent",
    ]


def test_a_passing_failure_is_tried_once_more(web, folder):
    site = web.site("a", {"/robots.txt": in_turn(reset, robots()), "/": in_turn(reply("", 502), page("/b"))})
    site["/b"] = reply("", 500)
    run = survey(folder, site)
    assert site.asked == ["/robots.txt", "/robots.txt", "/", "/", "/sitemap.xml", "/b", "/b"]
    assert (run.outcomes(site), run.status(site)) == ({"/": "analysed", "/b": "failed"}, "partial")


def test_hostile_sites_change_nothing_for_the_others(web, folder):
    def calendar(request):
        return page(f"/calendar/{len(web.log)}", f"/calendar/{len(web.log)}/next", body=str(len(web.log)))

    def answers(n):
        return {
            "/": page(*(f"/{k}.xml" for k in range(6))),
            **{f"/{k}.xml": xml(f"urn:{n}:{k}") for k in range(6)},
        }

    good = [web.site(f"good{n}", answers(n)) for n in range(27)]
    hostile = [
        web.site("drip", {"/": page(*map(str, range(99))), "*": drip}),
        web.site("loop", {"/": page("/1"), "*": lambda request: redirect(request.target + "1")}),
        web.site("calendar", {"*": calendar}),
    ]
    alone = survey(folder, *good, timeout=0.5).contents()
    run = survey(folder, *good, *hostile, timeout=0.5, run="2027-02")
    for table, rows in run.contents().items():
        assert [row for row in rows if row[0].startswith("good")] == alone[table]
    assert len(hostile[0].pages_asked) <= 4
    assert run.status(hostile[0]) == "partial"
    assert len(hostile[2].pages_asked) == 49
