import pytest

from reports.pages.masthead import Masthead
from survey.errors import SurveyError


@pytest.mark.parametrize("ending", ["", "/", "/index.html"])
def test_a_base_url_is_read_as_people_copy_it(ending):
    masthead = Masthead(base_url=f"https://example.org/survey{ending}")
    assert masthead.absolute("feed.xml") == "https://example.org/survey/feed.xml"


@pytest.mark.parametrize(
    "url", ["example.org", "javascript:x", "https://a:b@example.org/", "https://example.org/?a"]
)
def test_what_is_no_folder_on_the_web_is_refused(url):
    with pytest.raises(SurveyError, match="--base-url"):
        Masthead(base_url=url)
