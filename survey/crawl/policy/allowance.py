"""How much of a stage one host may take, so that none holds up the survey."""

import sys

from survey.settings import Settings

_DOMAIN_SHARE = 30


def domain_gap(delay: float) -> float:
    """The least time between two requests to one registrable domain: a second by default."""
    return delay / _DOMAIN_SHARE


def budget_of(settings: Settings, settled: int, delay: float, sharing: int) -> int:
    """A site's requests in the crawl stage. The sites that share a host get equal parts of its allowance."""
    return max(0, min(settings.pages_per_site - settled, requests_allowed(settings, delay) // sharing))


def requests_allowed(settings: Settings, delay: float) -> int:
    """How many requests a host with this delay is sent. A count, so that an unchanged web is cut alike."""
    return int(min(_waiting_allowed(settings) / delay + 1e-6, sys.maxsize)) if delay else sys.maxsize


def time_allowed(settings: Settings) -> float:
    """The delays, and on top of them time for responses and retries: 31 minutes by default."""
    return (
        _waiting_allowed(settings) + 2 * settings.timeout + settings.pages_per_site * _per_response(settings)
    )


def _waiting_allowed(settings: Settings) -> float:
    return max((settings.pages_per_site + 1) * settings.delay, 2 * settings.timeout)


def _per_response(settings: Settings) -> float:
    return max(settings.delay / 6, settings.timeout / 30)
