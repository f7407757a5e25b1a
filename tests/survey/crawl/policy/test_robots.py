import codecs
import re
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from survey.crawl.live.robots_file import robots_file_of
from survey.crawl.policy.robots import abridged, parse_robots
from survey.records import Capture
from survey.urls import normalise
from tests.support.crawling import survey
from tests.support.runs import WHEN
from tests.support.web import page, robots


def served(body, token="nssurvey"):
    with patch("survey.crawl.policy.robots.TOKEN", token):
        return parse_robots(robots_file_of(Capture("http://a/robots.txt", WHEN, 200, (), body)).text)


@pytest.mark.parametrize(
    ("lines", "path", "allowed"),
    [
        ("User-agent: ns|Disallow: /", "/", True),
        ("User-agent: nssurvey-images|Disallow: /", "/", True),
        ("User-agent: NSSurvey/1.0|Disallow: /|User-agent: *|Allow: /", "/", False),
        ("User-agent: *|Disallow: /|User-agent: nssurvey|Disallow:", "/", True),
        ("User-agent: nssurvey|Crawl-delay: 5|User-agent: other|Disallow: /", "/", False),
        ("User-agent: *|Disallow: /a|User-agent: other|Allow: /|User-agent: *|Disallow: /b", "/b", False),
        ("Disallow: /|User-agent: *|Allow: /a", "/", True),
        ("User-agent: *|Disallow: /|Allow: /index.html", "/", False),
        ("User-agent: *|Disallow: /a|Allow: /a", "/a", True),
        ("User-agent: *|Allow: /a|Disallow: /a/b", "/a/b", False),
        ("User-agent: *|Disallow: /*.xml$", "/a.xml/b.xml", False),
        ("User-agent: *|Disallow: /*.xml$", "/a.xml?b", True),
        ("User-agent: *|Disallow: /café", "/caf%c3%a9", False),
        ("User-agent: *|Disallow: /%7Ea", "/~a", False),
        ("User-agent: *|Disallow: /a%2Fb", "/a/b", True),
        ("User-agent: *|Disallow: /a%2A", "/ab", True),
        ("user agent *|dissallow /a # why", "/a", False),
        ("User-agent: *|Disallow: /" + "*a" * 500 + "b", "/" + "a" * 2000, True),
    ],
)
def test_rules_are_read_as_rfc_9309_says(lines, path, allowed):
    assert parse_robots(lines.replace("|", "\n")).allows(f"http://a{path}") == allowed


@pytest.mark.parametrize(
    ("lines", "delay"),
    [
        ("User-agent: *|Crawl-delay: 2,5", 2.5),
        ("User-agent: other|Crawl-delay: 99|User-agent: *|Disallow: /a", 0),
        ("User-agent: *|Crawl-delay: 9|User-agent: nssurvey|Crawl-delay: 60", 60),
        ("User-agent: *|Crawl-delay: inf", 0),
    ],
)
def test_a_crawl_delay_is_for_the_agents_named_above_it(lines, delay):
    assert parse_robots(lines.replace("|", "\n")).crawl_delay == delay


def pieces(*choices):
    return st.lists(st.sampled_from(choices), max_size=4).map("".join)


@given(
    st.lists(st.tuples(st.sampled_from(["Allow", "Disallow"]), pieces("/", "a", "%61", "é", "?", "*", "$"))),
    st.lists(pieces("/", "a", "b", "%61", "%C3%A9", "%2F", "?")),
)
def test_a_glance_at_many_urls_agrees_with_the_rules(rules, paths):
    robots = parse_robots("User-agent: *\n" + "".join(f"{field}: /{value}\n" for field, value in rules))
    urls = [f"http://a/{path}" for path in paths]
    others = [f"http://ab/{path}" for path in paths]
    assert robots.disallowed("http://a", urls + others) == {url for url in urls if not robots.allows(url)}


def test_googles_specification_cases(corpus):
    """Those marked as Google's own dialect aside, and those where it compares bytes against §2.2.2."""
    field = re.compile(
        r'(robotstxt|testurl|useragent|expected_outcome|test_type):\s*((?:"(?:[^"\\]|\\.)*"\s*)+|\w+)'
    )
    cases, body = [], b""
    for path in sorted(corpus.glob("robots/google-spec-test/*/*.textproto")):
        for name, value in field.findall(path.read_text("utf-8")):
            strings = "".join(re.findall(r'"((?:[^"\\]|\\.)*)"', value))
            value = codecs.escape_decode(strings.encode())[0] if value.startswith('"') else value.encode()
            if name == "robotstxt":
                body = value
            elif name == "testurl":
                cases.append({"file": path.name, "body": body, "url": normalise(value.decode())})
            else:
                cases[-1][name] = value.decode()
    standard = [case for case in cases if case["url"] and case.get("test_type") != "GOOGLE_SPECIFIC"]
    wrong = [
        case
        for case in standard
        if served(case["body"], case["useragent"].lower()).allows(case["url"])
        != (case["expected_outcome"] == "ALLOWED")
    ]
    assert len(standard) > 100
    assert [(case["file"], case["expected_outcome"]) for case in wrong] == [
        ("non-ascii-paths.textproto", "DISALLOWED")
    ] * 3


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["User-agent", "Allow", "Disallow", "Crawl-delay", "Sitemap"]),
            st.text("/a*$%2F# \t1.-", max_size=6) | st.just("nssurvey"),
        )
    )
)
def test_an_abridged_file_says_the_same(lines):
    text = "\n".join(map(":".join, lines))
    assert parse_robots(abridged(text)) == parse_robots(text)


def test_thousands_of_rules_are_not_tried_on_thousands_of_links_but_are_obeyed(web, folder):
    rules = [*(f"Disallow: /*q{n}*z" for n in range(20_000)), "Disallow: /private"]
    links = [f"/private/{n}" for n in range(5000)]
    parsed = parse_robots("\n".join(["User-agent: *", *rules]))
    assert len(parsed.disallowed("http://a", (f"http://a{link}" for link in links))) < 20
    site = web.site("a", {"/robots.txt": robots(*rules), "/": page(*links)})
    survey(folder, site, pages_per_site=5)
    assert site.pages_asked == ["/"]
