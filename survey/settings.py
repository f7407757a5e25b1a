"""The settings of a survey, frozen when its run starts."""

import math
from dataclasses import dataclass
from typing import Literal

from survey.errors import SurveyError

Unit = Literal["host", "root"]

HANDLE_PROXY = "https://hdl.handle.net/"

# Runs that differ in one of these drew different samples, so a change between them is not tested.
COVERAGE_SETTINGS = ("unit", "pages_per_site", "off_site", "cross_links", "discover")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How the sites are crawled.

    Parameters
    ----------
    unit
        What a site is. `root` makes each content root a site, for lists of feeds that share a few hosts.
    delay
        Seconds from the end of one response to the next request to that host.
    pages_per_site
        Documents requested per site. Content roots are fetched even past it.
    off_site
        Further documents per site: its own feeds and metadata, kept on another host.
    cross_links
        Further documents per site that other surveyed sites link to.
    discover
        How many unseeded sites may join by being linked to.
    network
        The only addresses to connect to: `public` or a CIDR range; repeatable. Left unset it is
        `public`, plus any seed written as an IP address or localhost.
    contact
        URL or e-mail address that webmasters see in the User-Agent.
    timeout
        Seconds that one response may take in all.
    handle_proxy
        Resolves links to handles (hdl:...).
    """

    unit: Unit = "host"
    delay: float = 30
    pages_per_site: int = 50
    off_site: int = 3
    cross_links: int = 0
    discover: int = 0
    network: tuple[str, ...] = ()
    contact: str | None = None
    timeout: float = 30
    handle_proxy: str = HANDLE_PROXY

    def __post_init__(self) -> None:
        least = {
            "delay": 0,
            "pages_per_site": 1,
            "off_site": 0,
            "cross_links": 0,
            "discover": 0,
            "timeout": 0.1,
        }
        for name, limit in least.items():
            value = getattr(self, name)
            if not limit <= value < math.inf:
                raise SurveyError(f"--{name.replace('_', '-')} must be {limit} or more, not {value}.")
        if self.contact and not (self.contact.isascii() and self.contact.isprintable()):
            raise SurveyError(
                "--contact goes in an HTTP header: give a URL or e-mail address in plain ASCII."
            )
        if not self.handle_proxy.startswith(("http://", "https://")):
            raise SurveyError(f"--handle-proxy must be an http(s) URL, not {self.handle_proxy!r}.")
