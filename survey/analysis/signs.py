"""The platform of a document that names no generator, by the signs in `platforms.toml`."""

from survey.analysis.findings import Findings
from survey.analysis.html.parse import Page
from survey.analysis.platforms import signs
from survey.records import Capture
from survey.urls import origin_of

_ADDRESSES, _NAMESPACES = signs("addresses"), signs("namespaces")
_HEADERS = [(*sign.split(":", 1), platform) for sign, platform in signs("headers").items()]
_HEADER_NAMES = frozenset(name for name, _, _ in _HEADERS)
_PICTURES = 5
_LENGTH = 300  # of an address; one that holds its own data can be very long


def in_page(page: Page, url: str) -> str | None:
    """By what it loads. Pictures are often borrowed from other sites, so only its own count."""
    loaded = [given.get("href") or given.get("src") for _, given in (*page.links, *page.scripts)]
    own = ("/", origin_of(url) + "/")
    pictures = (node.attrs.get("src") or "" for node in page.tags("img")[:_PICTURES])
    loaded += (src for src in pictures if src.startswith(own) and not src.startswith("//"))
    addresses = " ".join(address[:_LENGTH] for address in loaded if address).lower()
    return next((platform for sign, platform in _ADDRESSES.items() if sign in addresses), None)


def in_namespaces(findings: Findings) -> str | None:
    shown = (name for name in _NAMESPACES if findings.has("xml", name) or findings.has("tag", name))
    return _NAMESPACES.get(next(shown, ""))


def in_headers(capture: Capture) -> str | None:
    given = {name: value.lower() for name, value in capture.headers if name in _HEADER_NAMES}
    shown = (platform for name, part, platform in _HEADERS if name in given and part.strip() in given[name])
    return next(shown, None)
