import math

import pytest

from survey.crawl.progress.estimate import estimate
from survey.errors import SurveyError
from survey.records import Site
from survey.settings import Settings
from tests.support.crawling import survey
from tests.support.web import xml


@pytest.mark.parametrize("value", [1e308, 10**400, -(10**400), -1, math.inf, math.nan], ids=range(6))
@pytest.mark.parametrize(
    "name", ["delay", "timeout", "pages_per_site", "off_site", "cross_links", "discover"]
)
def test_an_absurd_number_is_refused_in_one_line(name, value):
    with pytest.raises(SurveyError, match=f"^--{name.replace('_', '-')} must be .{{5,40}}$"):
        Settings(**{name: value})


def test_the_most_extreme_settings_that_are_accepted_work(web, folder):
    most = dict.fromkeys(["pages_per_site", "off_site", "cross_links", "discover"], 10**9)
    site = web.site("a", {"/": xml("urn:a")})
    assert survey(folder, site, delay=5e-324, timeout=86_400, **most).status(site) == "measured"
    slowest = Settings(delay=86_400, timeout=86_400, **most)
    assert math.isfinite(estimate([Site("a", ("http://a/",))], slowest, 1).seconds)
