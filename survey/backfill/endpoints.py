"""`--archive`: where an archive has its index and its replay, and which dialect it speaks."""

import re
from datetime import datetime
from typing import Literal
from urllib.parse import urlencode

from msgspec import Struct

from survey.errors import SurveyError
from survey.urls import normalise

WAYBACK_MACHINE = "https://web.archive.org"

_REPLAYED = re.compile(r"/(\d{14})(?:[a-z]{2}_)?/(https?):/+(.*)")


class Query(Struct, frozen=True):
    """A question for the index, in either dialect."""

    url: str
    start: datetime
    last: datetime
    limit: int
    prefix: bool = False
    without: tuple[tuple[str, str], ...] = ()  # a field, and a pattern for the whole of it
    daily: bool = False  # one capture a day is enough. Only for one URL: adjacent rows are collapsed
    resume_key: str | None = None


class Endpoints(Struct, frozen=True):
    dialect: Literal["wayback", "pywb"]
    index: str
    replay: str

    def index_url(self, query: Query) -> str:
        asked = [
            ("url", query.url),
            ("matchType", "prefix" if query.prefix else "exact"),
            ("from", timestamp_of(query.start)),
            ("to", timestamp_of(query.last)),
            ("limit", str(query.limit)),
        ]
        if self.dialect == "wayback":
            asked += [("filter", f"!{field}:{pattern}") for field, pattern in query.without]
            asked += [("collapse", "timestamp:8")] * query.daily + [("showResumeKey", "true")]
            asked += [("resumeKey", query.resume_key)] if query.resume_key else []
        else:
            asked += [("filter", f"!~{field}:(?:{pattern})$") for field, pattern in query.without]
            asked += [("collapseTime", "8")] * query.daily + [("output", "json")]
        return f"{self.index}?{urlencode(asked)}"

    def replay_url(self, timestamp: str, url: str) -> str:
        return f"{self.replay}/{timestamp}id_/{url}"


def address_of(archive: str) -> str:
    """`--archive` in one spelling, without a closing slash."""
    url = normalise(archive.strip())
    if not url or "?" in url:
        raise SurveyError(
            "--archive takes the address of a web archive or of a pywb collection, "
            f"such as http://127.0.0.1:8090/web, not {archive!r}."
        )
    return url.rstrip("/")


def possible_endpoints(address: str) -> list[Endpoints]:
    """The likelier first. `/web` is the Wayback Machine's replay, and a usual name for a pywb collection."""
    base = address.removesuffix("/web")
    wayback = Endpoints("wayback", f"{base}/cdx/search/cdx", f"{base}/web")
    pywb = Endpoints("pywb", f"{address}/cdx", address)
    if base.partition("://")[2] == WAYBACK_MACHINE.partition("://")[2]:
        return [wayback]
    return [wayback, pywb] if address.count("/") == 2 else [pywb, wayback]


def replayed_in(location: str) -> tuple[str, str] | None:
    """The timestamp and the original URL in an address that points into an archive."""
    found = _REPLAYED.search(location)
    return (found[1], f"{found[2]}://{found[3]}") if found else None


def timestamp_of(moment: datetime) -> str:
    return f"{moment:%Y%m%d%H%M%S}"
