import pytest

from survey.text import as_text


@pytest.mark.parametrize("start", ["", "é", "<meta charset=utf-8>", " " * 1019, " " * 4091])
def test_a_text_may_end_anywhere_in_a_meta_tag(start):
    tag = '<META charset="utf-8">'
    for end in range(len(tag)):
        assert as_text(None, (start + tag[:end]).encode()) == ("utf-8", start + tag[:end])
