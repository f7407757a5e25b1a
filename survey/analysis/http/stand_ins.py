"""Recognising the interstitial that a bot filter serves in place of a document."""

import re

from survey.analysis.markup import search
from survey.records import Capture

_HEADERS = {
    "cf-mitigated": "Cloudflare",
    "x-amzn-waf-action": "AWS WAF",
    "x-vercel-mitigated": "Vercel",
    "sg-captcha": "SiteGround",
}
# Not Cloudflare's /cdn-cgi/challenge-platform/scripts/, which it adds to ordinary pages too.
_MARKS = {
    b"_cf_chl_opt": "Cloudflare",
    b"cf-browser-verification": "Cloudflare",
    b"/cdn-cgi/challenge-platform/h/b/orchestrate/": "Cloudflare",
    b"/cdn-cgi/challenge-platform/h/g/orchestrate/": "Cloudflare",
    b"<title>just a moment...": "Cloudflare",
    b"<title>attention required! | cloudflare": "Cloudflare",
    b"incapsula incident id": "Imperva",
    b"<title>pardon our interruption": "Imperva",
    b"captcha-delivery.com/": "DataDome",
    b'id="px-captcha"': "HUMAN",
    b'id="anubis_challenge"': "Anubis",
    b"/.well-known/sgcaptcha/": "SiteGround",
    b"<title>ddos-guard": "DDoS-Guard",
    b"sucuri_cloudproxy_js": "Sucuri",
    b"window.gokuprops": "AWS WAF",
    b"<title>vercel security checkpoint": "Vercel",
}
_QUOTED = re.compile(rb"<(?:article|pre|code)[\s>]")
CHALLENGE_BYTES = 64 * 1024


def challenger_in_headers(capture: Capture) -> str | None:
    return next((_HEADERS[name] for name, _ in capture.headers if name in _HEADERS), None)


def challenger_in_page(lowered: bytes) -> str | None:
    """An interstitial is short and leads nowhere, unlike an article about one."""
    if len(lowered) > CHALLENGE_BYTES or search.count(lowered, b"<a ") > 10:
        return None
    name = next((name for mark, name in _MARKS.items() if search.contains(lowered, mark)), None)
    return name if name and not _QUOTED.search(lowered) else None


def resemblance(url: str, lowered: bytes) -> tuple[str | None, str | None]:
    """A page's `stand_in` and `likeness`."""
    return None, None
