"""The addresses by which a page hands its feed to a reader's program."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from survey.urls import authority_of, normalise, resolve

# A scheme of its own, or a feed reader's subscription button, and then the feed's address.
_WRAPPED = re.compile(
    r"""\s*+(?: (?P<scheme>feeds?|itpc|pcast|podcast|rss):(?://++|(?=/|https?:|[\w-]++\.[\w.:-]++/))
      | (?:https?:)?+//(?:www\.|cloud\.)?+
        (?: feedly\.com/(?:i/|\#)subscription(?:/|%2F)feed(?:/|%2F)
          | add\.my\.yahoo\.com/(?:rss|content)\?url= | netvibes\.com/subscribe\.php\?(?:type=rss&)?url=
          | inoreader\.com/(?:feed/|\?add_feed=) | subscribe(?:onandroid|byemail)\.com/ ))""",
    re.I | re.X,
)
_ADDRESS = re.compile(r"(?:(https?):?//)?(.*)", re.I | re.S)


def feeds_among(hrefs: Iterable[str], base: str) -> list[str]:
    return [address for href in filter(_WRAPPED.match, hrefs) if (address := feed_address(href, base))]


def feed_address(href: str, base: str) -> str | None:
    """The http(s) URL in `feed://example.org/rss`, `feed:https://…` or a reader's button; else None."""
    if not (wrapper := _WRAPPED.match(href)):
        return None
    inner = href[wrapper.end() :]
    if inner.startswith("/"):
        return resolve(base, inner)
    address = _ADDRESS.match(inner if wrapper["scheme"] else unquote(inner.partition("&")[0]))
    assert address
    scheme, rest = address.groups()
    on_secure_page = base.startswith("https:") and rest.partition("/")[0].lower() == authority_of(base)
    secure = on_secure_page or (wrapper["scheme"] or "").lower() == "feeds"
    return normalise(f"{scheme or ('https' if secure else 'http')}://{rest}")
