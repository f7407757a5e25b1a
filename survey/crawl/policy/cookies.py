"""Cookies, which live for one chain of redirects and go only where a browser would send them."""

from collections.abc import Iterable
from email.message import Message
from types import SimpleNamespace
from typing import Any

from survey.records import Capture
from survey.urls import host_of, is_public_suffix

SetCookie = tuple[str, str]  # the URL that answered with a Set-Cookie header, and its value
_MOST = 50  # from one response
_LONGEST = 4096  # RFC 6265 §6.1


def set_by(capture: Capture) -> tuple[SetCookie, ...]:
    values = (value for name, value in capture.headers if name == "set-cookie" and len(value) <= _LONGEST)
    return tuple((capture.url, value) for value in values)[:_MOST]


def cookie_header(received: Iterable[SetCookie], url: str) -> str | None:
    """What a browser that began with no cookies would now send to `url`."""
    from http.cookiejar import CookieJar, DefaultCookiePolicy
    from urllib.request import Request

    jar = CookieJar(DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain))
    for source, value in received:
        headers = Message()
        headers["Set-Cookie"] = value
        response: Any = SimpleNamespace(info=lambda headers=headers: headers)
        for cookie in jar.make_cookies(response, Request(source)):
            if not cookie.domain_specified or _may_share(host_of(source), cookie.domain.lstrip(".")):
                jar.set_cookie_if_ok(cookie, Request(source))
    jar.add_cookie_header(request := Request(url))
    return request.get_header("Cookie")


def _may_share(host: str, domain: str) -> bool:
    """RFC 6265 §5.3, steps 5 and 6, which `http.cookiejar` predates. An IP address has no domain."""
    return domain == host or not (is_public_suffix(domain) or host.rpartition(".")[2].isdigit())
