import re

from hypothesis import given
from hypothesis import strategies as st

from reports.pages import addresses


@given(st.text())
def test_any_text_gives_a_short_safe_name_of_its_own(text):
    assert re.fullmatch(r"sites/[a-z0-9][a-z0-9-]{1,80}\.html", addresses.site(text))
    assert len({addresses.site(name) for name in (text, f"{text}/", f"{text}a", f"{text}A")}) == 4
